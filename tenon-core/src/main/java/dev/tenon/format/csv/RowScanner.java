package dev.tenon.format.csv;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.format.csv.CsvLayout.WriterTrait;
import dev.tenon.format.text.TextFile;
import dev.tenon.memory.Reservation;
import dev.tenon.vector.Bytes;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Turns a file's records into table rows: it skips blank records and repeated headers, and checks that the others are
 * as wide as the header.
 */
final class RowScanner implements AutoCloseable {
    /** Stands for a field that a short row lacks. */
    static final int MISSING = -1;

    private static final long BACKSLASHES = 0x0101010101010101L * '\\';

    private final CsvLayout layout;
    private final CsvOptions options;
    private final byte[] nullText;
    private final boolean quotesAll;
    private final boolean keepsBlankRows;
    private final byte[] firstName;
    private final int leastWidth;
    private final RecordScanner scanner;

    private Records records = new Records();
    private int[] recordOfRow = {};
    private long firstNullLikeLine;

    RowScanner(CsvLayout layout, CsvOptions options, Reservation memory) {
        this.layout = layout;
        this.options = options;
        boolean isDump = layout.dialect().isDump();
        this.nullText = Objects.requireNonNullElse(options.nullText(), isDump ? CsvDialect.DUMPED_NULL : "")
                .getBytes(StandardCharsets.UTF_8);
        this.quotesAll = layout.has(WriterTrait.QUOTES_ALL);
        this.keepsBlankRows = Objects.requireNonNullElse(options.keepBlankRows(), isDump);
        this.firstName = layout.names().get(0).getBytes(StandardCharsets.UTF_8);
        this.leastWidth = options.padShortRows() ? 0 : layout.namedWidth();
        this.scanner = new RecordScanner(layout.text(), layout.dialect(), memory);
    }

    RecordScanner scanner() {
        return scanner;
    }

    Records records() {
        return records;
    }

    /** The first skipped blank line that could also be a row of NULLs or empty strings, or 0. */
    long firstNullLikeLine() {
        return firstNullLikeLine;
    }

    /** Moves to the next rows and returns how many there are: 0 only at the end. */
    int next(int maxRows) {
        int count = 0;
        do {
            records = scanner.scan(maxRows);
            if (recordOfRow.length < records.size()) {
                recordOfRow = new int[records.size()];
            }
            for (int record = 0; record < records.size(); record++) {
                recordOfRow[count] = record;
                count += isRow(record) ? 1 : 0;
            }
        } while (count == 0 && records.size() > 0);
        return count;
    }

    long line(int row) {
        return records.line(recordOfRow[row]);
    }

    /** The number in {@link #records} of one field of a row, or {@link #MISSING}. */
    int field(int row, int column) {
        int record = recordOfRow[row];
        return column < records.width(record) ? records.firstField(record) + column : MISSING;
    }

    boolean hasNullText() {
        return nullText.length > 0;
    }

    /** Whether a field of a text column is NULL. Quotes make it text, unless the writer puts them everywhere. */
    boolean isNullText(int field) {
        return ((quotesAll || !records.isQuoted(field)) && isNullSpelling(records.start(field), records.end(field)))
                || (records.isDumpedNull(field) && options.nullText() == null);
    }

    /** Whether the trimmed bytes of a field of any other column are NULL. */
    boolean isNullValue(int start, int end) {
        return start == end || isNullSpelling(start, end);
    }

    /**
     * Checks the first backslash in the current rows, and throws if it looks like a dump's escape. Returns whether
     * there is one, which then shows that the file's backslashes are literal.
     */
    boolean findBackslash() {
        int fields = records.firstField(records.size());
        byte[] data = records.data();
        int end = records.end(fields - 1);
        int record = 0;
        int field = 0;
        for (int next = records.start(0); next < end; next += Long.BYTES) {
            if (Bytes.zeroBytes(Bytes.getLong(data, next) ^ BACKSLASHES) == 0) {
                continue;
            }
            for (; field < fields && records.start(field) < next + Long.BYTES; field++) {
                record += field == records.firstField(record + 1) ? 1 : 0;
                if (records.end(field) > next
                        && !records.isDumpedNull(field)
                        && records.text(field).contains("\\")) {
                    refuseEscape(record, records.text(field));
                    return true;
                }
            }
        }
        return false;
    }

    private void refuseEscape(int record, String cell) {
        if (Escapes.lookDumped(cell)) {
            throw layout.text()
                    .error(
                            ErrorCode.INVALID_ARGUMENT,
                            records.line(record),
                            "has " + TextFile.show(cell)
                                    + ", whose backslash may be an escape; for a database's dump set escape = '\\', with quote = ''"
                                    + " if it has no quotes, or set escape = '' if it is plain text");
        }
    }

    @Override
    public void close() {
        scanner.close();
    }

    private boolean isNullSpelling(int start, int end) {
        return Bytes.equal(records.data(), start, end, nullText, 0, nullText.length);
    }

    private boolean isRow(int record) {
        int columns = layout.names().size();
        int width = records.width(record);
        int first = records.firstField(record);
        if (isBlank(first, first + width, !quotesAll)) {
            boolean nullLike = width == columns
                    && (width == 1 || records.end(first + width - 1) - records.start(first) == width - 1);
            if (nullLike && firstNullLikeLine == 0 && !keepsBlankRows) {
                firstNullLikeLine = records.line(record);
            }
            return width >= columns && keepsBlankRows;
        }
        if (width > columns && !isBlank(first + columns, first + width, false)) {
            throw widthError(record, "quote a value that holds the delimiter, or set delim, quote, escape or skip");
        }
        if (width < leastWidth) {
            throw widthError(
                    record,
                    "set null_padding = true to read what it lacks as NULL, or set delim, escape, skip or skip_footer");
        }
        return !repeatsHeader(record, first, width);
    }

    private boolean isBlank(int from, int to, boolean quotesCount) {
        for (int field = from; field < to; field++) {
            if (!records.isBlank(field) || (quotesCount && records.isQuoted(field))) {
                return false;
            }
        }
        return true;
    }

    /**
     * Concatenated files repeat their header, with its byte order mark if they have one. With a single column, or with
     * different quoting, the record counts as data. If all columns are text it is ambiguous, and an error.
     */
    private boolean repeatsHeader(int record, int first, int width) {
        if (!layout.hasHeader() || width == 1) {
            return false;
        }
        byte[] data = records.data();
        int start = records.start(first);
        int end = records.end(first);
        boolean marked = RecordScanner.startsWithByteOrderMark(data, start, end);
        boolean startsAlike = marked
                ? records.text(first)
                        .substring(1)
                        .replace("\"", "")
                        .equals(layout.names().get(0))
                : Bytes.equal(data, start, end, firstName, 0, firstName.length)
                        && records.isQuoted(first) == layout.has(WriterTrait.QUOTES_FIRST_NAME);
        boolean repeats = startsAlike
                && width == layout.names().size()
                && IntStream.range(1, width)
                        .allMatch(column -> records.text(first + column)
                                .strip()
                                .equals(layout.names().get(column).strip()));
        if (repeats && options.keepRepeatedHeaders() == null && !marked && !layout.has(WriterTrait.NAMES_VALUES)) {
            throw layout.text()
                    .error(
                            ErrorCode.INVALID_ARGUMENT,
                            records.line(record),
                            "is spelled like the header, but in this file may be a row; set repeated_headers to 'skip' or 'keep'");
        }
        return repeats && !Boolean.TRUE.equals(options.keepRepeatedHeaders());
    }

    private TenonException widthError(int record, String remedy) {
        int first = records.firstField(record);
        int width = records.width(record);
        String fields = IntStream.range(first, first + width)
                .mapToObj(records::text)
                .collect(Collectors.joining(Character.toString(layout.dialect().delimiter())));
        return layout.text()
                .error(
                        ErrorCode.DAMAGED_FILE,
                        records.line(record),
                        "(%s) has %d %s where the table has %d; %s"
                                .formatted(
                                        TextFile.show(fields),
                                        width,
                                        width == 1 ? "field" : "fields",
                                        layout.names().size(),
                                        remedy));
    }
}
