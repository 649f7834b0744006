package dev.tenon.optimize.unnest;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.logical.LogicalDependentJoin;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalUnnest;
import dev.tenon.plan.logical.LogicalValues;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Removes the dependent join of a lateral UNNEST, by putting the left side in the place of the one row that the UNNEST starts from. What
 * is above it on the right side must treat each row by itself, as filters, projections and most joins do.
 *
 * <pre>
 * DependentJoin                      Join[sku = item.sku]
 *   Scan orders                        Unnest[item in items]
 *   Join[sku = item.sku]       =&gt;        Scan orders
 *     Unnest[item in items]            Scan products
 *       one row
 *     Scan products
 * </pre>
 */
final class LateralUnnest {
    private final Set<Column> outer;

    private LateralUnnest(Set<Column> outer) {
        this.outer = outer;
    }

    static Optional<LogicalPlan> of(LogicalJoin join, Set<Column> outer) {
        LateralUnnest rule = new LateralUnnest(outer);
        if (LogicalPlans.nodes(join.right()).stream()
                .noneMatch(node -> node instanceof LogicalUnnest && rule.isCorrelated(node))) {
            return Optional.empty();
        } else if (join.kind() == JoinKind.INNER) {
            return rule.beneath(join.left(), join.right())
                    .map(rows -> Nodes.filter(rows, Expressions.conjuncts(join.condition())));
        }
        return join.kind() == JoinKind.LEFT && join.condition().equals(Literal.TRUE)
                ? outerUnnest(join.left(), join.right())
                : Optional.empty();
    }

    private static Optional<LogicalPlan> outerUnnest(LogicalPlan left, LogicalPlan right) {
        if (right instanceof LogicalProject project
                && project.assignments().stream()
                        .allMatch(assignment -> assignment.value() instanceof Column column
                                && project.input().columns().contains(column))) {
            return outerUnnest(left, project.input()).map(rows -> Nodes.keeping(project, rows, left.columns()));
        }
        return right instanceof LogicalUnnest unnest && isOneEmptyRow(unnest.input())
                ? Optional.of(new LogicalUnnest(left, unnest.lists(), unnest.elements(), unnest.ordinality(), true))
                : Optional.empty();
    }

    /** The rows of the plan for each left row, with the columns of both. */
    private Optional<LogicalPlan> beneath(LogicalPlan left, LogicalPlan plan) {
        if (isOneEmptyRow(plan)) {
            return Optional.of(left);
        } else if (!isCorrelated(plan)) {
            return Optional.of(new LogicalJoin(JoinKind.INNER, left, plan, Literal.TRUE));
        } else if (plan instanceof LogicalProject project) {
            return beneath(left, project.input()).map(rows -> Nodes.keeping(project, rows, left.columns()));
        } else if (plan instanceof LogicalUnnest || plan instanceof LogicalFilter) {
            return beneath(left, plan.inputs().get(0)).map(rows -> plan.withInputs(List.of(rows)));
        } else if (plan instanceof LogicalDependentJoin join) {
            return beneath(left, join.left()).map(rows -> join.withInputs(List.of(rows, join.right())));
        }
        return plan instanceof LogicalJoin join
                        && join.kind().outputsLeft()
                        && !join.kind().keepsUnmatchedRight()
                ? beneathJoin(left, join)
                : Optional.empty();
    }

    private Optional<LogicalPlan> beneathJoin(LogicalPlan left, LogicalJoin join) {
        if (!isCorrelated(join.right())) {
            return beneath(left, join.left()).map(rows -> join.withInputs(List.of(rows, join.right())));
        } else if (join.kind() == JoinKind.INNER && !isCorrelated(join.left())) {
            return beneath(left, join.right()).map(rows -> join.withInputs(List.of(join.left(), rows)));
        }
        return beneath(left, join.left()).map(rows -> Nodes.dependent(join).withInputs(List.of(rows, join.right())));
    }

    private boolean isCorrelated(LogicalPlan plan) {
        return !Collections.disjoint(LogicalPlans.freeColumns(plan), outer);
    }

    private static boolean isOneEmptyRow(LogicalPlan plan) {
        return plan instanceof LogicalValues values
                && values.columns().isEmpty()
                && values.rows().size() == 1;
    }
}
