package dev.tenon.format.csv;

import dev.tenon.catalog.SqlText;
import dev.tenon.format.text.TextFile;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The warnings about files that were read as they stand, though their writer may have meant something else. */
final class Doubts {
    private final List<Survey> surveys;

    /** One for a line is enough: a row of units would have one for each column. */
    private final Map<List<Object>, String> byLine = new LinkedHashMap<>();

    Doubts(List<Survey> surveys) {
        this.surveys = surveys;
    }

    List<String> warnings() {
        return List.copyOf(byLine.values());
    }

    /** Read as a row, it doubles every sum. */
    void checkTotal(Survey survey) {
        TextFile text = survey.layout().text();
        LastRow last = survey.lastRow();
        if (last.isTotal()) {
            byLine.put(
                    List.of(text, last.line()),
                    text.message(
                            last.line(),
                            "looks like a row of totals, and is read as a row; set skip_footer = 1 to leave it out, or 0 to keep it"));
        }
    }

    /** For a column that was found to be text. */
    void checkText(String name, ColumnProfile profile) {
        Strays strays = profile.strays();
        String keep = "; types = {%s: 'VARCHAR'} keeps the text".formatted(SqlText.quoted(name, '\''));
        if (strays.hasUnit()) {
            Example cell = profile.example();
            byLine.putIfAbsent(
                    List.of(name), cell.message(name, "whose numbers have a unit and so are read as text" + keep));
        }
        strays.culprit()
                .ifPresent(cell -> byLine.putIfAbsent(
                        List.of(cell.text(), cell.line()),
                        cell.message(
                                name,
                                "which turns its " + (strays.mostlyDates() ? "dates" : "numbers") + " into text; "
                                        + remedy(cell) + keep)));
    }

    private String remedy(Example cell) {
        Survey survey = surveys.stream()
                .filter(each -> each.layout().text().equals(cell.text()))
                .findFirst()
                .orElseThrow();
        String asNull = "set nullstr if it stands for NULL";
        if (cell.line() == survey.layout().dataLine()) {
            return asNull + ", header_rows = 2 if the row holds units, or skip = " + (cell.line() - 1)
                    + " if it is the header";
        }
        return cell.line() == survey.lastRow().line()
                ? asNull + ", or skip_footer = 1 if the row holds totals or a note"
                : asNull;
    }
}
