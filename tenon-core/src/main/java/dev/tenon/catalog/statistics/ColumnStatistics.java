package dev.tenon.catalog.statistics;

import java.io.Serializable;
import java.util.List;

/**
 * The distribution of a column's values.
 *
 * @param distinct the number of distinct non-NULL values
 * @param frequent the most common values, each with its fraction of all rows, in descending order
 * @param exact whether all rows were counted
 * @param unique whether it is certain that no two rows are equal, where NULL equals NULL
 */
public record ColumnStatistics(
        double distinct, double nullShare, List<Frequent> frequent, boolean exact, boolean unique)
        implements Serializable {
    public static final int MAX_FREQUENT_VALUES = 16;

    /** A rarer value neither skews a join nor stands out in a sample. */
    private static final double MIN_FREQUENT_SHARE = 0.01;

    public record Frequent(Object value, double share) implements Serializable {}

    public static boolean isFrequent(long count, long rows) {
        return count > 1 && count >= MIN_FREQUENT_SHARE * rows;
    }
}
