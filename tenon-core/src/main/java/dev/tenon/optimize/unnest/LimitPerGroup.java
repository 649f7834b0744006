package dev.tenon.optimize.unnest;

import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Comparison.Operator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.Lists;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalLimit;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalSort;
import dev.tenon.plan.logical.LogicalWindow;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.List;

/**
 * Rewrites a correlated subquery's limit, which applies to each outer row separately, into a filter on a row number.
 *
 * <pre>
 * Limit[offset 1, count 2]         Filter[n > 1 AND n &lt;= 3]
 *   Sort[d]                  =>      Window[n = row_number() PARTITION BY group ORDER BY d]
 *     input                            input
 * </pre>
 *
 * @param input the limit's input, extended to output the columns of {@code order}
 */
record LimitPerGroup(LogicalLimit limit, LogicalPlan input, List<SortKey> order) {
    static LimitPerGroup of(LogicalLimit limit) {
        List<SortKey> order = orderOf(limit.input());
        return new LimitPerGroup(limit, expose(limit.input(), Lists.map(order, SortKey::column), false), order);
    }

    /** Applies the limit to each group of {@code rows}, the decorrelated form of the input. */
    LogicalPlan over(LogicalPlan rows, List<Column> group, ColumnFactory columns) {
        Column number = columns.create("row_number", Type.BIGINT);
        List<Expression> bounds = new ArrayList<>();
        if (limit.offset() > 0) {
            bounds.add(new Comparison(Operator.GREATER, number, new Literal(Type.BIGINT, limit.offset())));
        }
        if (limit.count() < LogicalLimit.ALL - limit.offset()) {
            Operator operator = limit.count() == 1 ? Operator.EQUAL : Operator.LESS_OR_EQUAL;
            bounds.add(new Comparison(operator, number, new Literal(Type.BIGINT, limit.offset() + limit.count())));
        }
        return Nodes.filter(LogicalWindow.numbering(rows, group, order, number), bounds);
    }

    private static List<SortKey> orderOf(LogicalPlan plan) {
        if (plan instanceof LogicalSort sort) {
            return sort.keys();
        }
        return keepsOrder(plan) ? orderOf(plan.inputs().get(0)) : List.of();
    }

    /** Projects the sort keys up to the root. The sort itself is removed, unless a limit between needs it. */
    private static LogicalPlan expose(LogicalPlan plan, List<Column> keys, boolean limited) {
        if (plan instanceof LogicalSort sort) {
            return limited ? sort : sort.input();
        } else if (plan instanceof LogicalProject project) {
            return Nodes.keeping(project, expose(project.input(), keys, limited), keys);
        }
        return keepsOrder(plan)
                ? Plans.mapInputs(plan, input -> expose(input, keys, limited || plan instanceof LogicalLimit))
                : plan;
    }

    private static boolean keepsOrder(LogicalPlan plan) {
        return plan instanceof LogicalProject || plan instanceof LogicalFilter || plan instanceof LogicalLimit;
    }
}
