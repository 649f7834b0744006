package dev.tenon.optimize.join.graph;

import static dev.tenon.plan.logical.LogicalPlans.isDeterministic;

import dev.tenon.expression.Column;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalProject;

/** Decides which nodes of a logical plan become part of a {@link JoinGraph}, and normalizes their joins. */
final class MovableJoins {
    private MovableJoins() {}

    /**
     * Whether the node can be reordered. A full join commutes with no other join. A single join can fail, so it must
     * not see more rows than it does as written.
     *
     * @param mayCompute whether a projection may be deferred until after all joins. It may not where a join would pad
     *     its values, nor below another deferred projection, where each level could double the expressions' size.
     */
    static boolean isMovable(LogicalPlan plan, boolean mayCompute) {
        if (plan instanceof LogicalProject project) {
            return onlyRenames(project)
                    ? isMovable(project.input(), mayCompute)
                    : mayCompute && isDeterministic(project) && isMovable(project.input(), false);
        } else if (plan instanceof LogicalFilter filter) {
            return isDeterministic(filter) && isMovable(filter.input(), mayCompute);
        }
        return plan instanceof LogicalJoin join
                && !join.fixedOrder()
                && join.kind() != JoinKind.FULL
                && join.kind() != JoinKind.SINGLE
                && isDeterministic(join);
    }

    static boolean onlyRenames(LogicalProject project) {
        return project.assignments().stream().allMatch(assignment -> assignment.value() instanceof Column);
    }

    /** The number of relations in the plan's graph. */
    static int size(LogicalPlan plan, boolean mayCompute) {
        if (!isMovable(plan, mayCompute)) {
            return 1;
        } else if (plan instanceof LogicalJoin written) {
            LogicalJoin join = leftFirst(written);
            return size(join.left(), mayCompute) + size(join.right(), mayCompute && join.kind() == JoinKind.INNER);
        }
        return size(
                plan.inputs().get(0),
                mayCompute && (!(plan instanceof LogicalProject project) || onlyRenames(project)));
    }

    /**
     * Mirrors a right join, and rewrites {@code a LEFT (b LEFT c)} as {@code (a LEFT b) LEFT c} where that is
     * equivalent. {@link ConflictDetection} lets the search undo the latter.
     */
    static LogicalJoin leftDeep(LogicalJoin written) {
        LogicalJoin join = leftFirst(written);
        if (join.kind() == JoinKind.LEFT && join.right() instanceof LogicalJoin nested && isMovable(nested, false)) {
            LogicalJoin lower = leftDeep(nested);
            if (lower.kind() == JoinKind.LEFT
                    && Conditions.rejectsNulls(lower.condition(), lower.left().columns())
                    && !Conditions.readsAny(join.condition(), lower.right().columns())
                    && Conditions.isHarmless(lower.condition())) {
                return new LogicalJoin(
                        JoinKind.LEFT,
                        new LogicalJoin(JoinKind.LEFT, join.left(), lower.left(), join.condition()),
                        lower.right(),
                        lower.condition());
            }
        }
        return join;
    }

    private static LogicalJoin leftFirst(LogicalJoin join) {
        return join.kind().outputsLeft() && !join.kind().padsLeft()
                ? join
                : new LogicalJoin(
                        join.kind().mirrored().orElseThrow(),
                        /* left= */ join.right(),
                        /* right= */ join.left(),
                        join.condition());
    }
}
