package dev.tenon.optimize.rewrite;

import static dev.tenon.expression.Expressions.conjuncts;

import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.function.AggregateFunction;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.NodeMapper;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.Alias;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalSharedScan;
import dev.tenon.plan.logical.LogicalWith;
import dev.tenon.type.Type;
import java.util.List;

/**
 * Applies a comparison with a scalar subquery below a tree of joins too. The subquery's check for a second row must
 * stay above the joins, because it fails only if a row reaches it. So the joins get a copy of the comparison, which
 * passes every row when that check would fail.
 *
 * <pre>
 * Filter[a = v]           With s = S
 *   Join SINGLE             Filter[a = v]
 *     R              =&gt;       Join SINGLE
 *     S                         Join[n &gt; 1 OR a = w]
 *                                 R
 *                                 Aggregate[n = count(*), w = any_value(v)] SharedScan s
 *                               SharedScan s
 * </pre>
 */
public record FilterByScalarSubquery(ColumnFactory columns) {
    private static final String NAME = "subquery";

    public LogicalPlan apply(LogicalPlan plan) {
        return Plans.rewrite(
                plan,
                node -> node instanceof LogicalFilter filter
                                && filter.input() instanceof LogicalJoin single
                                && appliesTo(single)
                        ? rewrite(filter, single)
                        : node);
    }

    private static boolean appliesTo(LogicalJoin single) {
        return single.kind() == JoinKind.SINGLE
                && single.condition().equals(Literal.TRUE)
                && single.left() instanceof LogicalJoin joins
                && joins.kind() == JoinKind.INNER
                && !joins.fixedOrder();
    }

    private LogicalPlan rewrite(LogicalFilter filter, LogicalJoin single) {
        List<Column> values = single.right().columns();
        List<Expression> tests = Lists.filter(
                conjuncts(filter.condition()),
                test -> Conditions.isHarmless(test) && Conditions.readsAny(test, values));
        if (tests.isEmpty()) {
            return filter;
        }
        int id = columns.nextId();
        List<Column> shared = Lists.map(values, columns::copy);
        LogicalPlan prefiltered = prefilter(
                single.left(), read(id, Lists.map(values, columns::copy), shared), Expressions.and(tests), values);
        return new LogicalWith(
                id,
                NAME,
                NodeMapper.renameInTree(single.right(), Lists.zip(values, shared)),
                new LogicalFilter(
                        single.withInputs(List.of(prefiltered, read(id, values, shared))), filter.condition()));
    }

    /** Joins the rows to the subquery's summary. {@code test} refers to the subquery's columns as {@code values}. */
    private LogicalPlan prefilter(LogicalPlan rows, LogicalPlan subquery, Expression test, List<Column> values) {
        Column count = columns.create("rows", Type.BIGINT);
        List<AggregateCall> anyValues = Lists.map(
                subquery.columns(),
                each -> new AggregateCall(
                        columns.copy(each), AggregateFunction.ANY_VALUE, List.of(each), false, Literal.TRUE));
        LogicalPlan summary = new LogicalAggregate(
                subquery,
                List.of(),
                Lists.concat(
                        List.of(new AggregateCall(count, AggregateFunction.COUNT_ROWS, List.of(), false, Literal.TRUE)),
                        anyValues));
        Expression mayMatter = Expressions.or(List.of(
                new Comparison(Comparison.Operator.GREATER, count, new Literal(Type.BIGINT, 1L)),
                Expressions.substitute(test, Lists.zip(values, Lists.map(anyValues, AggregateCall::column)))));
        return Nodes.select(new LogicalJoin(JoinKind.INNER, rows, summary, mayMatter), rows.columns());
    }

    private LogicalPlan read(int id, List<Column> own, List<Column> sources) {
        return new LogicalSharedScan(id, new Alias(NAME, columns.nextId()), own, sources);
    }
}
