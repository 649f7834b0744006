package dev.tenon.optimize.rewrite;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expressions;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalLimit;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalSort;
import java.util.List;

/**
 * Pushes a limit below projections, so that it and a sort below them run as one top-N. The columns that the sort does not
 * read are then computed after it, for the rows that are left.
 *
 * <pre>
 * Limit                        Project
 *   Project                      Project[k, y = g(b)]
 *     Sort[k]             =&gt;       Limit
 *       Project[k = f(a),            Sort[k]
 *               y = g(b)]              Project[k = f(a), b]
 * </pre>
 */
public final class PushLimitThroughProjections {
    private PushLimitThroughProjections() {}

    public static LogicalPlan apply(LogicalPlan plan) {
        return Plans.rewrite(plan, node -> node instanceof LogicalLimit limit ? push(limit) : node);
    }

    private static LogicalPlan push(LogicalLimit limit) {
        if (limit.input() instanceof LogicalProject project) {
            return project.withInput(push(limit.withInput(project.input())));
        }
        return limit.count() != LogicalLimit.ALL
                        && limit.input() instanceof LogicalSort sort
                        && sort.input() instanceof LogicalProject project
                ? computeAfter(limit, sort, project)
                : limit;
    }

    private static LogicalPlan computeAfter(LogicalLimit limit, LogicalSort sort, LogicalProject project) {
        List<Assignment> after = Lists.filter(
                project.assignments(),
                assignment -> !(assignment.value() instanceof Column)
                        && !sort.expressions().contains(assignment.column()));
        if (after.isEmpty()) {
            return limit;
        }
        LogicalProject before = Nodes.keeping(
                new LogicalProject(
                        project.input(),
                        Lists.filter(project.assignments(), assignment -> !after.contains(assignment))),
                project.input(),
                Expressions.columnsOf(Lists.map(after, Assignment::value)));
        return new LogicalProject(
                limit.withInput(sort.withInput(before)),
                Lists.map(
                        project.assignments(),
                        assignment -> after.contains(assignment) ? assignment : Assignment.keep(assignment.column())));
    }
}
