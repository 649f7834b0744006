package dev.tenon.format.parquet;

import dev.tenon.format.common.ByteSink;
import dev.tenon.vector.Bytes;
import java.util.Arrays;

/** Encodes integers as DELTA_BINARY_PACKED; see {@link DeltaDecoder}. */
final class DeltaEncoder {
    private static final int MINIBLOCK_VALUES = 256;
    private static final int MINIBLOCKS = 8;
    private static final int BLOCK_VALUES = MINIBLOCK_VALUES * MINIBLOCKS;

    private final long[] differences = new long[BLOCK_VALUES];

    /** Appends {@code values[from .. to)} if that takes less than {@code width} bytes for each, and tells whether it did. */
    boolean encode(long[] values, int from, int to, int width, ByteSink target) {
        int start = target.size();
        if (to - from < 2) {
            return false;
        }
        HybridEncoder.writeVarint(BLOCK_VALUES, target);
        HybridEncoder.writeVarint(MINIBLOCKS, target);
        HybridEncoder.writeVarint(to - from, target);
        writeZigzag(values[from], target);
        boolean fits = true;
        for (int first = from + 1; fits && first < to; first += BLOCK_VALUES) {
            fits = writeBlock(values, first, Math.min(BLOCK_VALUES, to - first), (width - 1) * Byte.SIZE, target);
        }
        boolean pays = fits && target.size() - start < (long) (to - from) * width;
        target.resize(pays ? target.size() : start);
        return pays;
    }

    /** Fails if a difference needs more bits, or the least does not fit in the column's own width, where readers keep it. */
    private boolean writeBlock(long[] values, int first, int count, int maxBits, ByteSink target) {
        long least = Long.MAX_VALUE;
        for (int i = 0; i < count; i++) {
            differences[i] = values[first + i] - values[first + i - 1];
            least = Math.min(least, differences[i]);
        }
        Arrays.fill(differences, count, BLOCK_VALUES, least);
        writeZigzag(least, target);
        int widths = target.size();
        target.writeLittleEndian(0, MINIBLOCKS);
        for (int start = 0; start < count; start += MINIBLOCK_VALUES) {
            long all = 0;
            for (int i = start; i < start + MINIBLOCK_VALUES; i++) {
                differences[i] -= least;
                all |= differences[i];
            }
            int bits = Long.SIZE - Long.numberOfLeadingZeros(all);
            if (bits > maxBits) {
                return false;
            }
            target.array()[widths + start / MINIBLOCK_VALUES] = (byte) bits;
            pack(start, bits, target);
        }
        return maxBits > Integer.SIZE || least == (int) least;
    }

    private void pack(int start, int bits, ByteSink target) {
        byte[] bytes = target.makeRoom(MINIBLOCK_VALUES * Long.BYTES + Long.BYTES);
        int position = target.size();
        long pending = 0;
        int pendingBits = 0;
        for (int i = start; i < start + MINIBLOCK_VALUES; i++) {
            pending |= differences[i] << pendingBits;
            pendingBits += bits;
            Bytes.putLong(bytes, position, pending);
            position += pendingBits >>> 3;
            pending >>>= pendingBits & -Byte.SIZE;
            pendingBits &= 7;
        }
        target.resize(position);
    }

    private static void writeZigzag(long value, ByteSink target) {
        HybridEncoder.writeVarint((value << 1) ^ (value >> 63), target);
    }
}
