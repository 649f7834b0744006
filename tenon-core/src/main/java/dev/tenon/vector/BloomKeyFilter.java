package dev.tenon.vector;

import java.util.List;
import java.util.SplittableRandom;

/**
 * A register-blocked Bloom filter: all bits of a key are in one word, so a test is one load (Lang et al., VLDB 2019).
 */
public final class BloomKeyFilter implements KeyFilter {
    private static final long serialVersionUID = 1L;
    /** A filter of this size stays in the L1 cache, so making it smaller gains nothing. */
    private static final long MIN_WORDS = 1 << 11;

    /** With the size rounded up to a power of two, the false positive rate is at most about 1%. */
    private static final int BITS_PER_KEY = 12;

    /**
     * Precomputed masks of four bits. Looking one up and rotating it takes a third of the instructions of computing it.
     */
    private static final long[] PATTERNS = new SplittableRandom(0)
            .longs(1 << 10)
            .map(seed -> (1L << seed) | (1L << (seed >>> 6)) | (1L << (seed >>> 12)) | (1L << (seed >>> 18)))
            .toArray();

    private final long[] words;

    /** An empty filter, sized for this number of keys. */
    public BloomKeyFilter(long keys) {
        words = new long[Capacity.checked(bytesFor(keys) / Long.BYTES)];
    }

    public static long bytesFor(long keys) {
        return Long.highestOneBit(2 * Math.max(keys * BITS_PER_KEY / Long.SIZE, Math.min(keys, MIN_WORDS - 1)) + 1)
                * Long.BYTES;
    }

    @Override
    public int selectValues(Vector rows, int[] selected, Scratch scratch) {
        long[] values = wordsOf(rows, scratch);
        long[] bits = words;
        int size = rows.size();
        int count = 0;
        for (int row = 0; row < size; row++) {
            long hash = hash(values[row]);
            long missing = bitsOf(hash) & ~bits[(int) (hash >>> Integer.SIZE) & (bits.length - 1)];
            selected[count] = row;
            count += Long.numberOfTrailingZeros(missing) >>> 6;
        }
        return count;
    }

    @Override
    public void add(Vector keys) {
        long[] values = wordsOf(keys, Scratch.HEAP);
        for (int row = 0; row < keys.size(); row++) {
            long hash = hash(values[row]);
            words[(int) (hash >>> Integer.SIZE) & (words.length - 1)] |= bitsOf(hash);
        }
    }

    @Override
    public String kind() {
        return "Bloom";
    }

    /** Can rule out only a range of one value, such as that of a list partition. */
    @Override
    public boolean mayHaveKeyWithin(Vector bounds) {
        return bounds.nulls() != null
                || Keys.compare(bounds, 0, bounds, 1) != 0
                || selectValues(bounds, new int[2], Scratch.HEAP) > 0;
    }

    /** The 64-bit value to hash for each key. A 128-bit number uses its low word, so both of its vector forms agree. */
    private static long[] wordsOf(Vector keys, Scratch scratch) {
        if (keys instanceof LongVector longs) {
            return longs.values();
        }
        return keys instanceof WideVector wide
                ? wide.low()
                : Hashing.rows(List.of(keys.withNulls(null)), keys.size(), scratch);
    }

    /** Folds the halves of a 128-bit product, so that every bit of the value reaches every bit. */
    private static long hash(long value) {
        return (value * Hashing.GOLDEN) ^ Math.multiplyHigh(value, Hashing.GOLDEN);
    }

    private static long bitsOf(long hash) {
        return Long.rotateLeft(PATTERNS[(int) (hash >>> 22) & (PATTERNS.length - 1)], (int) (hash >>> 16));
    }
}
