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

    private Capacity() {}

    /**
     * The heap that an array of so many bytes occupies. No array spans two regions, and from half a region up it gets
     * whole regions to itself. G1 never moves those, so many of them leave no contiguous room for a large array.
     */
    public static long heapBytes(long bytes) {
        if (bytes < REGION_BYTES / SMALL_ARRAYS_PER_REGION) {
            return bytes;
        }
        return bytes < REGION_BYTES / 2
                ? REGION_BYTES / (REGION_BYTES / bytes)
                : (bytes / REGION_BYTES + 1) * REGION_BYTES;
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
