package dev.tenon.format.parquet;

import dev.tenon.vector.Bytes;
import java.util.Arrays;

/**
 * Decodes Parquet's RLE/bit-packing hybrid, which holds dictionary ids, definition levels and booleans.
 *
 * <pre>
 * run = varint(count * 2)      then one value in whole bytes
 *     | varint(groups * 2 + 1) then groups of 8 values, {@code width} bits each, lowest bit first
 * </pre>
 *
 * Passing over a run costs only its header, and within a run any value is found by its number. Numbers are asked for in
 * order, as in {@link PageValues}. The page must be followed by a word of slack.
 */
final class HybridDecoder {
    private static final int GROUP = 8;

    private final Cursor page;
    private final byte[] data;
    private final int width;
    private final int mask;

    /** The current run holds the values from {@code runStart} up to {@code runEnd}. */
    private int runStart;

    private int runEnd;
    private boolean packed;
    private int packedOffset;
    private int repeatedValue;

    HybridDecoder(Cursor page, int width) {
        MalformedException.check(width <= Integer.SIZE, "packed values are wider than 32 bits");
        this.page = page;
        this.data = page.data();
        this.width = width;
        this.mask = (int) ((1L << width) - 1);
    }

    /** Whether the first run repeats {@code value} at least {@code count} times. */
    boolean startsWith(int value, int count) {
        seek(0);
        return !packed && repeatedValue == value && runEnd >= count;
    }

    /** Writes the {@code count} values from number {@code first} on. */
    void range(int first, int count, int[] values) {
        for (int done = 0; done < count; ) {
            seek(first + done);
            int length = Math.min(count - done, runEnd - first - done);
            if (packed) {
                unpack(first + done - runStart, values, done, done + length);
            } else {
                Arrays.fill(values, done, done + length, repeatedValue);
            }
            done += length;
            if (done < count && width <= Short.SIZE) {
                done = decodeShortRuns(values, done, count);
            }
        }
    }

    /** Sets a bit for each 1 among the first {@code count} values, which are one bit wide. The words have one to spare. */
    void bits(int count, long[] words) {
        for (int done = 0; done < count; ) {
            seek(done);
            int end = Math.min(count, runEnd);
            for (int offset = packedOffset; done < end; offset += Integer.BYTES) {
                int length = Math.min(Integer.SIZE, end - done);
                long piece = (packed ? Bytes.getInt(data, offset) : -repeatedValue) & ((1L << length) - 1);
                words[done >>> 6] |= piece << done;
                words[(done >>> 6) + 1] |= piece >>> 1 >>> ~done;
                done += length;
            }
        }
    }

    /** Writes the values numbered {@code base + rows[i]}. */
    void gather(int base, int[] rows, int count, int[] values) {
        int i = 0;
        while (i < count) {
            seek(base + rows[i]);
            int shift = base - runStart;
            int length = runEnd - runStart;
            if (packed) {
                for (; i < count && rows[i] + shift < length; i++) {
                    values[i] = packedValue(rows[i] + shift);
                }
            } else {
                for (; i < count && rows[i] + shift < length; i++) {
                    values[i] = repeatedValue;
                }
            }
        }
    }

    private void seek(int number) {
        if (number > runEnd) {
            skipShortRuns(number);
        }
        while (number >= runEnd) {
            long header = page.readVarint();
            MalformedException.check(header >>> Integer.SIZE == 0, "a run is too long");
            long length = header >>> 1;
            packed = (header & 1) != 0;
            if (packed) {
                // Some writers leave out the padding of the last run.
                long bytes = Math.min(length * width, page.remaining());
                packedOffset = page.take(bytes);
                length = bytes == length * width ? length * GROUP : bytes * Byte.SIZE / width;
            } else {
                repeatedValue = Bytes.getInt(data, page.take((width + 7) / Byte.SIZE)) & mask;
            }
            runStart = runEnd;
            runEnd = (int) Math.min(Integer.MAX_VALUE, runStart + length);
        }
    }

    /**
     * Passes the runs with a header of one byte that end before a value. A column in short stretches of equal values has a run
     * for every few rows, of either kind at random, so the loop does not branch on the kind. It leaves all else to {@link #seek}.
     */
    private void skipShortRuns(int number) {
        byte[] bytes = data;
        int start = page.position();
        int limit = start + page.remaining();
        int valueBytes = (width + 7) / Byte.SIZE;
        int position = start;
        int left = number - runEnd;
        while (position < limit) {
            int header = bytes[position];
            int isPacked = -(header & 1);
            int count = header >> 1;
            int length = count + (count * (GROUP - 1) & isPacked);
            int next = position + 1 + valueBytes + ((count * width - valueBytes) & isPacked);
            if (header < 0 || length > left || next > limit) {
                break;
            }
            left -= length;
            position = next;
        }
        page.take(position - start);
        runEnd = number - left;
    }

    /**
     * Decodes the next runs with a header of one byte into {@code values[from .. to)}, as long as they fit, and returns where it
     * stopped. A repeated value is written in whole blocks, which costs less than a branch on the exact length.
     */
    private int decodeShortRuns(int[] values, int from, int to) {
        byte[] bytes = data;
        int start = page.position();
        int limit = start + page.remaining();
        int valueBytes = (width + 7) / Byte.SIZE;
        int position = start;
        int next = from;
        while (position < limit && bytes[position] >= 0) {
            int count = bytes[position] >> 1;
            boolean isPacked = (bytes[position] & 1) != 0;
            int end = position + 1 + (isPacked ? count * width : valueBytes);
            int length = isPacked ? count * GROUP : count;
            if (end > limit || length + 2 * GROUP > to - next) {
                break;
            } else if (isPacked) {
                unpackGroups(position + 1, values, next, count);
            } else {
                repeat(Bytes.getInt(bytes, position + 1) & mask, values, next, count);
            }
            next += length;
            position = end;
        }
        page.take(position - start);
        runEnd += next - from;
        return next;
    }

    private static void repeat(int value, int[] values, int from, int count) {
        int next = from;
        do {
            for (int i = 0; i < 2 * GROUP; i++) {
                values[next + i] = value;
            }
            next += 2 * GROUP;
        } while (next < from + count);
    }

    private int packedValue(int index) {
        long bit = (long) index * width;
        return (int) (Bytes.getLong(data, packedOffset + (int) (bit >>> 3)) >>> (bit & 7)) & mask;
    }

    /** Unpacks into {@code values[from .. to)} the run's values from {@code index} on, by whole groups where it can. */
    private void unpack(int index, int[] values, int from, int to) {
        int shift = index - from;
        int next = from;
        for (; next < to && (next + shift) % GROUP != 0; next++) {
            values[next] = packedValue(next + shift);
        }
        if (width <= Short.SIZE) {
            int groups = (to - next) / GROUP;
            unpackGroups(packedOffset + (next + shift) / GROUP * width, values, next, groups);
            next += groups * GROUP;
        }
        for (; next < to; next++) {
            values[next] = packedValue(next + shift);
        }
    }

    /** Four values of up to 16 bits fit in one word, even when they start in the middle of a byte. */
    private void unpackGroups(int offset, int[] values, int from, int groups) {
        byte[] bytes = data;
        int bits = width;
        int low = mask;
        int halfway = bits >> 1;
        int oddNibble = (bits & 1) << 2;
        for (int group = 0; group < groups; group++) {
            int position = offset + group * bits;
            int next = from + group * GROUP;
            long front = Bytes.getLong(bytes, position);
            long back = Bytes.getLong(bytes, position + halfway) >>> oddNibble;
            values[next] = (int) front & low;
            values[next + 4] = (int) back & low;
            front >>>= bits;
            back >>>= bits;
            values[next + 1] = (int) front & low;
            values[next + 5] = (int) back & low;
            front >>>= bits;
            back >>>= bits;
            values[next + 2] = (int) front & low;
            values[next + 6] = (int) back & low;
            values[next + 3] = (int) (front >>> bits) & low;
            values[next + 7] = (int) (back >>> bits) & low;
        }
    }
}
