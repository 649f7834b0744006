package dev.tenon.format.csv;

import dev.tenon.catalog.SqlText;
import dev.tenon.format.common.UniqueColumnNames;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Finds text columns that are mostly numbers or dates. Each gets a warning, and an error for sorting it if text order
 * would differ from value order.
 */
final class MixedColumnCheck {
    private static final Pattern SHORT_YEAR = Pattern.compile("\\d\\d?/\\d\\d?/\\d\\d");

    private final List<CsvProfile> files;

    /** The warnings, at most one per line: a row of units would otherwise get one for each column. */
    private final Map<List<Object>, String> byLine = new LinkedHashMap<>();

    private final Map<String, String> mixed = new HashMap<>();

    MixedColumnCheck(List<CsvProfile> files) {
        this.files = files;
    }

    List<String> warnings() {
        return List.copyOf(byLine.values());
    }

    /** See {@link dev.tenon.catalog.source.Detection#mixed}. */
    Map<String, String> mixed() {
        return Map.copyOf(mixed);
    }

    /** Checks a column that was inferred to be text. */
    void checkText(String name, ColumnProfile profile) {
        OutlierDetector outliers = profile.outliers();
        String keep = "; types = {%s: 'VARCHAR'} keeps the text".formatted(SqlText.quoted(name, '\''));
        ExampleCell culprit = outliers.firstOutlier().orElse(null);
        String message;
        if (outliers.hasUnit()) {
            message = profile.example().message(name, "whose numbers have a unit and so are read as text" + keep);
            byLine.putIfAbsent(List.of(name), message);
        } else if (culprit != null) {
            message = culprit.message(
                    name,
                    "which turns its " + (outliers.mostlyDates() ? "dates" : "numbers") + " into text; "
                            + remedy(culprit) + keep);
            byLine.putIfAbsent(List.of(culprit.text(), culprit.line()), message);
        } else if (profile.number('.').isOpen()
                && (profile.hasNegatives() || profile.number('.').hasFraction())) {
            message = profile.example()
                    .message(name, "whose numbers fit no one type or may be codes; set types to a number type" + keep);
        } else if (!profile.isEmpty()
                && SHORT_YEAR.matcher(profile.example().value()).matches()) {
            mixed.put(
                    UniqueColumnNames.key(name),
                    profile.example()
                            .message(
                                    name,
                                    "which may be a date with no century; set dateformat, such as '%d/%m/%y'" + keep));
            return;
        } else {
            return;
        }
        if (!outliers.sortsAsValues()) {
            mixed.put(UniqueColumnNames.key(name), message);
        }
    }

    private String remedy(ExampleCell cell) {
        CsvProfile file = files.stream()
                .filter(each -> each.layout().text().equals(cell.text()))
                .findFirst()
                .orElseThrow();
        String asNull = "set nullstr if it stands for NULL";
        if (cell.line() == file.layout().dataLine()) {
            return asNull + ", header_rows = 2 if the row holds units, or skip = " + (cell.line() - 1)
                    + " if it is the header";
        }
        return cell.line() == file.lastLine()
                ? asNull + ", or skip_footer = 1 if the row holds totals or a note"
                : asNull;
    }
}
