package dev.tenon.vector;

import java.util.List;

/** A Bloom filter whose bits for one key all lie in one word, so that a test is one load (Lang et al., VLDB 2019). */
public final class BloomKeyFilter implements KeyFilter {
    /** Rounded up to a power of two, this passes about 1% of other values or fewer. */
    private static final int BITS_PER_KEY = 12;

    private final long[] words;

    /** An empty filter, for so many keys. */
    public BloomKeyFilter(long keys) {
        words = new long[Capacity.checked(bytesFor(keys) / Long.BYTES)];
    }

    public static long bytesFor(long keys) {
        return Long.highestOneBit(2 * (keys * BITS_PER_KEY / Long.SIZE) + 1) * Long.BYTES;
    }

    @Override
    public int[] test(Vector rows, Scratch scratch) {
        long[] hashes = Hashing.rows(List.of(rows), rows.size(), scratch);
        int[] passes = scratch.ints(rows.size());
        for (int row = 0; row < rows.size(); row++) {
            long missing = bitsOf(hashes[row]) & ~words[wordOf(hashes[row])];
            passes[row] = (int) ((~missing & (missing - 1)) >>> 63);
        }
        return passes;
    }

    @Override
    public void add(Vector keys) {
        long[] hashes = Hashing.rows(List.of(keys), keys.size(), Scratch.HEAP);
        for (int row = 0; row < keys.size(); row++) {
            words[wordOf(hashes[row])] |= bitsOf(hashes[row]);
        }
    }

    private int wordOf(long hash) {
        return (int) (hash >>> Integer.SIZE) & (words.length - 1);
    }

    /** A shift uses only the low six bits of its distance. */
    private static long bitsOf(long hash) {
        return (1L << hash) | (1L << (hash >>> 6)) | (1L << (hash >>> 12)) | (1L << (hash >>> 18));
    }
}
