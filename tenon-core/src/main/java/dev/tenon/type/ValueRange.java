package dev.tenon.type;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Min/max and NULL statistics of a column in part of a table, exact enough to prune by. A bound is inclusive, need not
 * occur in the data, and is null when unknown. Bounds follow {@link Values#compare}, so a column that may hold NaN has
 * no upper bound.
 */
public record ValueRange(@Nullable Object min, @Nullable Object max, boolean mayHaveNulls, boolean mayHaveValues)
        implements Serializable {
    public static final ValueRange UNKNOWN = new ValueRange(null, null, true, true);
    public static final ValueRange ONLY_NULLS = new ValueRange(null, null, true, false);

    /** Whether all rows have the same value, as in a column of a partition key: {@link #min}, or else NULL. */
    public boolean isConstant() {
        return !mayHaveValues || (!mayHaveNulls && min != null && min.equals(max));
    }

    /** The smallest range that covers both. */
    public ValueRange union(Type type, ValueRange other) {
        boolean nulls = mayHaveNulls || other.mayHaveNulls;
        if (!mayHaveValues || !other.mayHaveValues) {
            ValueRange filled = mayHaveValues ? this : other;
            return new ValueRange(filled.min, filled.max, nulls, filled.mayHaveValues);
        }
        return new ValueRange(outermost(type, min, other.min, -1), outermost(type, max, other.max, 1), nulls, true);
    }

    private static @Nullable Object outermost(Type type, @Nullable Object one, @Nullable Object other, int direction) {
        if (one == null || other == null) {
            return null;
        }
        return Integer.signum(Values.compare(type, one, other)) == direction ? one : other;
    }
}
