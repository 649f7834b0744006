package dev.tenon.vector;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;

/** Sizing of arrays that grow with the data: their maximum length, their growth, and their cost on the heap. */
public final class Capacity {
    /** JVMs refuse arrays within a few elements of 2^31. */
    public static final int MAX = Integer.MAX_VALUE - 16;

    /** The size of a G1 region: a 2,048th of the heap, as a power of two from 1 MB to 32 MB. */
    public static final long REGION_BYTES = Math.min(
            32L << 20,
            Long.highestOneBit(Math.max(1L << 20, Runtime.getRuntime().maxMemory() >> 11)));

    /** With so many arrays in a region, the unused end of it is negligible. */
    private static final int SMALL_ARRAYS_PER_REGION = 16;

    /** The most that one holder keeps resident in values that G1 cannot move. More would fragment the heap. */
    public static final long MAX_UNMOVABLE_BYTES = Runtime.getRuntime().maxMemory() / 32;

    private Capacity() {}

    /** Whether an array of this size is humongous: G1 gives it whole regions, and never moves it. */
    public static boolean isUnmovable(long bytes) {
        return bytes >= REGION_BYTES / 2;
    }

    /** The heap that an array of this size occupies. An array that can move does not span two regions. */
    public static long heapBytes(long bytes) {
        if (bytes < REGION_BYTES / SMALL_ARRAYS_PER_REGION) {
            return bytes;
        }
        return isUnmovable(bytes) ? (bytes / REGION_BYTES + 1) * REGION_BYTES : REGION_BYTES / (REGION_BYTES / bytes);
    }

    public static int checked(long needed) {
        if (needed > MAX) {
            throw new TenonException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "One operator cannot hold more than 2^31 rows, or 2 GB of one column's text");
        }
        return (int) needed;
    }

    /**
     * The length to grow an array to: at least {@code needed}, and at least double, so that appends are amortized O(1).
     */
    public static int grown(int current, long needed) {
        return Math.max(checked(needed), (int) Math.min(MAX, 2L * current));
    }
}
