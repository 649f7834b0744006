package dev.tenon.optimize.rewrite;

import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.LogicalPlan;
import dev.tenon.plan.LogicalPlan.Limit;
import dev.tenon.plan.LogicalPlan.Project;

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
        return Plans.rewrite(plan, node -> node instanceof Limit limit ? push(limit) : node);
    }

    private static LogicalPlan push(Limit limit) {
        return limit.input() instanceof Project project
                ? new Project(push(new Limit(project.input(), limit.offset(), limit.count())), project.assignments())
                : limit;
    }
}
