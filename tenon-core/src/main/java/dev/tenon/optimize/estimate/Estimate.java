package dev.tenon.optimize.estimate;

import static dev.tenon.expression.Expressions.columnsOf;

import dev.tenon.expression.Cast;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.type.Type;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The estimated row count and column distributions of a plan. Columns are estimated lazily, so a table is sampled only
 * for the columns on which a decision depends.
 */
public final class Estimate {
    /** Keeps the product of many large tables, and the costs made from it, finite. */
    private static final double MAX_ROWS = 1e100;

    private final double rows;
    private final Function<Column, Optional<ColumnEstimate>> source;
    private final Map<Column, Optional<ColumnEstimate>> columns = new HashMap<>();
    private final EstimateAdjustments.@Nullable Provenance provenance;

    /** No estimate is below one row: a wrong zero would make everything above it look free. */
    Estimate(double rows, Function<Column, Optional<ColumnEstimate>> source) {
        this(rows, source, null);
    }

    private Estimate(
            double rows,
            Function<Column, Optional<ColumnEstimate>> source,
            EstimateAdjustments.@Nullable Provenance provenance) {
        this.provenance = provenance;
        this.rows = Math.max(1, Math.min(MAX_ROWS, rows));
        this.source = source;
    }

    public double rows() {
        return rows;
    }

    /** The distribution of an expression over the plan's columns. */
    public ColumnEstimate of(Expression expression) {
        if (expression instanceof Column column) {
            return find(column).orElseGet(() -> ColumnEstimate.of(rows));
        } else if (expression instanceof Cast cast
                && cast.type().isInteger()
                && cast.input().type().isInteger()) {
            return of(cast.input());
        } else if (expression.type().equals(Type.BOOLEAN)) {
            return ColumnEstimate.of(2);
        } else if (!Expressions.isDeterministic(expression)) {
            return ColumnEstimate.of(rows);
        }
        Set<Column> read = columnsOf(expression);
        if (read.size() == 1) {
            Column argument = read.iterator().next();
            return of(argument).through(expression, argument);
        }
        return ColumnEstimate.of(combinations(read));
    }

    /** The number of distinct combinations of these expressions, assuming independence. */
    public double combinations(Collection<? extends Expression> expressions) {
        double product = 1;
        for (Expression expression : expressions) {
            product *= of(expression).distinct();
            if (product >= rows) {
                return rows;
            }
        }
        return product;
    }

    /** The estimate for a random subset of {@code count} rows. */
    public Estimate resized(double count) {
        return derive(count, column -> find(column).map(values -> values.afterRandomFilter(rows, count / rows)));
    }

    /** The same distinct values, with the row count multiplied. */
    public Estimate scaled(double factor) {
        return factor == 1 ? this : derive(rows * factor, this::find);
    }

    /** The estimate of a node whose one input has this estimate. */
    Estimate derive(double count, Function<Column, Optional<ColumnEstimate>> ofColumn) {
        return new Estimate(count, ofColumn, provenance);
    }

    Estimate from(EstimateAdjustments.@Nullable Provenance other) {
        return other == null ? this : new Estimate(rows, this::find, other);
    }

    EstimateAdjustments.@Nullable Provenance provenance() {
        return provenance;
    }

    /** The column's estimate; empty if the plan does not produce it or nothing is known of it. */
    Optional<ColumnEstimate> find(Column column) {
        Optional<ColumnEstimate> known = columns.get(column);
        if (known == null) {
            known = source.apply(column).map(values -> values.distinct() > rows ? values.withDistinct(rows) : values);
            columns.put(column, known);
        }
        return known;
    }
}
