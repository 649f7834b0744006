package dev.tenon.optimize.unnest;

import dev.tenon.expression.Cast;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.NodeMapper;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.type.Type;
import dev.tenon.vector.Keys;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Makes a subquery read an outer float or interval through its text, wherever more than its order matters. {@link DomainPushdown}
 * runs the subquery once for all equal values, and 0.0 equals -0.0 as a month does 30 days. Their texts differ.
 *
 * <pre>
 * DependentJoin                     DependentJoin
 *   Scan r                            Project[text = CAST(a AS VARCHAR)] Scan r
 *   Filter[c / a &lt; 0]         =>      Filter[c / CAST(text AS DOUBLE) &lt; 0]
 *     Scan s                            Scan s
 * </pre>
 */
final class CorrelateByText {
    private final List<Column> outer;
    private final ColumnFactory columns;
    private final Map<Column, Column> texts = new LinkedHashMap<>();

    private CorrelateByText(List<Column> outer, ColumnFactory columns) {
        this.outer = outer;
        this.columns = columns;
    }

    /** For a join whose right side reads these columns of its left side. */
    static LogicalJoin apply(LogicalJoin join, Set<Column> correlated, ColumnFactory columns) {
        List<Column> outer = Lists.filter(correlated, column -> !Keys.equalValuesAreIdentical(column.type()));
        if (outer.isEmpty()) {
            return join;
        }
        CorrelateByText rewrite = new CorrelateByText(outer, columns);
        LogicalPlan right = Plans.rewrite(join.right(), rewrite::inNode);
        List<Assignment> texts = Lists.map(
                rewrite.texts.entrySet(),
                text -> new Assignment(text.getValue(), new Cast(text.getKey(), Type.VARCHAR, false)));
        return join.withInputs(List.of(Nodes.extend(join.left(), texts), right));
    }

    /** Any value but a condition may be read by a function further up. */
    private LogicalPlan inNode(LogicalPlan node) {
        return NodeMapper.mapExpressions(
                node,
                value -> node instanceof LogicalFilter || node instanceof LogicalJoin
                        ? Expressions.and(Lists.map(
                                Expressions.conjuncts(value),
                                conjunct -> fromText(conjunct, Conditions.columnsToldApart(conjunct))))
                        : fromText(value, Expressions.columnsOf(value)));
    }

    private Expression fromText(Expression value, Set<Column> read) {
        Map<Column, Expression> parsed = new HashMap<>();
        for (Column column : Lists.filter(outer, read::contains)) {
            Column text = texts.computeIfAbsent(column, unused -> columns.create(column.name(), Type.VARCHAR));
            parsed.put(column, new Cast(text, column.type(), true));
        }
        return Expressions.substitute(value, parsed);
    }
}
