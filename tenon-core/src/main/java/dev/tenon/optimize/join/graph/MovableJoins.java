package dev.tenon.optimize.join.graph;

import static dev.tenon.plan.logical.LogicalPlans.isDeterministic;

import dev.tenon.expression.Column;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalProject;

/** Which nodes of a logical plan become part of a {@link JoinGraph}, and in what form. */
final class MovableJoins {
    private MovableJoins() {}

    /**
     * A full join moves past no other, and a single join can fail, so it must see no more rows than it did.
     *
     * @param mayCompute whether a projection's values may be computed after all joins instead. They may not where a join
     *     would pad them, nor beneath another such projection, where each level could double their size.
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
     * The join with the side whose rows it gives on the left, and {@code a LEFT (b LEFT c)} as {@code (a LEFT b) LEFT c}
     * where that is the same. {@link ConflictDetection} lets the search move it back.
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
