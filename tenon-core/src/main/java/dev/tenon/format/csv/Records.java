package dev.tenon.format.csv;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * The records of one scan, as offsets into the scanner's buffer. The fields of all records are numbered in one
 * sequence, and those of record {@code r} run from {@code firstField(r)} up to {@code firstField(r + 1)}.
 */
final class Records {
    private static final int INITIAL_CAPACITY = 64;

    private byte[] data = {};
    private int[] starts = new int[INITIAL_CAPACITY];
    private int[] ends = new int[INITIAL_CAPACITY];
    private boolean[] quoted = new boolean[INITIAL_CAPACITY];
    private int[] firstFields = new int[INITIAL_CAPACITY];
    private long[] lines = new long[INITIAL_CAPACITY];
    private int size;
    private int fieldCount;

    int size() {
        return size;
    }

    /** All fields so far, with those of an unfinished record. */
    int fieldCount() {
        return fieldCount;
    }

    byte[] data() {
        return data;
    }

    int firstField(int record) {
        return firstFields[record];
    }

    int width(int record) {
        return firstFields[record + 1] - firstFields[record];
    }

    /** The line on which the record starts. */
    long line(int record) {
        return lines[record];
    }

    int start(int field) {
        return starts[field];
    }

    int end(int field) {
        return ends[field];
    }

    /** Where the field starts without the spaces before it. */
    int trimmedStart(int field) {
        int start = starts[field];
        while (start < ends[field] && isSpace(data[start])) {
            start++;
        }
        return start;
    }

    /** Where the field ends without the spaces after it, given where it starts. */
    int trimmedEnd(int field, int start) {
        int end = ends[field];
        while (end > start && isSpace(data[end - 1])) {
            end--;
        }
        return end;
    }

    boolean isQuoted(int field) {
        return quoted[field];
    }

    boolean isBlank(int field) {
        return trimmedStart(field) == ends[field];
    }

    /** Whether the field is {@link CsvDialect#DUMPED_NULL}. */
    boolean isDumpedNull(int field) {
        int start = starts[field];
        return ends[field] - start == 2 && data[start] == '\\' && data[start + 1] == 'N' && !quoted[field];
    }

    String text(int field) {
        return new String(data, starts[field], ends[field] - starts[field], StandardCharsets.UTF_8);
    }

    /** The field as text. Of one longer than {@code maxBytes}, only its start and its end. */
    String excerpt(int field, int maxBytes) {
        if (ends[field] - starts[field] <= maxBytes) {
            return text(field);
        }
        int half = maxBytes / 2;
        return new String(data, starts[field], half, StandardCharsets.UTF_8)
                + new String(data, ends[field] - half, half, StandardCharsets.UTF_8);
    }

    void clear(byte[] buffer) {
        data = buffer;
        size = 0;
        fieldCount = 0;
    }

    void addField(int start, int end, boolean isQuoted) {
        makeRoom(1);
        starts[fieldCount] = start;
        ends[fieldCount] = end;
        quoted[fieldCount++] = isQuoted;
    }

    /** Adds an unquoted field for each bit of {@code endBits}, which count bytes from {@code origin}. Returns where the next field starts. */
    int addFields(int start, int origin, long endBits) {
        makeRoom(Long.SIZE);
        int next = start;
        int field = fieldCount;
        for (long rest = endBits; rest != 0; rest &= rest - 1, field++) {
            int end = origin + Long.numberOfTrailingZeros(rest);
            starts[field] = next;
            ends[field] = end;
            quoted[field] = false;
            next = end + 1;
        }
        fieldCount = field;
        return next;
    }

    void setRange(int field, int start, int end) {
        starts[field] = start;
        ends[field] = end;
    }

    /** A field that had escapes counts as quoted, since it is text even if it now spells NULL. */
    void setUnescaped(int field, int end) {
        quoted[field] |= end < ends[field];
        ends[field] = end;
    }

    /** Makes a record of the fields added since the last one. */
    void endRecord(long line) {
        if (size + 1 == firstFields.length) {
            firstFields = Arrays.copyOf(firstFields, 2 * firstFields.length);
            lines = Arrays.copyOf(lines, firstFields.length);
        }
        lines[size++] = line;
        firstFields[size] = fieldCount;
    }

    private void makeRoom(int fields) {
        if (fieldCount + fields > starts.length) {
            starts = Arrays.copyOf(starts, 2 * starts.length);
            ends = Arrays.copyOf(ends, starts.length);
            quoted = Arrays.copyOf(quoted, starts.length);
        }
    }

    static boolean isSpace(int character) {
        return character == ' ' || character == '\t';
    }
}
