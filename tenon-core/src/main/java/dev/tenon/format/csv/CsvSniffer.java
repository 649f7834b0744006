package dev.tenon.format.csv;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.format.csv.CsvDialect.Padding;
import dev.tenon.format.csv.CsvLayout.WriterTrait;
import dev.tenon.format.text.TextCompression;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Detects a file's {@link CsvLayout} from its first records. A wrong guess fails later, with a line number. */
final class CsvSniffer {
    private static final int SAMPLE_RECORDS = 200;
    private static final int SAMPLE_BYTES = 1 << 20;

    /** Several dialects are sampled at once, and each keeps two records however long they are. */
    private static final int MAX_CELL_BYTES = 64 << 10;

    private static final int MAX_TITLE_RECORDS = 20;

    private static final String DELIMITERS = ",;\t|";

    /** Hive and Hadoop number the files of a table, and write no header. */
    private static final Pattern HIVE_NAME = Pattern.compile(
            "(?s)(.*[/\\\\])?(\\d{6}_\\d+(_copy_\\d+)?|part-([mr]-)?\\d{5})" + TextCompression.EXTENSIONS);

    private final TextFile text;
    private final CsvOptions options;
    private final Reservation memory;

    CsvSniffer(TextFile text, CsvOptions options, Reservation memory) {
        this.text = text;
        this.options = options;
        this.memory = memory;
    }

    static boolean hasHiveName(String path) {
        return HIVE_NAME.matcher(path).matches();
    }

    /** The first records under one dialect, and the error that ended them early if one did. */
    private record Sample(
            CsvDialect dialect,
            List<SampledRecord> lines,
            @Nullable TenonException error) {
        /**
         * The most common number of fields above one, or 1 if too few records have it for the delimiter to be
         * plausible.
         */
        int usualWidth() {
            Map<Integer, Long> counts = lines.stream()
                    .filter(line -> line.width() > 1)
                    .collect(Collectors.groupingBy(SampledRecord::width, TreeMap::new, Collectors.counting()));
            return counts.entrySet().stream()
                    .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                    .filter(most ->
                            2 * most.getValue() >= lines.size() || lines.get(0).width() > 1)
                    .map(Map.Entry::getKey)
                    .orElse(1);
        }

        /** Whether the delimiter splits every record into the same number of fields. */
        boolean isRectangle() {
            return error == null && usualWidth() > 1 && score() == 2L * lines.size();
        }

        /** One point for each record that the delimiter splits, and another if that gives the usual number of fields. */
        long score() {
            int width = usualWidth();
            long cut = lines.stream().filter(line -> line.width() > 1).count();
            return width == 1
                    ? 0
                    : cut + lines.stream().filter(line -> line.width() == width).count();
        }
    }

    CsvLayout sniff() {
        Sample sample = withSingleQuotesIfUsed(bestSample());
        List<SampledRecord> lines = sample.lines();
        if (lines.isEmpty()) {
            if (sample.error() != null) {
                throw sample.error();
            }
            return new CsvLayout(text, sample.dialect(), List.of(), false, 1, 0, 1, Set.of());
        }
        if (lines.get(0).cells().stream().anyMatch(cell -> cell.indexOf('\0') >= 0)) {
            throw text.error(
                    ErrorCode.DAMAGED_FILE, 1, "is not UTF-8; set encoding to the one it has, such as 'utf-16le'");
        }
        CsvDialect found = sample.dialect();
        boolean isHive = (found.isDump() && found.delimiter() == CsvDialect.HIVE_DELIMITER)
                || hasHiveName(text.file().path());
        boolean mayHaveTitle =
                options.skip() == null && !isHive && !found.isDump() && !Boolean.FALSE.equals(options.header());
        List<SampledRecord> table = lines.subList(mayHaveTitle ? titleLength(sample) : 0, lines.size());
        SampledRecord first = table.get(0);
        HeaderDetector detector = new HeaderDetector(text, options, table);
        boolean header = options.header() != null ? options.header() : detector.hasHeader(found, !isHive);
        if (header && options.header() == null && !options.allText()) {
            detector.checkSecondRecord();
        }
        CsvDialect dialect = new CsvDialect(
                found.delimiter(), found.quote(), found.escape(), found.isDump() ? Padding.NONE : padding(table));
        SampledRecord lastOfHeader = table.get(Math.min(options.headerRows(), table.size()) - 1);
        Set<WriterTrait> signs = Stream.of(WriterTrait.values())
                .filter(sign -> switch (sign) {
                    case QUOTES_ALL ->
                        table.stream().allMatch(SampledRecord::allQuoted)
                                && first.cells().stream().anyMatch(cell -> cell.matches("\\w+"));
                    case QUOTES_FIRST_NAME -> first.quoted().get(0);
                    case NAMES_VALUES -> detector.namesValues();
                    case MAY_ESCAPE ->
                        options.escape() == null
                                && !isHive
                                && ((!header && first.width() > 1)
                                        || table.stream().anyMatch(SampledRecord::hasDumpedNull));
                })
                .collect(Collectors.toUnmodifiableSet());
        return new CsvLayout(
                text,
                dialect,
                header ? first.cells() : Collections.nCopies(first.width(), ""),
                header,
                first.line(),
                header ? lastOfHeader.nextOffset() : first.offset(),
                header ? lastOfHeader.nextLine() : first.line(),
                signs);
    }

    private Sample bestSample() {
        int quote = options.quote() == null ? '"' : options.quote();
        if (options.delimiter() != null) {
            return sample(options.delimiter(), quote);
        }
        // Only Hive's text has the byte 1. A Hive table of one column has none, and is recognized by its file's name.
        Sample hive = sample(CsvDialect.HIVE_DELIMITER, options.quote() == null ? CsvDialect.NONE : quote);
        if (!hive.lines().isEmpty() && hive.lines().get(0).width() > 1) {
            return hive;
        }
        int usual = CsvDialect.usualDelimiter(text.file().path());
        List<Sample> samples = IntStream.concat(IntStream.of(usual), DELIMITERS.chars())
                .distinct()
                .mapToObj(delimiter -> sample(delimiter, quote))
                .sorted(Comparator.comparingLong(Sample::score).reversed())
                .toList();
        Sample best = samples.get(0);
        if (hasHiveName(text.file().path()) && !best.isRectangle()) {
            return hive;
        }
        if (best.score() > 0
                && best.score() == samples.get(1).score()
                && best.dialect().delimiter() != '\t') {
            SampledRecord line = best.lines().get(0);
            throw text.error(
                    ErrorCode.INVALID_ARGUMENT,
                    line.line(),
                    "and those after it could be cut at '%c' or at '%c'; set delim to one of them"
                            .formatted(
                                    best.dialect().delimiter(),
                                    samples.get(1).dialect().delimiter()));
        }
        return best;
    }

    /** Single quotes are quotes if they go around every cell of the first record. */
    private Sample withSingleQuotesIfUsed(Sample sample) {
        List<SampledRecord> lines = sample.lines();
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
        int escape = options.escape() == null || options.escape() == CsvDialect.NONE ? quote : options.escape();
        CsvDialect dialect = new CsvDialect(delimiter, quote, escape, Padding.NONE);
        List<SampledRecord> lines = new ArrayList<>();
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
                        .mapToObj(field -> record.excerpt(field, MAX_CELL_BYTES))
                        .toList();
                BitSet quoted = new BitSet();
                IntStream.range(0, cells.size()).filter(record::isQuoted).forEach(quoted::set);
                SampledRecord line =
                        new SampledRecord(cells, quoted, offset, record.line(0), scanner.offset(), scanner.line());
                if (line.filled() > 0 || !quoted.isEmpty() || (dialect.isDump() && line.width() > 1)) {
                    lines.add(line);
                }
            }
        } catch (TenonException e) {
            // Only a malformed record says something about the dialect.
            if (e.code() != ErrorCode.DAMAGED_FILE) {
                throw e;
            }
            return new Sample(dialect, lines, e);
        }
        return new Sample(dialect, lines, null);
    }

    /** The number of title records above the header: sparse ones, followed by a full one that is clearly a header. */
    private int titleLength(Sample sample) {
        List<SampledRecord> lines = sample.lines();
        int width = sample.usualWidth();
        int length = 0;
        while (length < Math.min(MAX_TITLE_RECORDS, lines.size() - 1)
                && (lines.get(length).width() < width || 2 * lines.get(length).filled() <= width)) {
            length++;
        }
        if (length == 0) {
            return 0;
        }
        List<SampledRecord> table = lines.subList(length, lines.size());
        SampledRecord header = table.get(0);
        if (IntStream.range(0, width).anyMatch(column -> HeaderDetector.isValue(header.cell(column)))) {
            return 0;
        }
        SampledRecord above = lines.get(length - 1);
        if (above.width() > 1
                && above.width() == width - 1
                && above.filled() == above.width()
                && above.nextLine() == header.line()) {
            // A header that is one name short, and no title.
            return 0;
        }
        // Over columns of text, a header looks like any row; then the title must be unmistakable.
        boolean setApart = width > 2 || above.nextLine() < header.line();
        boolean bare = lines.subList(0, length).stream()
                .allMatch(line -> line.width() == 1 || line.cell(0).startsWith("sep="));
        boolean named = new HeaderDetector(text, options, table).namesValues();
        return named || (bare && setApart) ? length : 0;
    }

    /** Spaces before delimiters are layout only if the first record or most others have them, as aligned columns do. */
    private static Padding padding(List<SampledRecord> table) {
        if (!isPadded(table.subList(0, 1)) && !isPadded(table.subList(1, table.size()))) {
            return Padding.NONE;
        }
        Predicate<SampledRecord> aligned = line -> line.cells().get(0).startsWith(" ")
                || line.cells().stream().anyMatch(cell -> cell.endsWith(" ") && !cell.isBlank());
        return aligned.test(table.get(0)) || 2 * table.stream().filter(aligned).count() > table.size()
                ? Padding.AROUND_FIELDS
                : Padding.AFTER_DELIMITERS;
    }

    /** Whether every unquoted field after a separator starts with a space. */
    private static boolean isPadded(List<SampledRecord> lines) {
        List<String> cells = lines.stream()
                .flatMap(line -> IntStream.range(1, line.width())
                        .filter(column -> !line.quoted().get(column))
                        .mapToObj(line.cells()::get))
                .filter(cell -> !cell.isEmpty())
                .toList();
        return !cells.isEmpty() && cells.stream().allMatch(cell -> cell.startsWith(" "));
    }
}
