package dev.tenon.format.csv;

import dev.tenon.error.ErrorCode;
import dev.tenon.format.common.UniqueColumnNames;
import dev.tenon.format.text.MissingValues;
import dev.tenon.format.text.NumberShape;
import dev.tenon.format.text.TextFile;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Decides whether the first of the sampled records is a header. An ambiguous case is an error that names the option. */
final class HeaderDetector {
    /** A "value": a number, date, time or boolean in any format, which is seldom a column's name. */
    private static final Pattern VALUE = Pattern.compile(
            "[-+(]?[$€£]?[.,]?\\d[-+\\d.,:/' TZeE\\u00A0\\u202F]*([AP]M|[%)$€£])?|true|false"
                    + "|(\\d\\d?[- ][a-z]{3,9}[- ]|[a-z]{3,9} \\d\\d?, )\\d{4}",
            Pattern.CASE_INSENSITIVE);

    private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");
    private static final Pattern DAY = Pattern.compile("(19|20)\\d\\d-\\d\\d(-\\d\\d)?|\\d\\d?/\\d\\d?/\\d+");
    private static final Pattern NUMBERED_NAME = Pattern.compile("\\p{L}*\\p{Ll}[_ ]?\\d+");
    private static final Pattern UNIT = Pattern.compile("[(\\[].*[)\\]]|[%$€£¥]|°.?|[kmc]?[gms]|k?Wh?|USD|EUR|GBP|pcs");
    private static final Pattern UUID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private final TextFile text;
    private final CsvOptions options;
    private final List<SampledRecord> table;
    private final SampledRecord first;

    /** The columns in which most cells below the first record are values. */
    private final List<Integer> valueColumns;

    HeaderDetector(TextFile text, CsvOptions options, List<SampledRecord> table) {
        this.text = text;
        this.options = options;
        this.table = table;
        this.first = table.get(0);
        this.valueColumns = columns()
                .filter(column ->
                        2 * below(column).filter(HeaderDetector::isValue).count()
                                > below(column).count())
                .toList();
    }

    static boolean isValue(String cell) {
        return VALUE.matcher(cell).matches();
    }

    /** Whether the first record has a name above a column of values, so that no data row can equal it. */
    boolean namesValues() {
        return aboveValues().anyMatch(cell -> !isValue(cell));
    }

    /** {@code usual} is the answer for a first record that looks like neither. */
    boolean hasHeader(CsvDialect dialect, boolean usual) {
        if (first.hasDumpedNull()) {
            return false;
        }
        if (table.size() == 1) {
            return usual && columns().map(first::cell).noneMatch(HeaderDetector::isValue) && !isRenamed();
        }
        if (valueColumns.stream().anyMatch(column -> isQuotedAsName(column, dialect))) {
            return true;
        }
        if (namesValues()) {
            refuseIf(!usual
                    || valueColumns.stream()
                            .anyMatch(column -> !first.cell(column).matches("\\d*") && hasShapeOfRows(column)));
            return true;
        }
        if (aboveValues().findAny().isPresent()) {
            return usual && (namesDays() || numbersColumns() || namesYears());
        }
        if (!usual || isRenamed()) {
            return false;
        }
        // The index of a data frame has no name.
        boolean isIndex = valueColumns.equals(List.of(0)) && first.cell(0).isEmpty();
        refuseIf(valueColumns.isEmpty() ? resemblesRows(dialect) : !isIndex);
        return true;
    }

    /** Refuses a record below the header that has words above the values, as a row of units or the real header has. */
    void checkSecondRecord() {
        if (table.size() < 3) {
            return;
        }
        HeaderDetector rest = new HeaderDetector(text, options, table.subList(1, table.size()));
        List<String> words = rest.aboveValues().toList();
        boolean onlyThere = rest.valueColumns.stream().flatMap(rest::below).allMatch(HeaderDetector::isValue);
        if (onlyThere
                && words.stream().noneMatch(word -> isValue(word) || hasDigit(word))
                && (words.size() > 1 || words.stream().anyMatch(UNIT.asMatchPredicate()))) {
            throw text.error(
                    ErrorCode.INVALID_ARGUMENT,
                    rest.first.line(),
                    "has %s above numbers or dates; set header_rows = 2 if the row holds units, skip = %d if it is the header, or header = true if it is data"
                            .formatted(TextFile.show(words.get(0)), rest.first.line() - 1));
        }
    }

    /** As in "country,2024-01-01,2024-02-01", above numbers. */
    private boolean namesDays() {
        return aboveValues().allMatch(DAY.asMatchPredicate())
                && valueColumns.stream()
                        .flatMap(this::below)
                        .allMatch(cell -> NumberShape.of(cell, '.').isOpen()
                                || NumberShape.of(cell, ',').isOpen());
    }

    /** As in ",0,1,2", which a data frame writes above its index and columns that have no names. */
    private boolean numbersColumns() {
        return first.cell(0).isEmpty()
                && table.get(1).cell(0).equals("0")
                && columns().skip(1).allMatch(column -> first.cell(column).equals(String.valueOf(column - 1)));
    }

    /** As in "country,2023,2024", above numbers that are not years. A single year may as well be a value. */
    private boolean namesYears() {
        List<Integer> named = valueColumns.stream()
                .filter(column -> !isNull(first.cell(column)))
                .toList();
        if (!aboveValues().allMatch(YEAR.asMatchPredicate())
                || table.stream()
                        .skip(1)
                        .anyMatch(row -> named.stream().map(row::cell).allMatch(YEAR.asMatchPredicate()))) {
            return false;
        }
        if (aboveValues().distinct().count() == named.size() && named.size() > 1) {
            return true;
        }
        refuseIf(named.stream().flatMap(this::below).noneMatch(cell -> cell.matches("\\d{4}")));
        return false;
    }

    /**
     * For columns of text: whether the first record looks like data. It does if all its cells above codes are codes of
     * the same shape; or, without codes, if other rows repeat one of its cells.
     */
    private boolean resemblesRows(CsvDialect dialect) {
        List<Integer> codes = columns()
                .filter(column ->
                        below(column).map(HeaderDetector::shape).distinct().count() == 1
                                && below(column).allMatch(cell -> shape(cell).matches("(?s).*[0@].*")))
                .toList();
        if (!codes.isEmpty()) {
            return codes.stream().allMatch(this::hasShapeOfRows);
        }
        return dialect.delimiter() == CsvDialect.HIVE_DELIMITER
                || (first.width() > 1 && columns().anyMatch(this::recurs));
    }

    /** Whether other rows have the column's first cell at least twice. A single letter does so by chance. */
    private boolean recurs(int column) {
        String cell = first.cell(column);
        long repeats = table.stream()
                .filter(row -> !row.cells().equals(first.cells())
                        && row.cell(column).equals(cell)
                        && row.quoted().get(column) == first.quoted().get(column))
                .count();
        return cell.length() > 1 && !isNull(cell) && repeats > 1;
    }

    /** A name such as col1 is taken for a code only above others of its own word, as user1 is above user2. */
    private boolean hasShapeOfRows(int column) {
        String cell = first.cell(column);
        UnaryOperator<String> shape =
                NUMBERED_NAME.matcher(cell).matches() ? each -> each.replaceAll("\\d+", "0") : HeaderDetector::shape;
        return isCode(cell) && below(column).map(shape).anyMatch(shape.apply(cell)::equals);
    }

    private static boolean isCode(String cell) {
        return isValue(cell) || hasDigit(cell) || cell.contains("@");
    }

    private static boolean hasDigit(String cell) {
        return cell.chars().anyMatch(Character::isDigit);
    }

    /** The cell with a 0 for each run of digits, and a letter of their case for each run of letters. */
    private static String shape(String cell) {
        if (cell.contains("@") || UUID.matcher(cell).matches()) {
            return cell.contains("@") ? "@" : "0-0-0-0-0";
        }
        return cell.replaceAll("\\d+", "0").replaceAll("\\p{Lu}+", "A").replaceAll("\\p{Ll}+", "a");
    }

    /** Whether the user has given a name for each column, and none that the first record has. */
    private boolean isRenamed() {
        Set<String> names =
                columns().map(first::cell).map(UniqueColumnNames::key).collect(Collectors.toSet());
        return options.declared().size() == first.width()
                && options.declared().stream().noneMatch(field -> names.contains(UniqueColumnNames.key(field.name())));
    }

    /** Whether the first cell of a column of values has quotes that it does not need, and that no cell below it has. */
    private boolean isQuotedAsName(int column, CsvDialect dialect) {
        return first.quoted().get(column)
                && !first.cell(column).isEmpty()
                && first.cell(column)
                        .chars()
                        .noneMatch(character -> character == ',' || character == dialect.delimiter())
                && table.stream()
                        .skip(1)
                        .noneMatch(row ->
                                row.quoted().get(column) && !row.cell(column).isEmpty());
    }

    private Stream<Integer> columns() {
        return IntStream.range(0, first.width()).boxed();
    }

    private Stream<String> aboveValues() {
        return valueColumns.stream().map(first::cell).filter(cell -> !isNull(cell));
    }

    private Stream<String> below(int column) {
        return table.stream().skip(1).map(row -> row.cell(column)).filter(cell -> !isNull(cell));
    }

    private boolean isNull(String cell) {
        return MissingValues.contains(cell) || cell.equals(options.nullText());
    }

    private void refuseIf(boolean ambiguous) {
        if (ambiguous) {
            throw text.error(
                    ErrorCode.INVALID_ARGUMENT,
                    first.line(),
                    "(%s) may be the header or a row; set header to true or false"
                            .formatted(TextFile.show(String.join(", ", first.cells()))));
        }
    }
}
