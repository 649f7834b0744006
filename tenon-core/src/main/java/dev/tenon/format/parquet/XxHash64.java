package dev.tenon.format.parquet;

import static java.lang.Long.rotateLeft;

import dev.tenon.vector.Bytes;

/** XXH64 with a seed of 0, which Parquet's Bloom filters use. */
final class XxHash64 {
    private static final long PRIME_1 = 0x9E3779B185EBCA87L;
    private static final long PRIME_2 = 0xC2B2AE3D27D4EB4FL;
    private static final long PRIME_3 = 0x165667B19E3779F9L;
    private static final long PRIME_4 = 0x85EBCA77C2B2AE63L;
    private static final long PRIME_5 = 0x27D4EB2F165667C5L;
    private static final int STRIPE_BYTES = 4 * Long.BYTES;

    private XxHash64() {}

    static long of(byte[] bytes, int start, int end) {
        int position = end - (end - start) % STRIPE_BYTES;
        long hash = (position > start ? ofStripes(bytes, start, position) : PRIME_5) + end - start;
        for (; end - position >= Long.BYTES; position += Long.BYTES) {
            hash = rotateLeft(hash ^ round(0, Bytes.getLong(bytes, position)), 27) * PRIME_1 + PRIME_4;
        }
        if (end - position >= Integer.BYTES) {
            long word = Integer.toUnsignedLong(Bytes.getInt(bytes, position));
            hash = rotateLeft(hash ^ (word * PRIME_1), 23) * PRIME_2 + PRIME_3;
            position += Integer.BYTES;
        }
        for (; position < end; position++) {
            hash = rotateLeft(hash ^ (Byte.toUnsignedLong(bytes[position]) * PRIME_5), 11) * PRIME_1;
        }
        hash = (hash ^ (hash >>> 33)) * PRIME_2;
        hash = (hash ^ (hash >>> 29)) * PRIME_3;
        return hash ^ (hash >>> 32);
    }

    private static long ofStripes(byte[] bytes, int start, int end) {
        long[] lanes = {PRIME_1, PRIME_2, 0, -PRIME_1};
        lanes[0] += PRIME_2;
        for (int word = 0; word < (end - start) / Long.BYTES; word++) {
            lanes[word % 4] = round(lanes[word % 4], Bytes.getLong(bytes, start + word * Long.BYTES));
        }
        long hash =
                rotateLeft(lanes[0], 1) + rotateLeft(lanes[1], 7) + rotateLeft(lanes[2], 12) + rotateLeft(lanes[3], 18);
        for (long lane : lanes) {
            hash = (hash ^ round(0, lane)) * PRIME_1 + PRIME_4;
        }
        return hash;
    }

    private static long round(long lane, long word) {
        return rotateLeft(lane + word * PRIME_2, 31) * PRIME_1;
    }
}
