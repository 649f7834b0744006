package dev.tenon.optimize.rewrite;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalSharedScan;
import dev.tenon.plan.logical.LogicalWith;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Filters a shared WITH definition, for each column, by the OR of its readers' conditions on that column.
 *
 * <pre>
 * With w = D                                   With w = Filter[year = 2001 OR year = 2002] D
 *   Filter[year = 2001] SharedScan w     =&gt;      (unchanged)
 *   Filter[year = 2002] SharedScan w
 * </pre>
 *
 * If any reader has no condition on a column, that column is not filtered.
 */
final class FilterSharedRows {
    private FilterSharedRows() {}

    /** The filters for the definition. The conditions in {@code body} must have been pushed down already. */
    static List<Expression> conditions(LogicalWith with, LogicalPlan body) {
        List<List<Expression>> demands = new ArrayList<>();
        collect(with.id(), body, List.of(), demands);
        List<Expression> common = new ArrayList<>();
        for (Column column : with.definition().columns()) {
            List<Expression> arms = Lists.map(
                    demands,
                    conjuncts -> Expressions.and(Lists.filter(
                            conjuncts,
                            conjunct -> Expressions.columnsOf(conjunct).equals(Set.of(column)))));
            if (!arms.isEmpty() && !arms.contains(Literal.TRUE)) {
                common.addAll(Expressions.conjuncts(Expressions.or(Lists.union(arms, List.of()))));
            }
        }
        return common;
    }

    private static void collect(int id, LogicalPlan plan, List<Expression> above, List<List<Expression>> demands) {
        if (plan instanceof LogicalSharedScan scan && scan.id() == id) {
            Map<Column, Column> sources = Lists.zip(scan.columns(), scan.sources());
            demands.add(Lists.map(
                    Lists.filter(above, Conditions::isHarmless),
                    conjunct -> Expressions.substitute(conjunct, sources)));
        }
        List<Expression> own =
                plan instanceof LogicalFilter filter ? Expressions.conjuncts(filter.condition()) : List.of();
        plan.inputs().forEach(input -> collect(id, input, own, demands));
    }
}
