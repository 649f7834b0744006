package dev.tenon.vector;

import java.util.Arrays;
import java.util.List;

/**
 * Hash functions for in-memory hash tables and filters. Nothing stored depends on them, so they may change.
 *
 * <p>Vectors given here are {@linkplain Keys#canonical canonical}. Equal values hash alike whatever their vector's form.
 */
public final class Hashing {
    /** 2^64 over the golden ratio: multiplying by it spreads any run of integers evenly over the high bits. */
    public static final long GOLDEN = 0x9E3779B97F4A7C15L;

    private static final long MIXER = 0xD6E8FEB86659FD93L;
    private static final long OF_NULL = 0x5851F42D4C957F2DL;

    private Hashing() {}

    /** Spreads every bit of a word over all bits. No two words give the same result. */
    public static long mix(long word) {
        long hash = (word ^ (word >>> 32)) * MIXER;
        hash = (hash ^ (hash >>> 32)) * MIXER;
        return hash ^ (hash >>> 32);
    }

    public static long bytes(byte[] bytes, int start, int end) {
        int length = end - start;
        long hash = length * GOLDEN;
        if (length < Long.BYTES) {
            return mix(hash ^ Bytes.getPartialLong(bytes, start, length));
        }
        int last = end - Long.BYTES;
        for (int offset = start; offset < last; offset += Long.BYTES) {
            hash = (hash ^ Bytes.getLong(bytes, offset)) * MIXER;
            hash ^= hash >>> 29;
        }
        return mix(hash ^ Bytes.getLong(bytes, last));
    }

    /** One hash for each of the first {@code count} rows, over all the columns. NULL hashes as a value of its own. */
    public static long[] rows(List<? extends Vector> columns, int count, Scratch scratch) {
        if (columns.isEmpty()) {
            long[] zeros = scratch.longs(count);
            Arrays.fill(zeros, 0, count, 0);
            return zeros;
        }
        long[] hashes = column(columns.get(0), count, scratch);
        for (Vector next : columns.subList(1, columns.size())) {
            long[] more = column(next, count, scratch);
            for (int row = 0; row < count; row++) {
                hashes[row] = hashes[row] * GOLDEN + more[row];
            }
        }
        return hashes;
    }

    private static long[] column(Vector vector, int count, Scratch scratch) {
        long[] hashes = values(vector, count, scratch);
        Nulls.replace(hashes, vector.nulls(), count, OF_NULL);
        return hashes;
    }

    private static long[] values(Vector vector, int count, Scratch scratch) {
        if (vector instanceof DictionaryVector coded && coded.dictionary().size() < count) {
            long[] ofEntries = values(coded.dictionary(), coded.dictionary().size(), scratch);
            return Rows.gather(ofEntries, coded.ids(), count, scratch);
        }
        long[] hashes = scratch.longs(count);
        if (vector instanceof LongVector longs) {
            hashLongs(longs.values(), count, hashes);
        } else if (vector instanceof WideVector wide) {
            hashWords(wide.high(), wide.low(), count, hashes);
        } else {
            hashStrings(BytesVector.of(vector, scratch), count, hashes);
        }
        return hashes;
    }

    private static void hashLongs(long[] values, int count, long[] hashes) {
        for (int row = 0; row < count; row++) {
            hashes[row] = mix(values[row]);
        }
    }

    /** A high word that only extends the sign adds nothing, so a number hashes as it would in one word. */
    private static void hashWords(long[] high, long[] low, int count, long[] hashes) {
        for (int row = 0; row < count; row++) {
            hashes[row] = mix(low[row] + (high[row] - (low[row] >> 63)) * GOLDEN);
        }
    }

    private static void hashStrings(BytesVector strings, int count, long[] hashes) {
        byte[] data = strings.data();
        int[] starts = strings.starts();
        int[] ends = strings.ends();
        for (int row = 0; row < count; row++) {
            hashes[row] = bytes(data, starts[row], ends[row]);
        }
    }
}
