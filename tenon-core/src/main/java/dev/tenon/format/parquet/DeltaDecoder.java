package dev.tenon.format.parquet;

import dev.tenon.vector.Bytes;

/**
 * Decodes DELTA_BINARY_PACKED: a first value, then blocks of differences. A block holds its minimum difference, and the
 * excess of each difference over that, bit-packed in miniblocks that each have their own width.
 */
final class DeltaDecoder {
    /** Writers use 128 to 2,048; this keeps the arithmetic on a damaged size from overflowing. */
    private static final long MAX_BLOCK_VALUES = 1 << 24;

    /** One load holds such a value at any bit of its first byte. */
    static final int MAX_WIDTH_IN_ONE_WORD = Long.SIZE - Byte.SIZE;

    private static final int GROUP = 8;

    private final Cursor page;
    private final int miniblocksPerBlock;
    private final int valuesPerMiniblock;

    private boolean started;
    private long value;
    private long leastDifference;
    private int nextWidthOffset;
    private int miniblocksLeft;
    private int valuesLeft;
    private int width;
    private long bit;

    /** Once {@code count} values have been read, the page's cursor stands after them. */
    DeltaDecoder(Cursor page, int count) {
        this.page = page;
        long blockValues = page.readVarint();
        long miniblocks = page.readVarint();
        MalformedException.check(
                blockValues <= MAX_BLOCK_VALUES
                        && miniblocks > 0
                        && miniblocks <= blockValues
                        && page.readVarint() == count,
                "the header of delta-encoded values is impossible");
        miniblocksPerBlock = (int) miniblocks;
        valuesPerMiniblock = (int) (blockValues / miniblocks);
        value = page.readZigzag();
    }

    long next() {
        if (!started) {
            started = true;
            return value;
        }
        if (valuesLeft == 0) {
            startMiniblock();
        }
        valuesLeft--;
        value += leastDifference + unpack();
        return value;
    }

    /** Writes the next values to {@code values[from .. to)}. */
    void read(long[] values, int from, int to) {
        int done = from;
        while (done < to) {
            // This also starts a miniblock, and takes a value that may reach into a ninth byte.
            values[done++] = next();
            int count = width > MAX_WIDTH_IN_ONE_WORD ? 0 : Math.min(valuesLeft, to - done);
            unpack(values, done, done + count);
            done += count;
        }
    }

    /** Skips values. Only the sum of their differences is needed. */
    void skip(int count) {
        int left = count;
        while (left > 0) {
            next();
            int passed = width > MAX_WIDTH_IN_ONE_WORD ? 0 : Math.min(valuesLeft, left - 1) & -GROUP;
            value += leastDifference * passed + sum(passed);
            bit += (long) width * passed;
            valuesLeft -= passed;
            left -= 1 + passed;
        }
    }

    /** Every eighth value starts at the same bit of a byte, so each pass of this loop has one shift. */
    private long sum(int count) {
        byte[] bytes = page.data();
        long mask = (1L << width) - 1;
        int stride = width;
        long sum = 0;
        for (int lane = 0; lane < GROUP; lane++) {
            long first = bit + (long) lane * stride;
            int shift = (int) (first & 7);
            int offset = (int) (first >>> 3);
            for (int group = 0; group < count / GROUP; group++) {
                sum += (Bytes.getLong(bytes, offset + group * stride) >>> shift) & mask;
            }
        }
        return sum;
    }

    private void unpack(long[] values, int from, int to) {
        byte[] bytes = page.data();
        int start = (int) (bit >>> 3);
        int position = (int) (bit & 7);
        int bits = width;
        long mask = (1L << bits) - 1;
        long least = leastDifference;
        long sum = value;
        for (int i = from; i < to; i++) {
            sum += least + ((Bytes.getLong(bytes, start + (position >>> 3)) >>> (position & 7)) & mask);
            values[i] = sum;
            position += bits;
        }
        value = sum;
        bit += (long) bits * (to - from);
        valuesLeft -= to - from;
    }

    private void startMiniblock() {
        if (miniblocksLeft == 0) {
            leastDifference = page.readZigzag();
            nextWidthOffset = page.take(miniblocksPerBlock);
            miniblocksLeft = miniblocksPerBlock;
        }
        miniblocksLeft--;
        width = Byte.toUnsignedInt(page.data()[nextWidthOffset++]);
        MalformedException.check(width <= Long.SIZE, "packed values are wider than 64 bits");
        bit = (long) Byte.SIZE * page.take(((long) valuesPerMiniblock * width + 7) / Byte.SIZE);
        valuesLeft = valuesPerMiniblock;
    }

    private long unpack() {
        int offset = (int) (bit >>> 3);
        int shift = (int) (bit & 7);
        bit += width;
        long word = Bytes.getLong(page.data(), offset) >>> shift;
        if (shift + width > Long.SIZE) {
            word |= (long) page.data()[offset + Long.BYTES] << (Long.SIZE - shift);
        }
        return width == Long.SIZE ? word : word & ((1L << width) - 1);
    }
}
