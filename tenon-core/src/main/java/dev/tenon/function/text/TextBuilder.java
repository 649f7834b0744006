package dev.tenon.function.text;

import dev.tenon.type.Binary;
import dev.tenon.type.ExactRange;
import dev.tenon.type.Type;
import dev.tenon.type.Values;
import dev.tenon.vector.Bytes;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.Scratch;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds a vector of strings row by row in scratch memory. Append a row's bytes, then call {@link #endRow}. */
public final class TextBuilder {
    /** Enough for most numbers and dates. */
    private static final int EXPECTED_ROW_BYTES = 16;

    private final Scratch scratch;
    private final int[] starts;
    private final int[] ends;
    private byte[] data;
    private int length;
    private int rows;

    public TextBuilder(int count, Scratch scratch) {
        this.scratch = scratch;
        starts = scratch.ints(count);
        ends = scratch.ints(count);
        data = scratch.bytes((long) count * EXPECTED_ROW_BYTES);
    }

    public TextBuilder append(char ascii) {
        return appendByte(ascii);
    }

    public TextBuilder appendByte(int value) {
        reserve(1);
        data[length++] = (byte) value;
        return this;
    }

    public TextBuilder append(byte[] bytes, int start, int end) {
        reserve(end - start);
        System.arraycopy(bytes, start, data, length, end - start);
        length += end - start;
        return this;
    }

    public TextBuilder append(BytesVector strings, int row) {
        return append(strings.data(), strings.starts()[row], strings.ends()[row]);
    }

    /** Appends a row {@code copies} times, doubling the copied range at each step. */
    public void appendCopies(BytesVector strings, int row, long copies) {
        long total = Math.min(copies, Integer.MAX_VALUE) * strings.length(row);
        if (total > 0) {
            reserve(total);
            int start = length;
            int end = start + (int) total;
            append(strings, row);
            while (length < end) {
                append(data, start, start + Math.min(length - start, end - length));
            }
        }
    }

    public TextBuilder append(String text) {
        byte[] bytes = Values.toBytes(text);
        return append(bytes, 0, bytes.length);
    }

    /** Appends the lowest {@code bytes} bytes of a word, little-endian. */
    public void appendWord(long word, int bytes) {
        reserve(Long.BYTES);
        Bytes.putLong(data, length, word);
        length += bytes;
    }

    public TextBuilder appendAscii(String text) {
        reserve(text.length());
        for (int i = 0; i < text.length(); i++) {
            data[length++] = (byte) text.charAt(i);
        }
        return this;
    }

    public TextBuilder appendCodePoint(int codePoint) {
        if (codePoint < 0x80) {
            return appendByte(codePoint);
        }
        int following = codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
        appendByte((0xFF80 >> following) | (codePoint >> (6 * following)));
        for (int shift = 6 * (following - 1); shift >= 0; shift -= 6) {
            appendByte(0x80 | ((codePoint >> shift) & 0x3F));
        }
        return this;
    }

    public TextBuilder appendNumber(long value) {
        return appendNumber(value, 1);
    }

    /** Appends a number, zero-padded to the width. */
    public TextBuilder appendNumber(long value, int width) {
        if (value < 0) {
            append('-');
        }
        // Every magnitude has a negative long, but not a positive one.
        long rest = value < 0 ? value : -value;
        int digits = 1;
        while (digits <= Type.MAX_LONG_PRECISION && rest <= -ExactRange.powerOfTen(digits)) {
            digits++;
        }
        int written = Math.max(digits, width);
        reserve(written);
        for (int at = length + written - 1; at >= length; at--) {
            long quotient = rest / 10;
            data[at] = (byte) ('0' + quotient * 10 - rest);
            rest = quotient;
        }
        length += written;
        return this;
    }

    /** Inserts a decimal point before the last {@code places} bytes. */
    public void insertPoint(int places) {
        reserve(1);
        System.arraycopy(data, length - places, data, length - places + 1, places);
        data[length - places] = '.';
        length++;
    }

    /** The total number of bytes appended so far. */
    public int length() {
        return length;
    }

    /** Discards what has been appended since the last {@link #endRow}. */
    public void clearRow() {
        length = rowStart();
    }

    /** The bytes that have been appended since the last {@link #endRow}. */
    public Binary copyOfRow() {
        return new Binary(Arrays.copyOfRange(data, rowStart(), length));
    }

    public void endRow() {
        starts[rows] = rowStart();
        ends[rows++] = length;
    }

    /**
     * Ensures room for this many more bytes. Fails before allocating if that exceeds a vector's capacity or the
     * scratch's limit.
     */
    public void reserve(long bytes) {
        if (bytes > data.length - length) {
            byte[] larger = scratch.bytes(Capacity.grown(data.length, length + bytes));
            System.arraycopy(data, 0, larger, 0, length);
            data = larger;
        }
    }

    public BytesVector build(boolean @Nullable [] nulls) {
        return new BytesVector(rows, data, starts, ends, nulls);
    }

    private int rowStart() {
        return rows == 0 ? 0 : ends[rows - 1];
    }
}
