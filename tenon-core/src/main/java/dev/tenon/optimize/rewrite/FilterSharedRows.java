package dev.tenon.optimize.rewrite;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.Lists;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalSharedScan;
import dev.tenon.plan.logical.LogicalWith;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds what all readers of a definition ask of each column, so that the definition need not make other rows.
 *
 * <pre>
 * With w = D                                   With w = Filter[year = 2001 OR year = 2002] D
 *   Filter[year = 2001] SharedScan w     =&gt;      as before
 *   Filter[year = 2002] SharedScan w
 * </pre>
 *
 * One reader without a condition on the column needs all its values.
 */
final class FilterSharedRows {
    private FilterSharedRows() {}

    /** For a body whose conditions have been pushed down. */
    static List<Expression> conditions(LogicalWith with, LogicalPlan body) {
        List<List<Expression>> demands = new ArrayList<>();
        collect(with.id(), body, List.of(), demands);
        List<Expression> common = new ArrayList<>();
        for (Column column : with.definition().columns()) {
            List<Expression> arms = Lists.map(
                    demands,
                    terms -> Expressions.and(Lists.filter(
                            terms, term -> Expressions.columnsOf(term).equals(Set.of(column)))));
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
                    Lists.filter(above, Conditions::isHarmless), term -> Expressions.substitute(term, sources)));
        }
        List<Expression> own =
                plan instanceof LogicalFilter filter ? Expressions.conjuncts(filter.condition()) : List.of();
        plan.inputs().forEach(input -> collect(id, input, own, demands));
    }
}
