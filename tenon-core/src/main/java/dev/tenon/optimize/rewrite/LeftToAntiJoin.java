package dev.tenon.optimize.rewrite;

import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.IsNull;
import dev.tenon.expression.Literal;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.NodeMapper;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.optimize.tree.PlanProperties;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalPlan;
import java.util.List;
import java.util.Map;

/**
 * Turns an outer join that is filtered to its NULL-padded rows into an anti join, as for {@code NOT EXISTS}.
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
        List<Expression> conjuncts = Expressions.conjuncts(filter.condition());
        if (conjuncts.stream()
                .noneMatch(conjunct -> conjunct instanceof IsNull test
                        && test.input() instanceof Column column
                        && padded.columns().contains(column)
                        && (Conditions.rejectsNulls(join.condition(), List.of(column))
                                || PlanProperties.isNeverNull(column, List.of(padded))))) {
            return filter;
        }
        List<Assignment> nulls =
                Lists.map(padded.columns(), column -> new Assignment(column, Literal.nullOf(column.type())));
        // The projection above redefines the padded side's columns, so the join below it uses new ids for them.
        LogicalPlan anti = NodeMapper.renameInTree(
                Nodes.withKind(join, isLeft ? JoinKind.LEFT_ANTI : JoinKind.RIGHT_ANTI),
                Lists.zip(padded.columns(), Lists.map(padded.columns(), columns::copy)));
        Map<Column, Expression> values = Nodes.definitions(nulls);
        return Nodes.extend(
                Nodes.filter(anti, Lists.map(conjuncts, conjunct -> Expressions.substitute(conjunct, values))), nulls);
    }
}
