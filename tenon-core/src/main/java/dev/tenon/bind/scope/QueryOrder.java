package dev.tenon.bind.scope;

import dev.tenon.expression.Column;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.Lists;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.logical.LogicalLimit;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalSort;
import java.util.List;

/** Finds the ORDER BY of a bound query, for a node above it that must keep that order. */
public final class QueryOrder {
    private QueryOrder() {}

    /** The keys by which the plan's rows are sorted; none if they are not. */
    public static List<SortKey> of(LogicalPlan plan) {
        if (plan instanceof LogicalProject || plan instanceof LogicalLimit) {
            return of(plan.inputs().get(0));
        }
        return plan instanceof LogicalSort sort ? sort.keys() : List.of();
    }

    /** The plan, extended to output some of those keys. Its sort is removed unless a LIMIT depends on it. */
    public static LogicalPlan exposingKeys(LogicalPlan plan, List<SortKey> keys) {
        return of(plan).isEmpty() ? plan : exposing(plan, Lists.map(keys, SortKey::column), false);
    }

    private static LogicalPlan exposing(LogicalPlan plan, List<Column> columns, boolean limited) {
        if (plan instanceof LogicalProject project) {
            List<Assignment> added = columns.stream()
                    .filter(column -> !project.columns().contains(column))
                    .map(Assignment::keep)
                    .toList();
            return new LogicalProject(
                    exposing(project.input(), columns, limited), Lists.concat(project.assignments(), added));
        } else if (plan instanceof LogicalLimit limit) {
            return new LogicalLimit(exposing(limit.input(), columns, true), limit.offset(), limit.count());
        }
        return limited ? plan : ((LogicalSort) plan).input();
    }
}
