package dev.tenon.optimize.estimate;

import dev.tenon.catalog.source.TableSource;
import dev.tenon.expression.Column;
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
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Estimates the selectivity of a range on one field, whose bounds may depend on an outer row. */
public final class RangeShare {
    /** The default selectivity of one bound. */
    private static final double UNKNOWN = 0.25;

    private RangeShare() {}

    /** Each bound is evaluated at the midpoints of its columns' ranges. One of the two may be missing. */
    public static double of(
            TableSource table, int field, @Nullable Expression low, @Nullable Expression high, Estimate outer) {
        Type type = table.fields().get(field).type();
        ValueRange values = table.range(field);
        double min = ColumnEstimate.position(type, values.min());
        double max = ColumnEstimate.position(type, values.max());
        double from = low == null ? min : Math.max(min, middle(low, outer));
        double to = high == null ? max : Math.min(max, middle(high, outer));
        double step = type.storage() == Storage.LONG ? 1 : 0;
        double share = (to - from + step) / (max - min + step);
        return Double.isFinite(share) ? Math.max(0, share) : (low == null ? 1 : UNKNOWN) * (high == null ? 1 : UNKNOWN);
    }

    /** The value when each column is in the middle of its range, or NaN. */
    private static double middle(Expression bound, Estimate outer) {
        Map<Column, Expression> middles = new HashMap<>();
        for (Column column : Expressions.columnsOf(bound)) {
            double middle = (outer.of(column).min() + outer.of(column).max()) / 2;
            if (!Double.isFinite(middle) || column.type().storage() != Storage.LONG) {
                return Double.NaN;
            }
            middles.put(column, new Literal(column.type(), Values.fromLong(column.type(), (long) middle)));
        }
        return ConstantFolder.fold(Expressions.substitute(bound, middles), Casts.UTC_ENVIRONMENT)
                        instanceof Literal value
                ? ColumnEstimate.position(value.type(), value.value())
                : Double.NaN;
    }
}
