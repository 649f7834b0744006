package dev.tenon.plan;

import dev.tenon.expression.Expression;
import dev.tenon.expression.ExpressionPrinter;
import dev.tenon.expression.Literal;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.function.FrameClause;
import dev.tenon.type.Type;
import java.io.Serializable;
import java.util.List;

/** A window frame: the rows of its partition that a window function reads for each row. */
public record WindowFrame(FrameClause.Unit unit, Bound start, Bound end, FrameClause.Exclusion exclusion)
        implements Serializable {
    public static final WindowFrame THROUGH_ROW = fromStart(FrameClause.Unit.ROWS, FrameClause.BoundType.CURRENT_ROW);

    /** The default frame, which ends at the current row's last peer. */
    public static final WindowFrame THROUGH_PEERS =
            fromStart(FrameClause.Unit.RANGE, FrameClause.BoundType.CURRENT_ROW);

    public static final WindowFrame WHOLE_PARTITION =
            fromStart(FrameClause.Unit.RANGE, FrameClause.BoundType.UNBOUNDED_FOLLOWING);

    /** The offset is not negative, and is a BIGINT unless the unit is RANGE. An edge without one has NULL. */
    public record Bound(FrameClause.BoundType edge, Literal offset) implements Serializable {
        public Bound(FrameClause.BoundType edge) {
            this(edge, Literal.nullOf(Type.BIGINT));
        }

        /** For RANGE with an offset: the sort key and this bound's value of it, cast to one type. */
        public List<Expression> keyAndLimit(Expression sortKey, boolean descending) {
            Expression key = widened(sortKey);
            Expression limit = TypedExpressions.call(
                    (edge == FrameClause.BoundType.PRECEDING) == descending ? "+" : "-", List.of(key, offset));
            Type type = TypedExpressions.comparisonType(key.type(), limit.type());
            return List.of(TypedExpressions.cast(key, type, false), TypedExpressions.cast(limit, type, false));
        }

        /**
         * Widens the key, because a bound may be outside its type's range, and a time of day would wrap around at
         * midnight.
         */
        private static Expression widened(Expression key) {
            Type type = key.type();
            if (type.isTime()) {
                Expression anyDay = TypedExpressions.cast(new Literal(Type.VARCHAR, "2000-01-01"), Type.DATE, false);
                return TypedExpressions.call("+", List.of(anyDay, key));
            }
            return type.isInteger() || type.isDecimal()
                    ? TypedExpressions.cast(
                            key,
                            type.isInteger() ? Type.HUGEINT : Type.decimal(Type.MAX_PRECISION, type.scale()),
                            false)
                    : key;
        }

        @Override
        public String toString() {
            return FrameClause.formatBound(edge, ExpressionPrinter.print(offset));
        }
    }

    private static WindowFrame fromStart(FrameClause.Unit unit, FrameClause.BoundType end) {
        return new WindowFrame(
                unit,
                new Bound(FrameClause.BoundType.UNBOUNDED_PRECEDING),
                new Bound(end),
                FrameClause.Exclusion.NO_OTHERS);
    }

    /** Whether every row's frame is a prefix of its partition. */
    public boolean isPrefix() {
        return start.edge() == FrameClause.BoundType.UNBOUNDED_PRECEDING
                && exclusion == FrameClause.Exclusion.NO_OTHERS;
    }

    @Override
    public String toString() {
        return FrameClause.format(unit, start.toString(), end.toString(), exclusion);
    }
}
