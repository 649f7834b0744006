package dev.tenon.optimize.estimate;

import dev.tenon.catalog.statistics.ColumnStatistics;
import dev.tenon.catalog.statistics.ValueCounts;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.plan.Lists;
import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import dev.tenon.type.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The estimated distribution of one column.
 *
 * @param distinct the number of distinct non-NULL values
 * @param domain the number of values that those are drawn from. A filter on another column lowers {@code distinct} but
 *     not this, which is why two filtered tables share only some of their keys.
 * @param min the least value as a number, or NaN when unknown; likewise {@code max}
 * @param origins the scans that produce this column, or one that a join made equal to it
 * @param frequent the most common values, where they are known
 * @param samples the sampled values that this column is, or is equal to
 */
public record ColumnEstimate(
        double distinct,
        double domain,
        double nullShare,
        double min,
        double max,
        List<Origin> origins,
        List<ColumnStatistics.Frequent> frequent,
        List<SampledValue> samples) {
    ColumnEstimate(double distinct, double domain, double nullShare, double min, double max, List<Origin> origins) {
        this(distinct, domain, nullShare, min, max, origins, List.of(), List.of());
    }

    /** One scan of a table. Its row count bounds the distinct combinations of its columns. */
    public record Origin(int id, double rows) {}

    /** A column of which nothing is known but its number of values. */
    static ColumnEstimate of(double distinct) {
        return new ColumnEstimate(Math.max(1, distinct), Math.max(1, distinct), 0, Double.NaN, Double.NaN, List.of());
    }

    /** A value as a number for range estimates, or NaN if its type has no numeric order. */
    static double position(Type type, @Nullable Object value) {
        if (value == null) {
            return Double.NaN;
        } else if (type.storage() == Storage.LONG) {
            return (double) Values.toLong(type, value);
        } else if (type.isTimestamp()) {
            return Values.unscaled(type, value).doubleValue();
        }
        return value instanceof Number number ? number.doubleValue() : Double.NaN;
    }

    /**
     * The estimate after a random {@code share} of the {@code rows} is kept. A value disappears only when all its rows
     * do.
     */
    public ColumnEstimate afterRandomFilter(double rows, double share) {
        if (share >= 1) {
            return this;
        }
        double rowsPerValue = Math.max(1, rows * (1 - nullShare) / distinct);
        return withDistinct(distinct * -Math.expm1(rowsPerValue * Math.log1p(-share)));
    }

    ColumnEstimate withDistinct(double count) {
        return new ColumnEstimate(Math.max(1, count), domain, nullShare, min, max, origins, frequent, samples);
    }

    ColumnEstimate withNullShare(double share) {
        return new ColumnEstimate(distinct, domain, share, min, max, origins, frequent, samples);
    }

    /** The estimate with narrower bounds. */
    ColumnEstimate withRange(double low, double high) {
        return new ColumnEstimate(distinct, domain, nullShare, low, high, origins, List.of(), samples);
    }

    /** The estimate of a grouping key, for which no value is more frequent than another. */
    ColumnEstimate grouped() {
        return new ColumnEstimate(distinct, domain, nullShare, min, max, origins);
    }

    /** The estimate of a function of this column. The sample tells whether it merges values, as {@code year} does. */
    ColumnEstimate through(Expression function, Column argument) {
        List<SampledValue> results =
                samples.isEmpty() ? samples : List.of(samples.get(0).through(function, argument));
        double most =
                results.isEmpty() ? Double.POSITIVE_INFINITY : results.get(0).mergedDistinct();
        return new ColumnEstimate(
                Math.min(distinct, most),
                Math.min(domain, most),
                nullShare,
                Double.NaN,
                Double.NaN,
                origins,
                List.of(),
                results);
    }

    /** See {@link ValueCounts#skewIn}; 1 if unknown. Unlike {@link #frequent}, it also tells of many mildly frequent values. */
    public double skew() {
        return samples.stream().mapToDouble(SampledValue::skew).max().orElse(1);
    }

    /**
     * The size of the domain that both columns draw from, so that a pair of rows matches with a probability of one in
     * that. It is the larger domain, unless the ranges show that only part of it is in use. Ranges never enlarge it, as
     * one outlier can widen a range without limit.
     */
    double sharedDomain(ColumnEstimate other) {
        double larger = Math.max(domain, other.domain);
        double overlap = Math.min(max, other.max) - Math.max(min, other.min) + 1;
        double byRanges =
                Math.max(Math.min(domain, span()) * other.span(), Math.min(other.domain, other.span()) * span())
                        / overlap;
        return overlap > 0 && byRanges < larger ? Math.max(byRanges, Math.max(distinct, other.distinct)) : larger;
    }

    private double span() {
        return max - min + 1;
    }

    /**
     * The selectivity of an equi-join on the two columns, given {@code evenly}, its selectivity without skew. A value
     * that is frequent on one side changes little, but one that is frequent on both can make most of the result.
     */
    double matchShare(ColumnEstimate other, double evenly) {
        double hot = 0;
        double rest = 1;
        double otherRest = 1;
        for (ColumnStatistics.Frequent mine : frequent) {
            for (ColumnStatistics.Frequent theirs : other.frequent) {
                if (mine.value().equals(theirs.value())) {
                    hot += mine.share() * theirs.share();
                    rest -= mine.share();
                    otherRest -= theirs.share();
                }
            }
        }
        return Math.max(evenly, hot + rest * otherRest * evenly);
    }

    /**
     * The fraction of the other column's distinct values that this one has too. The smaller domain is assumed to be
     * contained in the larger.
     */
    public double covers(ColumnEstimate other) {
        return Math.min(1, distinct / sharedDomain(other));
    }

    /** The values that both columns have. */
    ColumnEstimate intersect(ColumnEstimate other) {
        return new ColumnEstimate(
                Math.max(1, distinct * other.covers(this)),
                Math.min(domain, other.domain),
                0,
                min,
                max,
                Lists.union(origins, other.origins),
                List.of(),
                Lists.concat(samples, other.samples));
    }
}
