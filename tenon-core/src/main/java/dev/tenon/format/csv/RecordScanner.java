package dev.tenon.format.csv;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.format.common.ReservedBuffer;
import dev.tenon.format.common.Utf8Validator;
import dev.tenon.format.text.TextFile;
import dev.tenon.io.InputFile;
import dev.tenon.memory.Reservation;
import dev.tenon.vector.Bytes;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/**
 * Splits a byte range of a file into records and fields, in place and without creating strings.
 *
 * <p>A line ends with LF, CR LF or CR. A quote opens a field only at its start, spaces aside, and is plain text anywhere
 * else. Every record is checked to be UTF-8.
 */
final class RecordScanner implements AutoCloseable {
    /** An unclosed quote makes the rest of the file one record; this bounds what it costs to find out. */
    static final int MAX_RECORD_BYTES = 32 << 20;

    static final int MAX_COLUMNS = 20_000;

    private static final int BUFFER_BYTES = 512 * 1024;

    /** Keeps the field offsets of one scan in the CPU cache, however wide the file is. */
    private static final int MAX_FIELDS_PER_SCAN = 1 << 16;

    private static final long ONES = 0x0101010101010101L;
    private static final long BYTE_ORDER_MARK = 0xBFBBEF;
    private static final int BYTE_ORDER_MARK_BYTES = 3;
    private static final int INCOMPLETE = -1;

    private static final String QUOTE_REMEDY =
            "; set escape = '\\' if a backslash escapes quotes, or quote = '' if they are plain text";

    private final TextFile text;
    private final CsvDialect dialect;
    private final ReservedBuffer buffer;
    private final InputFile input;
    private final Records records = new Records();

    private InputStream stream = InputStream.nullInputStream();

    /** {@code data[position .. limit)} is unscanned, and {@code data[0]} is at {@code bufferOffset} of the text. */
    private byte[] data = {};

    private int position;
    private int limit;
    private long bufferOffset;
    private boolean atEnd;
    private long stopOffset;
    private long line;

    /** The state of the record being scanned. */
    private int quotedLineBreaks;

    private boolean hasEscapes;

    RecordScanner(TextFile text, CsvDialect dialect, Reservation memory) {
        this.text = text;
        this.dialect = dialect;
        this.buffer = new ReservedBuffer(memory);
        this.input = text.file().open();
    }

    /** Moves to the records that start from {@code start} up to {@code stop}, the first of them on {@code firstLine}. */
    void open(long start, long stop, long firstLine) {
        try {
            stream.close();
            stream = text.stream(input, start);
        } catch (IOException e) {
            throw text.failure(e);
        }
        bufferOffset = start;
        stopOffset = stop;
        line = firstLine;
        position = 0;
        limit = 0;
        fill();
        if (start == 0 && startsWithByteOrderMark(data, 0, limit)) {
            position = BYTE_ORDER_MARK_BYTES;
        }
    }

    static boolean startsWithByteOrderMark(byte[] bytes, int start, int end) {
        return end - start >= BYTE_ORDER_MARK_BYTES
                && bytes[start] < 0
                && Bytes.getPartialLong(bytes, start, BYTE_ORDER_MARK_BYTES) == BYTE_ORDER_MARK;
    }

    /** Where the next record starts. */
    long offset() {
        return bufferOffset + position;
    }

    /** The line on which the next record starts. */
    long line() {
        return line;
    }

    /** Passes over lines without looking for quotes in them. */
    void skipLines(long count) {
        long wanted = line + count;
        while (line < wanted && (position < limit || !atEnd)) {
            if (position + 1 >= limit && !atEnd) {
                fill();
            } else if (data[position] == '\n' || data[position] == '\r') {
                position = afterLineEnd(position);
                line++;
            } else {
                position++;
            }
        }
    }

    /** The next records, which are valid until the next call: at most {@code maxRecords}, and none only at the end. */
    Records scan(int maxRecords) {
        records.clear(data);
        while (records.size() < maxRecords && records.fieldCount() < MAX_FIELDS_PER_SCAN && offset() < stopOffset) {
            if (position == limit && atEnd) {
                break;
            }
            if (!scanRecord()) {
                if (records.size() > 0) {
                    break;
                }
                fill();
                records.clear(data);
            }
        }
        return records;
    }

    @Override
    public void close() {
        buffer.close();
        try (input) {
            stream.close();
        } catch (IOException e) {
            throw text.failure(e);
        }
    }

    /** Keeps the unscanned bytes and reads at least as many more. A line feed after them stops every search. */
    private void fill() {
        int kept = limit - position;
        if (kept >= MAX_RECORD_BYTES) {
            throw malformed(
                    "starts a row of over 32 MB, or has a quote that is never closed; if quotes are plain text, set quote = ''");
        }
        System.arraycopy(data, position, data, 0, kept);
        bufferOffset += position;
        position = 0;
        long expected = text.isSeekable() ? text.file().size() - bufferOffset + 1 : Long.MAX_VALUE;
        int capacity = (int) Math.min(expected, Math.min(MAX_RECORD_BYTES, Math.max(BUFFER_BYTES, 2 * kept)));
        data = buffer.keeping(kept, capacity);
        try {
            limit = kept + stream.readNBytes(data, kept, capacity - kept);
        } catch (IOException e) {
            throw text.failure(e);
        }
        atEnd = limit < capacity;
        data[limit] = '\n';
    }

    /** Adds the record at {@link #position}. Returns false if the buffer ends before the record is known to. */
    private boolean scanRecord() {
        int firstField = records.fieldCount();
        int next = position;
        quotedLineBreaks = 0;
        hasEscapes = false;
        while (true) {
            next = scanField(dialect.hasEscape() ? next : scanPlainFields(next));
            if (records.fieldCount() - firstField > MAX_COLUMNS) {
                throw malformed("has more than " + MAX_COLUMNS + " columns");
            }
            if (next == INCOMPLETE || (next + 1 >= limit && !atEnd)) {
                return false;
            }
            if (data[next] != dialect.delimiter()) {
                break;
            }

            next++;
        }
        if (!Utf8Validator.isValid(data, position, next)) {
            throw notUtf8();
        }
        boolean isTidy = !hasEscapes && dialect.padding() == CsvDialect.Padding.NONE;
        for (int field = firstField; !isTidy && field < records.fieldCount(); field++) {
            unescapeAndTrim(field, field == firstField);
        }
        records.endRecord(line);
        line += quotedLineBreaks + 1;
        position = afterLineEnd(next);
        return true;
    }

    private int afterLineEnd(int end) {
        return Math.min(limit, data[end] == '\r' && data[end + 1] == '\n' ? end + 2 : end + 1);
    }

    /**
     * Adds the fields that end before the next quote or line end, and returns where the one after them starts. Delimiters are
     * gathered as a bit for each of 64 bytes, so that no branch depends on the length of a field.
     */
    private int scanPlainFields(int start) {
        byte[] bytes = data;
        long delimiters = ONES * dialect.delimiter();
        long quotes = ONES * (dialect.quote() == CsvDialect.NONE ? '\n' : dialect.quote());
        int field = start;
        long stops = 0;
        for (int block = start; stops == 0 && block - start < MAX_COLUMNS; block += Long.SIZE) {
            long ends = 0;
            for (int offset = 0; offset < Long.SIZE && stops == 0; offset += Long.BYTES) {
                long word = Bytes.getLong(bytes, block + offset);
                // The first term finds the bytes from 10 to 15, among which are both line ends.
                stops = (((word ^ (ONES * 0x0F)) - ONES * 6) | ((word ^ quotes) - ONES)) & ~word & (ONES << 7);
                ends |= Bytes.bitPerByte(Bytes.zeroBytes(word ^ delimiters) & (stops ^ (stops - 1))) << offset;
            }
            field = records.addFields(field, block, ends);
        }
        return field;
    }

    /** Adds the field that starts here, and returns where the delimiter or line end after it is. */
    private int scanField(int start) {
        int opening = skipSpaces(start);
        if (data[opening] == dialect.quote()) {
            return scanQuoted(opening + 1);
        }
        return dialect.hasEscape() ? scanEscaped(start) : scanUnquoted(start);
    }

    private int scanUnquoted(int start) {
        long delimiters = ONES * dialect.delimiter();
        for (int next = start; ; next += Long.BYTES) {
            long word = Bytes.getLong(data, next);
            long found =
                    firstZero(word ^ delimiters) | firstZero(word ^ (ONES * '\n')) | firstZero(word ^ (ONES * '\r'));
            if (found != 0) {
                int end = next + (Long.numberOfTrailingZeros(found) >>> 3);
                records.addField(start, end, false);
                return end;
            }
        }
    }

    /** A dump leaves a lone CR as it is, so there it ends no line. */
    private int scanEscaped(int start) {
        int lineBreaks = 0;
        int next = start;
        while (data[next] != dialect.delimiter()
                && data[next] != '\n'
                && (data[next] != '\r' || (dialect.isDump() && data[next + 1] != '\n'))) {
            if (data[next] == dialect.escape() && next + 1 < limit) {
                if (!Escapes.isAt(dialect, data, next)) {
                    return scanUnquoted(start);
                }
                hasEscapes = true;
                lineBreaks += data[++next] == '\n' ? 1 : 0;
            }
            next++;
        }
        quotedLineBreaks += lineBreaks;
        records.addField(start, next, false);
        return next;
    }

    /** Sets the high bit of the lowest zero byte, and perhaps of bytes above it. */
    private static long firstZero(long word) {
        return (word - ONES) & ~word & (ONES << 7);
    }

    private int scanQuoted(int start) {
        for (int next = start; next < limit; next++) {
            byte character = data[next];
            if (Escapes.isAt(dialect, data, next)) {
                hasEscapes = true;
                quotedLineBreaks += data[++next] == '\n' ? 1 : 0;
            } else if (character == dialect.quote()) {
                records.addField(start, next, true);
                return afterClosingQuote(next + 1);
            } else if (character == '\n' || (character == '\r' && data[next + 1] != '\n')) {
                quotedLineBreaks++;
            }
        }
        if (atEnd) {
            throw malformed("has a quote that is never closed" + QUOTE_REMEDY);
        }
        return INCOMPLETE;
    }

    private int afterClosingQuote(int start) {
        int end = skipSpaces(start);
        if (data[end] != dialect.delimiter() && data[end] != '\n' && data[end] != '\r') {
            throw malformed("has text after a closing quote, or a quote that is never closed" + QUOTE_REMEDY);
        }
        return end;
    }

    private int skipSpaces(int start) {
        int next = start;
        while (data[next] == ' ' && dialect.delimiter() != ' ') {
            next++;
        }
        return next;
    }

    /** Removes escapes and padding. This waits for the record's end, as an incomplete record is scanned again. */
    private void unescapeAndTrim(int field, boolean isFirst) {
        if (!records.isQuoted(field) && dialect.padding() == CsvDialect.Padding.AROUND_FIELDS) {
            int start = records.trimmedStart(field);
            records.setRange(field, start, records.trimmedEnd(field, start));
        } else if (!records.isQuoted(field) && dialect.padding() == CsvDialect.Padding.AFTER_DELIMITERS && !isFirst) {
            records.setRange(field, records.trimmedStart(field), records.end(field));
        }
        int start = records.start(field);
        int end = records.end(field);
        if (hasEscapes
                && (records.isQuoted(field)
                        || (dialect.hasEscape()
                                && !records.isDumpedNull(field)
                                && !Escapes.arePlain(dialect, data, start, end)))) {
            records.setUnescaped(field, Escapes.remove(dialect, data, start, end));
        }
    }

    private TenonException notUtf8() {
        return text.error(
                ErrorCode.DAMAGED_FILE,
                line,
                "is not UTF-8; set encoding to the one it has, such as 'windows-1252', 'utf-16' or 'gbk'");
    }

    private TenonException malformed(String problem) {
        int length = Math.min(limit - position, 256);
        String start = new String(data, position, length, StandardCharsets.UTF_8)
                .lines()
                .findFirst()
                .orElse("");
        return start.indexOf('\0') >= 0
                ? notUtf8()
                : text.error(ErrorCode.DAMAGED_FILE, line, "(" + TextFile.show(start) + ") " + problem);
    }
}
