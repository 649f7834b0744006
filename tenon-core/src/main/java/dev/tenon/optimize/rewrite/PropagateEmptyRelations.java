package dev.tenon.optimize.rewrite;

import static dev.tenon.expression.Expressions.conjuncts;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.optimize.tree.PlanProperties;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalAsOfJoin;
import dev.tenon.plan.logical.LogicalDistribute;
import dev.tenon.plan.logical.LogicalExpand;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalLimit;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalSetOperation;
import dev.tenon.plan.logical.LogicalSort;
import dev.tenon.plan.logical.LogicalUnnest;
import dev.tenon.plan.logical.LogicalWindow;
import dev.tenon.plan.logical.LogicalWith;
import java.util.List;

/**
 * Removes the parts of a plan that can return no rows.
 *
 * <pre>
 * Filter[FALSE] A          =>  Empty
 * A JOIN Empty             =>  Empty
 * A LEFT JOIN Empty        =>  A, padded with NULLs
 * A UNION ALL Empty        =>  A
 * </pre>
 *
 * An aggregate without keys stays: it has a row whatever its input.
 */
public final class PropagateEmptyRelations {
    private PropagateEmptyRelations() {}

    public static LogicalPlan apply(LogicalPlan plan) {
        return Plans.rewrite(plan, PropagateEmptyRelations::simplify);
    }

    private static LogicalPlan simplify(LogicalPlan node) {
        if (node instanceof LogicalJoin join) {
            return simplifyJoin(join);
        } else if (node instanceof LogicalSetOperation union) {
            return simplifyUnion(union);
        } else if (node instanceof LogicalWith with) {
            return PlanProperties.isEmpty(with.body()) ? with.body() : with;
        }
        return returnsNoRows(node) ? Nodes.empty(node.columns()) : node;
    }

    private static boolean returnsNoRows(LogicalPlan node) {
        if (node instanceof LogicalAsOfJoin join) {
            return PlanProperties.isEmpty(join.left())
                    || (!join.kind().padsRight() && PlanProperties.isEmpty(join.right()));
        } else if ((node instanceof LogicalFilter filter && isNeverTrue(filter.condition()))
                || (node instanceof LogicalLimit limit && limit.count() == 0)) {
            return true;
        }
        boolean needsInputRows = node instanceof LogicalFilter
                || node instanceof LogicalProject
                || node instanceof LogicalExpand
                || node instanceof LogicalUnnest
                || node instanceof LogicalWindow
                || node instanceof LogicalSort
                || node instanceof LogicalDistribute
                || node instanceof LogicalLimit
                || (node instanceof LogicalAggregate aggregate
                        && !aggregate.keys().isEmpty());
        return needsInputRows && PlanProperties.isEmpty(node.inputs().get(0));
    }

    private static LogicalPlan simplifyJoin(LogicalJoin join) {
        if (!PlanProperties.isEmpty(join.left())
                && !PlanProperties.isEmpty(join.right())
                && !isNeverTrue(join.condition())) {
            return join;
        }
        boolean leftRemains = join.kind().keepsUnmatchedLeft() && !PlanProperties.isEmpty(join.left());
        boolean rightRemains = join.kind().keepsUnmatchedRight() && !PlanProperties.isEmpty(join.right());
        if (leftRemains == rightRemains) {
            return leftRemains ? join : Nodes.empty(join.columns());
        }
        LogicalPlan side = leftRemains ? join.left() : join.right();
        List<Column> present = side.columns();
        List<Column> absent = Lists.filter(join.columns(), column -> !present.contains(column));
        return Nodes.extend(
                side,
                Lists.map(
                        absent,
                        column -> new Assignment(
                                column, join.kind() == JoinKind.MARK ? Literal.FALSE : Literal.nullOf(column.type()))));
    }

    private static LogicalPlan simplifyUnion(LogicalSetOperation union) {
        List<LogicalPlan> inputs = Lists.filter(union.inputs(), input -> !PlanProperties.isEmpty(input));
        return switch (inputs.size()) {
            case 0 -> Nodes.empty(union.columns());
            case 1 ->
                new LogicalProject(
                        inputs.get(0),
                        Nodes.assign(union.columns(), inputs.get(0).columns()));
            default -> Nodes.unionAll(inputs, union.columns());
        };
    }

    private static boolean isNeverTrue(Expression condition) {
        return conjuncts(condition).stream().anyMatch(conjunct -> conjunct instanceof Literal);
    }
}
