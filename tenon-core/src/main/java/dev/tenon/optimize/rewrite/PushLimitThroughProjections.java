package dev.tenon.optimize.rewrite;

import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.logical.LogicalLimit;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalProject;

/**
 * Pushes a limit below projections, so that it and a sort below them run as one top-N.
 *
 * <pre>
 * Limit              Project
 *   Project    =>      Limit
 *     Sort               Sort
 * </pre>
 */
public final class PushLimitThroughProjections {
    private PushLimitThroughProjections() {}

    public static LogicalPlan apply(LogicalPlan plan) {
        return Plans.rewrite(plan, node -> node instanceof LogicalLimit limit ? push(limit) : node);
    }

    private static LogicalPlan push(LogicalLimit limit) {
        return limit.input() instanceof LogicalProject project
                ? new LogicalProject(
                        push(new LogicalLimit(project.input(), limit.offset(), limit.count())), project.assignments())
                : limit;
    }
}
