package dev.tenon.execute.window;

import dev.tenon.memory.Reservation;

/**
 * A bitmap over row positions with rank ({@link #countBefore}) and select ({@link #positionOf}). Read-only, and shared
 * by threads.
 */
final class RankSelectBitmap {
    private final long[] words;

    /** The number of set bits before each word, and then their total. */
    private final int[] counts;

    RankSelectBitmap(long[] words, Reservation memory) {
        memory.grow((long) (Long.BYTES + Integer.BYTES) * words.length);
        this.words = words;
        this.counts = new int[words.length + 1];
        for (int word = 0; word < words.length; word++) {
            counts[word + 1] = counts[word] + Long.bitCount(words[word]);
        }
    }

    int countBefore(int position) {
        int word = position / Long.SIZE;
        return counts[word] + Long.bitCount(words[word] & ((1L << position) - 1));
    }

    /** The position of the set bit that has {@code number} set bits before it. */
    int positionOf(int number) {
        int low = 0;
        int high = words.length - 1;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (counts[middle + 1] > number) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        long word = words[low];
        for (int skipped = counts[low]; skipped < number; skipped++) {
            word &= word - 1;
        }
        return low * Long.SIZE + Long.numberOfTrailingZeros(word);
    }
}
