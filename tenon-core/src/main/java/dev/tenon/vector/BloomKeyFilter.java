package dev.tenon.vector;

import java.util.List;

/** A Bloom filter whose bits for one key all lie in one word, so that a test is one load (Lang et al., VLDB 2019). */
public final class BloomKeyFilter implements KeyFilter {
    /** Rounded up to a power of two, this passes about 1% of other values or fewer. */
    private static final int BITS_PER_KEY = 12;

    private static final int KEYS_PER_STEP = 2048;

    private final long[] words;

    public BloomKeyFilter(Vector keys) {
        words = new long[Capacity.checked(bytesFor(keys.size()) / Long.BYTES)];
        Scratch scratch = new Scratch();
        for (int first = 0; first < keys.size(); first += KEYS_PER_STEP) {
            scratch.reset();
            int count = Math.min(KEYS_PER_STEP, keys.size() - first);
            add(
                    Hashing.rows(
                            List.of(keys.gather(Rows.range(first, count, scratch), count, scratch)), count, scratch),
                    count);
        }
    }

    public static long bytesFor(int keys) {
        return Long.highestOneBit(2 * ((long) keys * BITS_PER_KEY / Long.SIZE) + 1) * Long.BYTES;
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

    private void add(long[] hashes, int count) {
        for (int row = 0; row < count; row++) {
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
