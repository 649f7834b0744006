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

/** Guesses the share of a table's rows that lie between two bounds, which may differ from one outer row to the next. */
public final class RangeShare {
    /** What a bound is taken to leave when nothing is known of it. */
    private static final double UNKNOWN = 0.25;

    private RangeShare() {}

    /** The width of the range is the distance between the middles of its bounds. One of them may be missing. */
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
        return ConstantFolder.fold(Expressions.substitute(bound, middles), Casts.ANYWHERE) instanceof Literal value
                ? ColumnEstimate.position(value.type(), value.value())
                : Double.NaN;
    }
}
