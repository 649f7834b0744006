package dev.tenon.optimize.join.graph;

import static dev.tenon.plan.LogicalPlans.isDeterministic;

import dev.tenon.expression.Column;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.LogicalPlan;
import dev.tenon.plan.LogicalPlan.Filter;
import dev.tenon.plan.LogicalPlan.Join;
import dev.tenon.plan.LogicalPlan.Project;
import dev.tenon.plan.LogicalPlans;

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
        if (plan instanceof Project project) {
            return onlyRenames(project)
                    ? isMovable(project.input(), mayCompute)
                    : mayCompute && isDeterministic(project) && isMovable(project.input(), false);
        } else if (plan instanceof Filter filter) {
            return isDeterministic(filter) && isMovable(filter.input(), mayCompute);
        }
        return plan instanceof Join join
                && !join.fixedOrder()
                && join.kind() != JoinKind.FULL
                && join.kind() != JoinKind.SINGLE
                && isDeterministic(join);
    }

    static boolean onlyRenames(Project project) {
        return project.assignments().stream().allMatch(assignment -> assignment.value() instanceof Column);
    }

    /** The number of relations in the plan's graph. */
    static int size(LogicalPlan plan, boolean mayCompute) {
        if (!isMovable(plan, mayCompute)) {
            return 1;
        } else if (plan instanceof Join written) {
            Join join = leftFirst(written);
            return size(join.left(), mayCompute) + size(join.right(), mayCompute && join.kind() == JoinKind.INNER);
        }
        return size(
                LogicalPlans.inputs(plan).get(0),
                mayCompute && (plan instanceof Filter || onlyRenames((Project) plan)));
    }

    /**
     * The join with the side whose rows it gives on the left, and {@code a LEFT (b LEFT c)} as {@code (a LEFT b) LEFT c}
     * where that is the same. {@link ConflictDetection} lets the search move it back.
     */
    static Join leftDeep(Join written) {
        Join join = leftFirst(written);
        if (join.kind() == JoinKind.LEFT && join.right() instanceof Join nested && isMovable(nested, false)) {
            Join lower = leftDeep(nested);
            if (lower.kind() == JoinKind.LEFT
                    && Conditions.rejectsNulls(lower.condition(), lower.left().columns())
                    && !Conditions.readsAny(join.condition(), lower.right().columns())
                    && Conditions.isHarmless(lower.condition())) {
                return new Join(
                        JoinKind.LEFT,
                        new Join(JoinKind.LEFT, join.left(), lower.left(), join.condition()),
                        lower.right(),
                        lower.condition());
            }
        }
        return join;
    }

    private static Join leftFirst(Join join) {
        return join.kind().outputsLeft() && !join.kind().padsLeft()
                ? join
                : new Join(
                        join.kind().mirrored().orElseThrow(),
                        /* left= */ join.right(),
                        /* right= */ join.left(),
                        join.condition());
    }
}
