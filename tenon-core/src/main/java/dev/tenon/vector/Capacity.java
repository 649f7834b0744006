package dev.tenon.vector;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;

/** The lengths of arrays that grow with the data. */
public final class Capacity {
    /** JVMs refuse arrays within a few elements of 2^31. */
    public static final int MAX = Integer.MAX_VALUE - 16;

    private Capacity() {}

    public static int checked(long needed) {
        if (needed > MAX) {
            throw new TenonException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "One operator cannot hold more than 2^31 rows, or 2 GB of one column's text");
        }
        return (int) needed;
    }

    /** A length of at least {@code needed} that doubles the current one, so that growing costs linear time in all. */
    public static int grown(int current, long needed) {
        return Math.max(checked(needed), (int) Math.min(MAX, 2L * current));
    }
}
