package dev.tenon.optimize.tree;

import dev.tenon.plan.LogicalPlan;
import dev.tenon.plan.LogicalPlan.Aggregate;
import dev.tenon.plan.LogicalPlan.AsOfJoin;
import dev.tenon.plan.LogicalPlan.DependentJoin;
import dev.tenon.plan.LogicalPlan.Expand;
import dev.tenon.plan.LogicalPlan.Filter;
import dev.tenon.plan.LogicalPlan.Join;
import dev.tenon.plan.LogicalPlan.Limit;
import dev.tenon.plan.LogicalPlan.Project;
import dev.tenon.plan.LogicalPlan.SetOperation;
import dev.tenon.plan.LogicalPlan.Sort;
import dev.tenon.plan.LogicalPlan.Window;
import dev.tenon.plan.LogicalPlan.With;
import dev.tenon.plan.LogicalPlans;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Rebuilds logical plans.
 *
 * <p>Nodes find columns by id, so a rewrite may reorder a plan's columns and add to them. Position counts only at the
 * root, which the optimizer restores, and in the inputs of a set operation, which {@link #mapInputs} restores.
 */
public final class Plans {
    private Plans() {}

    public static LogicalPlan withInputs(LogicalPlan plan, List<LogicalPlan> inputs) {
        if (plan instanceof Filter filter) {
            return new Filter(inputs.get(0), filter.condition());
        } else if (plan instanceof Project project) {
            return new Project(inputs.get(0), project.assignments());
        } else if (plan instanceof Join join) {
            return new Join(
                    join.kind(), inputs.get(0), inputs.get(1), join.condition(), join.mark(), join.fixedOrder());
        } else if (plan instanceof DependentJoin join) {
            return new DependentJoin(join.kind(), inputs.get(0), inputs.get(1), join.condition(), join.mark());
        } else if (plan instanceof AsOfJoin join) {
            return new AsOfJoin(join.kind(), inputs.get(0), inputs.get(1), join.search());
        } else if (plan instanceof Aggregate aggregate) {
            return new Aggregate(inputs.get(0), aggregate.keys(), aggregate.aggregates());
        } else if (plan instanceof Expand expand) {
            return new Expand(inputs.get(0), expand.columns(), expand.projections());
        } else if (plan instanceof Window window) {
            return new Window(inputs.get(0), window.partition(), window.order(), window.calls());
        } else if (plan instanceof Sort sort) {
            return new Sort(inputs.get(0), sort.keys());
        } else if (plan instanceof LogicalPlan.Distribute distribute) {
            return new LogicalPlan.Distribute(inputs.get(0), distribute.keys());
        } else if (plan instanceof Limit limit) {
            return new Limit(inputs.get(0), limit.offset(), limit.count());
        } else if (plan instanceof With with) {
            return new With(with.id(), with.name(), inputs.get(0), inputs.get(1));
        } else if (plan instanceof SetOperation operation) {
            return new SetOperation(operation.kind(), operation.all(), inputs, operation.columns());
        }
        return plan;
    }

    public static LogicalPlan mapInputs(LogicalPlan plan, UnaryOperator<LogicalPlan> rule) {
        UnaryOperator<LogicalPlan> mapper =
                plan instanceof SetOperation ? input -> Nodes.select(rule.apply(input), input.columns()) : rule;
        return withInputs(plan, Lists.map(LogicalPlans.inputs(plan), mapper));
    }

    /** Rewrites every node, inputs before the node that reads them. */
    public static LogicalPlan rewrite(LogicalPlan plan, UnaryOperator<LogicalPlan> rule) {
        return rule.apply(mapInputs(plan, input -> rewrite(input, rule)));
    }

    /** Whether the node gives its inputs' columns without naming them. */
    public static boolean passesColumns(LogicalPlan node) {
        return !(node instanceof Project
                || node instanceof Aggregate
                || node instanceof Expand
                || node instanceof SetOperation);
    }
}
