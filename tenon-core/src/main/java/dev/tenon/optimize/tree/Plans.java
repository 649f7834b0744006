package dev.tenon.optimize.tree;

import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalExpand;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalSetOperation;
import java.util.function.UnaryOperator;

/**
 * Traverses and rebuilds logical plans.
 *
 * <p>Nodes refer to columns by id, so a rule may reorder a plan's columns and add to them. Position matters only at the
 * root, where the optimizer restores it, and in the inputs of a set operation, where {@link #mapInputs} does.
 */
public final class Plans {
    private Plans() {}

    public static LogicalPlan mapInputs(LogicalPlan plan, UnaryOperator<LogicalPlan> rule) {
        UnaryOperator<LogicalPlan> mapper =
                plan instanceof LogicalSetOperation ? input -> Nodes.select(rule.apply(input), input.columns()) : rule;
        return plan.withInputs(Lists.map(plan.inputs(), mapper));
    }

    /** Rewrites every node, bottom-up. */
    public static LogicalPlan rewrite(LogicalPlan plan, UnaryOperator<LogicalPlan> rule) {
        return rule.apply(mapInputs(plan, input -> rewrite(input, rule)));
    }

    /**
     * Whether the node may output columns of its inputs that its expressions do not name. True is the safe answer for a
     * new kind of node, because it keeps those columns.
     */
    public static boolean passesColumns(LogicalPlan node) {
        return !(node instanceof LogicalProject
                || node instanceof LogicalAggregate
                || node instanceof LogicalExpand
                || node instanceof LogicalSetOperation);
    }
}
