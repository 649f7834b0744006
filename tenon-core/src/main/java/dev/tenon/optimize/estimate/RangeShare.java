package dev.tenon.optimize.estimate;

import static dev.tenon.expression.Expressions.columnsOf;

import dev.tenon.catalog.source.TableSource;
import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.ConstantFolder;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.function.cast.Casts;
import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import dev.tenon.type.ValueRange;
import dev.tenon.type.Values;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** Estimates the selectivity of a range whose bounds may depend on another row. */
public final class RangeShare {
    /** The default selectivity of one bound. */
    private static final double UNKNOWN = 0.25;

    private static final double MIDDLE = 0.5;

    private RangeShare() {}

    /** Each bound is evaluated at the midpoints of its columns' ranges. One of the two may be missing. */
    public static double of(
            TableSource table, int field, @Nullable Expression low, @Nullable Expression high, Estimate outer) {
        Type type = table.fields().get(field).type();
        ValueRange values = table.range(field);
        double min = ColumnEstimate.position(type, values.min());
        double max = ColumnEstimate.position(type, values.max());
        double from = low == null ? min : Math.max(min, valueAt(MIDDLE, low, outer));
        double to = high == null ? max : Math.min(max, valueAt(MIDDLE, high, outer));
        double step = type.storage() == Storage.LONG ? 1 : 0;
        double share = (to - from + step) / (max - min + step);
        return Double.isFinite(share) ? Math.max(0, share) : (low == null ? 1 : UNKNOWN) * (high == null ? 1 : UNKNOWN);
    }

    /**
     * The selectivity of a band, as in {@code t BETWEEN x - 2 AND x + 2}: its width over the range of {@code t}. Empty unless
     * the two inequalities bound one value from both sides by the same columns, and the ranges are known.
     */
    static OptionalDouble ofBand(Comparison one, Comparison other, Estimate rows) {
        for (Comparison low : List.of(one, one.mirrored())) {
            for (Comparison high : List.of(other, other.mirrored())) {
                if (low.left().equals(high.left())
                        && low.operator().isUpperBound() != high.operator().isUpperBound()
                        && columnsOf(low.right()).equals(columnsOf(high.right()))) {
                    double step = low.left().type().storage() == Storage.LONG ? 1 : 0;
                    double width = Math.abs(valueAt(MIDDLE, high.right(), rows) - valueAt(MIDDLE, low.right(), rows));
                    double span = Math.abs(valueAt(1, low.left(), rows) - valueAt(0, low.left(), rows));
                    // An outlier widens the range without limit, but a row's own value has as many rows as any other.
                    double share = Math.max(
                            (width + step) / (span + step),
                            1 / rows.of(low.left()).distinct());
                    return Double.isFinite(share) ? OptionalDouble.of(Math.min(1, share)) : OptionalDouble.empty();
                }
            }
        }
        return OptionalDouble.empty();
    }

    /** The value when each column is at this fraction of its range, or NaN. */
    private static double valueAt(double fraction, Expression bound, Estimate rows) {
        Map<Column, Expression> values = new HashMap<>();
        for (Column column : columnsOf(bound)) {
            Type type = column.type();
            double position = (1 - fraction) * rows.of(column).min()
                    + fraction * rows.of(column).max();
            if (!Double.isFinite(position) || (type.storage() != Storage.LONG && !type.equals(Type.DOUBLE))) {
                return Double.NaN;
            }
            values.put(
                    column,
                    new Literal(type, type.equals(Type.DOUBLE) ? position : Values.fromLong(type, (long) position)));
        }
        return ConstantFolder.fold(Expressions.substitute(bound, values), Casts.UTC_ENVIRONMENT)
                        instanceof Literal value
                ? ColumnEstimate.position(value.type(), value.value())
                : Double.NaN;
    }
}
