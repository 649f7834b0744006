package dev.tenon.optimize.rewrite;

import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.logical.LogicalLimit;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalProject;

/**
 * Brings a limit next to the sort beneath it, so that the two run as one top-N.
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
