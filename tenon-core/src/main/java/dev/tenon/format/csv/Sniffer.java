package dev.tenon.format.csv;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.format.common.ColumnNames;
import dev.tenon.format.text.TextFile;
import dev.tenon.memory.Reservation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Works out a file's {@link Layout} from its first records. Whatever it gets wrong fails later with a line number. */
final class Sniffer {
    private static final int SAMPLE_RECORDS = 200;
    private static final int SAMPLE_BYTES = 1 << 20;
    private static final int MAX_TITLE_RECORDS = 20;

    private static final String DELIMITERS = ",;\t|";
    private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");

    /** Numbers, dates, times and flags, however they are spelled: what a column is seldom named. */
    private static final Pattern VALUE = Pattern.compile(
            "[-+(]?[$€£]?[.,]?\\d[-+\\d.,:/' TZeE\\u00A0\\u202F]*([AP]M|[%)$€£])?|true|false"
                    + "|(\\d\\d?[- ][a-z]{3,9}[- ]|[a-z]{3,9} \\d\\d?, )\\d{4}",
            Pattern.CASE_INSENSITIVE);

    private final TextFile text;
    private final CsvOptions options;
    private final Reservation memory;

    Sniffer(TextFile text, CsvOptions options, Reservation memory) {
        this.text = text;
        this.options = options;
        this.memory = memory;
    }

    /** A record that is not blank, with where it and the one after it start. */
    private record Line(List<String> cells, BitSet quoted, long offset, long number, long nextOffset, long nextNumber) {
        int width() {
            return cells.size();
        }

        boolean allQuoted() {
            return quoted.cardinality() == cells.size();
        }

        long filled() {
            return cells.stream().filter(cell -> !cell.isBlank()).count();
        }

        String cell(int column) {
            return column < cells.size() ? cells.get(column).strip() : "";
        }
    }

    /** The first records under one dialect, and the error that ended them early if one did. */
    private record Sample(
            Dialect dialect, List<Line> lines, @Nullable TenonException error) {
        /** The commonest number of fields above one, or 1 if too few records have it for the delimiter to be one. */
        int usualWidth() {
            Map<Integer, Long> counts = lines.stream()
                    .filter(line -> line.width() > 1)
                    .collect(Collectors.groupingBy(Line::width, TreeMap::new, Collectors.counting()));
            return counts.entrySet().stream()
                    .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                    .filter(most ->
                            2 * most.getValue() >= lines.size() || lines.get(0).width() > 1)
                    .map(Map.Entry::getKey)
                    .orElse(1);
        }

        /** A point for each record that the delimiter cuts, and another if it cuts it into the usual number of fields. */
        long score() {
            int width = usualWidth();
            long cut = lines.stream().filter(line -> line.width() > 1).count();
            return width == 1
                    ? 0
                    : cut + lines.stream().filter(line -> line.width() == width).count();
        }
    }

    Layout sniff() {
        Sample sample = withSingleQuotesIfUsed(bestSample());
        List<Line> lines = sample.lines();
        if (lines.isEmpty()) {
            if (sample.error() != null) {
                throw sample.error();
            }
            return new Layout(text, sample.dialect(), List.of(), false, 1, 0, 1, false, false);
        }
        if (lines.get(0).cells().stream().anyMatch(cell -> cell.indexOf('\0') >= 0)) {
            throw text.error(
                    ErrorCode.DAMAGED_FILE, 1, "is not UTF-8; set encoding to the one it has, such as 'utf-16le'");
        }
        List<Line> table = lines.subList(options.skip() == null ? titleLength(sample) : 0, lines.size());
        Line first = table.get(0);
        boolean header = options.header() != null ? options.header() : hasHeader(table, sample.dialect());
        Line lastOfHeader = table.get(Math.min(options.headerRows(), table.size()) - 1);
        Dialect found = sample.dialect();
        boolean padded = isPadded(List.of(first)) || isPadded(table.subList(1, table.size()));
        Dialect dialect = new Dialect(found.delimiter(), found.quote(), found.escape(), padded);
        boolean quotesAll = table.stream().allMatch(Line::allQuoted)
                && first.cells().stream().anyMatch(cell -> cell.matches("\\w+"));
        return header
                ? new Layout(
                        text,
                        dialect,
                        first.cells(),
                        true,
                        first.number(),
                        lastOfHeader.nextOffset(),
                        lastOfHeader.nextNumber(),
                        quotesAll,
                        first.quoted().get(0))
                : new Layout(
                        text,
                        dialect,
                        Collections.nCopies(first.width(), ""),
                        false,
                        first.number(),
                        first.offset(),
                        first.number(),
                        quotesAll,
                        false);
    }

    private Sample bestSample() {
        int quote = options.quote() == null ? '"' : options.quote();
        if (options.delimiter() != null) {
            return sample(options.delimiter(), quote);
        }
        int usual = Dialect.usualDelimiter(text.file().path());
        List<Sample> samples = IntStream.concat(IntStream.of(usual), DELIMITERS.chars())
                .distinct()
                .mapToObj(delimiter -> sample(delimiter, quote))
                .sorted(Comparator.comparingLong(Sample::score).reversed())
                .toList();
        Sample best = samples.get(0);
        if (best.score() > 0
                && best.score() == samples.get(1).score()
                && best.dialect().delimiter() != '\t') {
            Line line = best.lines().get(0);
            throw text.error(
                    ErrorCode.INVALID_ARGUMENT,
                    line.number(),
                    "and those after it could be cut at '%c' or at '%c'; set delim to one of them"
                            .formatted(
                                    best.dialect().delimiter(),
                                    samples.get(1).dialect().delimiter()));
        }
        return best;
    }

    /** Single quotes are quotes if they go around every cell of the first record. */
    private Sample withSingleQuotesIfUsed(Sample sample) {
        List<Line> lines = sample.lines();
        if (options.quote() != null || lines.size() < 2) {
            return sample;
        }
        Predicate<String> wrapped = Pattern.compile("'.*'", Pattern.DOTALL).asMatchPredicate();
        if (!lines.get(0).cells().stream().map(String::strip).allMatch(wrapped)
                || lines.get(0).allQuoted()) {
            return sample;
        }
        return sample(sample.dialect().delimiter(), '\'');
    }

    private Sample sample(int delimiter, int quote) {
        Dialect dialect = new Dialect(delimiter, quote, options.escape() == null ? quote : options.escape(), false);
        List<Line> lines = new ArrayList<>();
        try (RecordScanner scanner = new RecordScanner(text, dialect, memory)) {
            scanner.open(0, Long.MAX_VALUE, 1);
            scanner.skipLines(options.skip() == null ? 0 : options.skip());
            long start = scanner.offset();
            while (lines.size() < SAMPLE_RECORDS && (lines.size() < 2 || scanner.offset() - start < SAMPLE_BYTES)) {
                long offset = scanner.offset();
                Records record = scanner.scan(1);
                if (record.size() == 0) {
                    break;
                }
                List<String> cells = IntStream.range(0, record.width(0))
                        .mapToObj(record::text)
                        .toList();
                BitSet quoted = new BitSet();
                IntStream.range(0, cells.size()).filter(record::isQuoted).forEach(quoted::set);
                Line line = new Line(cells, quoted, offset, record.line(0), scanner.offset(), scanner.line());
                if (line.filled() > 0 || !quoted.isEmpty()) {
                    lines.add(line);
                }
            }
        } catch (TenonException e) {
            return new Sample(dialect, lines, e);
        }
        return new Sample(dialect, lines, null);
    }

    /** How many records stand above the header: sparse ones, followed by a full one that is plainly a header. */
    private static int titleLength(Sample sample) {
        List<Line> lines = sample.lines();
        int width = sample.usualWidth();
        int length = 0;
        while (length < Math.min(MAX_TITLE_RECORDS, lines.size() - 1)
                && (lines.get(length).width() < width || 2 * lines.get(length).filled() <= width)) {
            length++;
        }
        if (length == 0) {
            return 0;
        }
        List<Line> table = lines.subList(length, lines.size());
        Line header = table.get(0);
        if (IntStream.range(0, width).anyMatch(column -> isValue(header.cell(column)))) {
            return 0;
        }
        Line above = lines.get(length - 1);
        if (above.width() > 1
                && above.width() == width - 1
                && above.filled() == above.width()
                && above.nextNumber() == header.number()) {
            // A header that is one name short, and no title.
            return 0;
        }
        // Over columns of text, a header looks like any row; then the title must be unmistakable.
        boolean setApart = width > 2 || above.nextNumber() < header.number();
        boolean bare = lines.subList(0, length).stream()
                .allMatch(line -> line.width() == 1 || line.cell(0).startsWith("sep="));
        boolean named = valueColumns(table).stream()
                .anyMatch(column -> !header.cell(column).isEmpty());
        return named || (bare && setApart) ? length : 0;
    }

    /** The first record is a header unless it has values where the others do, or the user's names are to replace none. */
    private boolean hasHeader(List<Line> table, Dialect dialect) {
        Line first = table.get(0);
        List<Integer> columns =
                table.size() == 1 ? IntStream.range(0, first.width()).boxed().toList() : valueColumns(table);
        List<String> cells =
                columns.stream().map(first::cell).filter(cell -> !isNull(cell)).toList();
        if (table.size() > 1 && !cells.stream().allMatch(Sniffer::isValue)) {
            return true;
        }
        if (table.size() > 1 && columns.stream().anyMatch(column -> isQuotedAsName(table, column, dialect))) {
            return true;
        }
        if (cells.stream().anyMatch(Sniffer::isValue)) {
            // As in "country,2023,2024", above numbers that are not years.
            return table.size() > 1
                    && cells.size() > 1
                    && cells.stream().allMatch(YEAR.asMatchPredicate())
                    && !columns.stream().map(table.get(1)::cell).allMatch(YEAR.asMatchPredicate());
        }
        Set<String> names = first.cells().stream()
                .map(cell -> ColumnNames.key(cell.strip()))
                .collect(Collectors.toSet());
        return options.declared().size() != first.width()
                || options.declared().stream().anyMatch(field -> names.contains(ColumnNames.key(field.name())));
    }

    private boolean isNull(String cell) {
        return cell.isEmpty() || cell.equals(options.nullText());
    }

    /** Whether the first cell of a column of values has quotes that it does not need, and that no cell below it has. */
    private static boolean isQuotedAsName(List<Line> table, int column, Dialect dialect) {
        Line first = table.get(0);
        return first.quoted().get(column)
                && !first.cell(column).isEmpty()
                && first.cell(column)
                        .chars()
                        .noneMatch(character -> character == ',' || character == dialect.delimiter())
                && table.stream()
                        .skip(1)
                        .noneMatch(line ->
                                line.quoted().get(column) && !line.cell(column).isEmpty());
    }

    /** The columns in which most cells below the first record are values. */
    private static List<Integer> valueColumns(List<Line> table) {
        return IntStream.range(0, table.get(0).width())
                .filter(column -> {
                    List<String> cells = table.stream()
                            .skip(1)
                            .map(line -> line.cell(column))
                            .filter(cell -> !cell.isEmpty())
                            .toList();
                    return 2 * cells.stream().filter(Sniffer::isValue).count() > cells.size();
                })
                .boxed()
                .toList();
    }

    static boolean isValue(String cell) {
        return VALUE.matcher(cell).matches();
    }

    /** Whether every unquoted field after a separator starts with a space. */
    private static boolean isPadded(List<Line> lines) {
        List<String> cells = lines.stream()
                .flatMap(line -> IntStream.range(1, line.width())
                        .filter(column -> !line.quoted().get(column))
                        .mapToObj(line.cells()::get))
                .filter(cell -> !cell.isEmpty())
                .toList();
        return !cells.isEmpty() && cells.stream().allMatch(cell -> cell.startsWith(" "));
    }
}
