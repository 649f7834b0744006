package dev.tenon.optimize.tree;

import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalExpand;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalSetOperation;
import java.util.function.UnaryOperator;

/**
 * Rebuilds logical plans.
 *
 * <p>Nodes find columns by id, so a rewrite may reorder a plan's columns and add to them. Position counts only at the
 * root, which the optimizer restores, and in the inputs of a set operation, which {@link #mapInputs} restores.
 */
public final class Plans {
    private Plans() {}

    public static LogicalPlan mapInputs(LogicalPlan plan, UnaryOperator<LogicalPlan> rule) {
        UnaryOperator<LogicalPlan> mapper =
                plan instanceof LogicalSetOperation ? input -> Nodes.select(rule.apply(input), input.columns()) : rule;
        return plan.withInputs(Lists.map(plan.inputs(), mapper));
    }

    /** Rewrites every node, inputs before the node that reads them. */
    public static LogicalPlan rewrite(LogicalPlan plan, UnaryOperator<LogicalPlan> rule) {
        return rule.apply(mapInputs(plan, input -> rewrite(input, rule)));
    }

    /** Whether the node may output columns of its inputs that its expressions do not name. True is the safe answer: it keeps them. */
    public static boolean passesColumns(LogicalPlan node) {
        return !(node instanceof LogicalProject
                || node instanceof LogicalAggregate
                || node instanceof LogicalExpand
                || node instanceof LogicalSetOperation);
    }
}
