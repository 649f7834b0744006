package dev.tenon.format.parquet;

import dev.tenon.format.common.ByteSink;

/** Encodes Parquet's RLE/bit-packing hybrid; see {@link HybridDecoder}. */
final class HybridEncoder {
    private static final int GROUP = 8;

    /** A shorter repeat saves little, and every run costs the reader a header. */
    private static final int MIN_REPEAT = 32;

    private HybridEncoder() {}

    static void encode(int[] values, int count, int width, ByteSink target) {
        int written = 0;
        int next = 0;
        while (next < count) {
            int end = next + 1;
            while (end < count && values[end] == values[next]) {
                end++;
            }
            if (end - next >= MIN_REPEAT || end - next == count) {
                writePacked(values, written, next, width, target);
                writeVarint((long) (end - next) << 1, target);
                target.writeLittleEndian(values[next], (width + 7) / Byte.SIZE);
                written = end;
                next = end;
            } else {
                // A packed run can end only after whole groups.
                next += GROUP;
            }
        }
        writePacked(values, written, count, width, target);
    }

    private static void writePacked(int[] values, int from, int to, int width, ByteSink target) {
        int groups = (to - from + GROUP - 1) / GROUP;
        if (groups == 0) {
            return;
        }
        writeVarint((long) groups << 1 | 1, target);
        long pending = 0;
        int bits = 0;
        for (int i = from; i < from + groups * GROUP; i++) {
            pending |= (long) (i < to ? values[i] : 0) << bits;
            bits += width;
            if (bits >= Integer.SIZE) {
                target.writeLittleEndian(pending, Integer.BYTES);
                pending >>>= Integer.SIZE;
                bits -= Integer.SIZE;
            }
        }
        target.writeLittleEndian(pending, bits / Byte.SIZE);
    }

    static void writeVarint(long value, ByteSink target) {
        long rest = value;
        for (; rest >>> 7 != 0; rest >>>= 7) {
            target.write((int) (rest | 0x80));
        }
        target.write((int) rest);
    }
}
