package dev.tenon.catalog.statistics;

import java.io.Serializable;
import java.util.List;

/**
 * How the values of a column are spread.
 *
 * @param distinct how many values occur, NULL aside
 * @param frequent the commonest values, each with its share of all rows, the greatest first
 * @param exact whether all rows were counted
 * @param unique whether it is certain that no two rows agree, not even in being NULL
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
