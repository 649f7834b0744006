package dev.tenon.vector;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Loops over NULL flags, where a missing array means that no row is NULL. */
public final class Nulls {
    private Nulls() {}

    /** Flags the rows that either flags. The result may be one of the two. */
    public static boolean @Nullable [] either(
            boolean @Nullable [] left, boolean @Nullable [] right, int count, Scratch scratch) {
        if (left == null || right == null) {
            return left == null ? right : left;
        }
        boolean[] nulls = scratch.booleans(count);
        for (int row = 0; row < count; row++) {
            nulls[row] = left[row] || right[row];
        }
        return nulls;
    }

    /** Flags the rows that are NULL in any column. */
    public static boolean @Nullable [] inAny(Batch batch, Scratch scratch) {
        boolean[] nulls = null;
        for (Vector column : batch.columns()) {
            nulls = either(nulls, column.nulls(), batch.size(), scratch);
        }
        return nulls;
    }

    /** The flags of the given rows, dropped when none is set so that later kernels take their fast path. */
    public static boolean @Nullable [] gather(boolean @Nullable [] nulls, int[] rows, int count, Scratch scratch) {
        if (nulls == null) {
            return null;
        }
        boolean[] gathered = scratch.booleans(count);
        boolean any = false;
        for (int i = 0; i < count; i++) {
            boolean isNull = nulls[rows[i]];
            gathered[i] = isNull;
            any |= isNull;
        }
        return any ? gathered : null;
    }

    /** How many of the first {@code rows} rows are NULL. */
    public static int count(boolean @Nullable [] nulls, int rows) {
        int count = 0;
        for (int row = 0; nulls != null && row < rows; row++) {
            count += nulls[row] ? 1 : 0;
        }
        return count;
    }

    /** Overwrites the value of each NULL row, without a branch to mispredict. */
    public static void replace(long[] values, boolean @Nullable [] nulls, int count, long replacement) {
        if (nulls == null) {
            return;
        }
        for (int row = 0; row < count; row++) {
            long isNull = -(nulls[row] ? 1 : 0);
            values[row] ^= (values[row] ^ replacement) & isNull;
        }
    }

    static boolean @Nullable [] copy(boolean @Nullable [] nulls, int count) {
        return nulls == null ? null : Arrays.copyOf(nulls, count);
    }

    static long bytes(boolean @Nullable [] nulls) {
        return nulls == null ? 0 : nulls.length;
    }
}
