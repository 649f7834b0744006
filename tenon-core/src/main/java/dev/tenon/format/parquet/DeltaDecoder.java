package dev.tenon.format.parquet;

import dev.tenon.vector.Bytes;

/**
 * DELTA_BINARY_PACKED: a first value, then blocks of differences. A block holds its least difference, and the excess of
 * each over that, bit-packed in miniblocks that each have their own width.
 */
final class DeltaDecoder {
    /** Writers use 128 to 2,048; this keeps the arithmetic on a damaged size from overflowing. */
    private static final long MAX_BLOCK_VALUES = 1 << 24;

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
