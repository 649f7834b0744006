package dev.tenon.bind.query;

import dev.tenon.bind.scope.BindErrors;
import dev.tenon.bind.scope.BoundTable;
import dev.tenon.bind.scope.Projection;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.expression.VolatileFunction;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalLimit;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalSort;
import dev.tenon.plan.logical.LogicalWindow;
import dev.tenon.sql.tree.FromItem;
import dev.tenon.type.Type;
import java.math.BigDecimal;
import java.util.List;

/** Binds TABLESAMPLE. Each row draws a number: a percentage keeps those below it, and a count of rows keeps the least. */
record SampleBinder(FromItem.Sampled sample, ColumnFactory factory) {
    private static final BigDecimal WHOLE = BigDecimal.valueOf(100);

    BoundTable bind(BoundTable table) {
        BigDecimal size = sample.size();
        if (sample.isPercentage()
                ? size.compareTo(WHOLE) > 0
                : size.stripTrailingZeros().scale() > 0) {
            throw BindErrors.invalid("A sample is at most 100 PERCENT, or a whole number of ROWS", sample.position());
        }
        LogicalPlan rows = table.plan();
        Expression draw;
        if (sample.seed() == null) {
            draw = VolatileFunction.identify(TypedExpressions.call("random", List.of()), factory);
        } else {
            Column number = factory.create("row_number", Type.BIGINT);
            rows = LogicalWindow.numbering(rows, List.of(), List.of(), number);
            Expression hash = TypedExpressions.call(
                    "hash",
                    List.of(TypedExpressions.call("hash", List.of(number, new Literal(Type.BIGINT, sample.seed())))));
            draw = TypedExpressions.call("/", List.of(hash, new Literal(Type.DOUBLE, Math.nextUp((double)
                    Long.MAX_VALUE))));
        }
        if (sample.isPercentage()) {
            Literal share = new Literal(Type.DOUBLE, size.doubleValue() / WHOLE.doubleValue());
            return new BoundTable(
                    new LogicalFilter(rows, new Comparison(Comparison.Operator.LESS, draw, share)), table.scope());
        }
        Projection drawn = Projection.extending(rows, factory);
        SortKey key = new SortKey(drawn.add(draw, "draw"), false, false);
        return new BoundTable(
                new LogicalLimit(
                        new LogicalSort(drawn.plan(), List.of(key)),
                        0,
                        size.min(BigDecimal.valueOf(LogicalLimit.ALL - 1)).longValue()),
                table.scope());
    }
}
