package dev.tenon.optimize.rewrite;

import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.IsNull;
import dev.tenon.expression.Literal;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.Lists;
import dev.tenon.optimize.tree.NodeMapper;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.optimize.tree.PlanProperties;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalPlan;
import java.util.List;
import java.util.Map;

/**
 * Turns a search for the padded rows of an outer join into the anti join that {@code NOT EXISTS} gives.
 *
 * <pre>
 * Filter[s.c IS NULL]                 Project[r.*, s.* = NULL]
 *   r LEFT JOIN s ON r.a = s.c   =&gt;     r ANTI JOIN s ON r.a = s.c
 * </pre>
 *
 * The column must not be NULL in any row that matches: {@code s.note IS NULL} also keeps matches without a note.
 */
public final class LeftToAntiJoin {
    private final ColumnFactory columns;

    public LeftToAntiJoin(ColumnFactory columns) {
        this.columns = columns;
    }

    public LogicalPlan apply(LogicalPlan plan) {
        return Plans.rewrite(
                plan,
                node -> node instanceof LogicalFilter filter
                                && filter.input() instanceof LogicalJoin join
                                && (join.kind() == JoinKind.LEFT || join.kind() == JoinKind.RIGHT)
                        ? convert(filter, join)
                        : node);
    }

    private LogicalPlan convert(LogicalFilter filter, LogicalJoin join) {
        boolean isLeft = join.kind() == JoinKind.LEFT;
        LogicalPlan padded = isLeft ? join.right() : join.left();
        List<Expression> terms = Expressions.conjuncts(filter.condition());
        if (terms.stream()
                .noneMatch(term -> term instanceof IsNull test
                        && test.input() instanceof Column column
                        && padded.columns().contains(column)
                        && (Conditions.rejectsNulls(join.condition(), List.of(column))
                                || PlanProperties.isNeverNull(column, List.of(padded))))) {
            return filter;
        }
        List<Assignment> nulls =
                Lists.map(padded.columns(), column -> new Assignment(column, Literal.nullOf(column.type())));
        // The padded side's columns are made anew above, so beneath they take other ids.
        LogicalPlan anti = NodeMapper.renameInTree(
                Nodes.withKind(join, isLeft ? JoinKind.LEFT_ANTI : JoinKind.RIGHT_ANTI),
                Lists.zip(padded.columns(), Lists.map(padded.columns(), columns::copy)));
        Map<Column, Expression> values = Nodes.definitions(nulls);
        return Nodes.extend(Nodes.filter(anti, Lists.map(terms, term -> Expressions.substitute(term, values))), nulls);
    }
}
