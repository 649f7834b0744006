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

    @Override
    public String kind() {
        return "Bloom";
    }

    /** It can answer for one value, such as that of a partition. */
    @Override
    public boolean mayHaveKeyWithin(Vector bounds) {
        return bounds.nulls() != null || Keys.compare(bounds, 0, bounds, 1) != 0 || test(bounds, Scratch.HEAP)[0] == 1;
    }

    private int wordOf(long hash) {
        return (int) (hash >>> Integer.SIZE) & (words.length - 1);
    }

    /** A shift uses only the low six bits of its distance. */
    private static long bitsOf(long hash) {
        return (1L << hash) | (1L << (hash >>> 6)) | (1L << (hash >>> 12)) | (1L << (hash >>> 18));
    }
}
