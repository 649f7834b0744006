package dev.tenon.optimize.unnest;

import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Expression;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.expression.VolatileFunction;
import dev.tenon.optimize.tree.NodeMapper;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalDependentJoin;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import java.util.List;

/**
 * Makes the volatile calls in a correlated subquery depend on the outer row. {@link Unnesting} runs a subquery once for
 * each distinct value of the outer columns that it reads, so without this, outer rows with equal values would share draws.
 *
 * <pre>
 * DependentJoin                            DependentJoin
 *   Scan r                                   Project[row = random()] Scan r
 *   Filter[c = a AND random() &lt; 0.5]   =>    Filter[c = a AND random(row) &lt; 0.5]
 *     Scan s                                   Scan s
 * </pre>
 *
 * A call ignores the added argument. Outer rows are identified by a random number and not by {@code row_number()},
 * which would materialize them and block filter pushdown. Two rows that get the same number share their other draws,
 * which is no likelier than that those agree by chance.
 */
public record CorrelateVolatileCalls(ColumnFactory columns) {
    public LogicalPlan apply(LogicalPlan plan) {
        return Plans.rewrite(
                plan,
                node -> node instanceof LogicalDependentJoin join
                                && !join.correlated().isEmpty()
                                && hasOwnCalls(join.right())
                        ? correlate(join)
                        : node);
    }

    private LogicalPlan correlate(LogicalDependentJoin join) {
        Expression draw = VolatileFunction.identify(TypedExpressions.call("random", List.of()), columns);
        Column row = columns.create("outer row", draw.type());
        return join.withInputs(
                List.of(Nodes.extend(join.left(), List.of(new Assignment(row, draw))), reading(join.right(), row)));
    }

    /** A subquery within the subquery is either uncorrelated, and runs once, or depends on the rows of its left side already. */
    private static boolean hasOwnCalls(LogicalPlan plan) {
        List<LogicalPlan> inputs = plan instanceof LogicalDependentJoin join ? List.of(join.left()) : plan.inputs();
        return !LogicalPlans.isDeterministic(plan) || inputs.stream().anyMatch(CorrelateVolatileCalls::hasOwnCalls);
    }

    private static LogicalPlan reading(LogicalPlan plan, Column row) {
        LogicalPlan node = plan instanceof LogicalDependentJoin join
                ? join.withInputs(List.of(reading(join.left(), row), join.right()))
                : Plans.mapInputs(plan, input -> reading(input, row));
        return NodeMapper.mapExpressions(
                node,
                value -> VolatileFunction.rewriteCalls(
                        value, call -> call.withChildren(Lists.concat(call.arguments(), List.of(row)))));
    }
}
