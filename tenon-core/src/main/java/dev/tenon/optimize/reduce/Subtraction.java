package dev.tenon.optimize.reduce;

import dev.tenon.expression.Call;
import dev.tenon.expression.Case;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Comparison.Operator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.IsNull;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Not;
import dev.tenon.function.AggregateFunction;
import dev.tenon.function.arithmetic.PartialSumArithmetic;
import dev.tenon.optimize.join.graph.JoinGraph;
import dev.tenon.optimize.join.graph.JoinTree;
import dev.tenon.optimize.reduce.ReducedRows.Grouping;
import dev.tenon.optimize.tree.Nodes;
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
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/**
 * Aggregates an input of a join whose condition has a {@code <>}. A row's partners are all those with its keys, less those
 * that also have its value.
 *
 * <pre>
 * Aggregate[count(*)]                     Aggregate[sum(total - own)]
 *   Join[x.k = y.k, x.id &lt;&gt; y.id]   =&gt;      With g = Aggregate[y.k, y.id; own = count(*)] Scan y
 *     Scan x                                  Filter[total - own &gt; 0]
 *     Scan y                                    Join LEFT [g.k = t.k, g.id = x.id]
 *                                                 Join[x.k = t.k] x, t = Aggregate[k; total = sum(own)] g
 *                                                 g
 * </pre>
 *
 * Only exact sums and counts are subtracted, as doubles would lose digits. A sum is NULL where no value remains, which a count
 * beside it tells. {@code <>} rejects NULLs, so those are left out of both the totals and the rows that get them. Under an outer
 * join, a row for which nothing remains is kept, with the partial results of a padded row.
 */
final class Subtraction {
    private static final String NAME = "groups";
    private static final Literal ZERO = new Literal(Type.HUGEINT, BigInteger.ZERO);
    private static final Literal ONE = new Literal(Type.BIGINT, 1L);
    private static final Literal MINUS_ONE = new Literal(Type.BIGINT, -1L);

    private final JoinTree.Node node;
    private final Reduction reduction;
    private final Comparison unequal;
    private final List<Measure> wanted;
    private final ColumnFactory columns;

    Subtraction(JoinTree.Node node, Reduction reduction, JoinGraph graph, List<Measure> wanted, ColumnFactory columns) {
        this.node = node;
        this.reduction = reduction;
        this.unequal = reduction.unequalOf(graph);
        this.wanted = wanted;
        this.columns = columns;
    }

    /** The keys by which the input must be grouped. */
    List<Expression> keys() {
        return Lists.concat(reduction.keys(), List.of(unequal.right()));
    }

    /** The measures that the input must have. */
    List<Measure> measures() {
        List<Measure> exact =
                Lists.map(Lists.filter(wanted, Measure::isExact), measure -> measure.within(reduction.relations()));
        return Lists.union(List.of(Measure.ROWS), Lists.concat(exact, Lists.map(exact, Measure::contributingRows)));
    }

    /** Joins the other input to the groups. {@code padded} says whether an outer join above pads the result. */
    ReducedRows join(ReducedRows other, ReducedRows groups, boolean padded) {
        Map<Measure, Expression> partials = groups.groupings().get(0).partials();
        Expression value = groups.rewrite(unequal.right());
        Expression otherValue = other.rewrite(unequal.left());
        boolean rejectsNulls = unequal.operator() == Operator.NOT_EQUAL;
        LogicalAggregate definition = (LogicalAggregate) groups.plan();
        List<Column> keys = Lists.filter(definition.keys(), key -> !key.equals(value));
        int id = columns.nextId();
        Alias alias = new Alias(NAME, id);

        Map<Column, Column> totals = new LinkedHashMap<>();
        for (AggregateCall call : definition.aggregates()) {
            Column partial = call.column();
            totals.put(
                    partial, columns.create(partial.name(), AggregateFunction.SUM.resultType(List.of(partial.type()))));
        }
        LogicalPlan byKeys = new LogicalAggregate(
                Nodes.filter(
                        new LogicalSharedScan(id, alias, definition.columns(), definition.columns()),
                        rejectsNulls ? List.of(new Not(new IsNull(value))) : List.of()),
                keys,
                Lists.map(
                        totals.entrySet(),
                        total -> new AggregateCall(
                                total.getValue(),
                                AggregateFunction.PARTIAL_SUM,
                                List.of(total.getKey()),
                                false,
                                Literal.TRUE)));
        List<Expression> conditions = new ArrayList<>(Lists.map(
                Lists.filter(node.condition().conjuncts(), conjunct -> !conjunct.equals(reduction.unequal())),
                other.beside(groups)::rewrite));
        if (rejectsNulls) {
            conditions.add(new Not(new IsNull(otherValue)));
        }
        boolean isOuter = node.kind() != JoinKind.INNER;
        LogicalPlan joined = new LogicalJoin(
                isOuter ? JoinKind.LEFT : JoinKind.INNER, other.plan(), byKeys, Expressions.and(conditions));

        List<Column> copies = Lists.map(definition.columns(), columns::copy);
        Map<Column, Column> own = Lists.zip(definition.columns(), copies);
        List<Expression> same =
                new ArrayList<>(Nodes.notDistinct(keys, Lists.map(keys, key -> Objects.requireNonNull(own.get(key)))));
        same.add(new Comparison(
                rejectsNulls ? Operator.EQUAL : Operator.NOT_DISTINCT, otherValue, Expressions.substitute(value, own)));
        if (isOuter) {
            // The keys of a padded row would match a group whose keys are NULL.
            same.add(new Not(new IsNull(totals.values().iterator().next())));
        }
        joined = new LogicalJoin(
                JoinKind.LEFT,
                joined,
                new LogicalSharedScan(id, alias, copies, definition.columns()),
                Expressions.and(same));

        Function<Measure, Expression> remaining = measure -> {
            Expression partial = Objects.requireNonNull(partials.get(measure));
            Expression total = Expressions.substitute(partial, totals);
            Expression subtracted = Measure.exactProduct(Expressions.substitute(partial, own), MINUS_ONE);
            return new Call(PartialSumArithmetic.add(total.type()), List.of(total, subtracted));
        };
        LogicalPlan kept = isOuter ? joined : new LogicalFilter(joined, isPositive(remaining.apply(Measure.ROWS)));
        return other.beside(new ReducedRows(kept, groups.replaced(), List.of(grouping(remaining, isOuter || padded))))
                .withPlan(new LogicalWith(id, NAME, definition, kept));
    }

    private Grouping grouping(Function<Measure, Expression> remaining, boolean padded) {
        Map<Measure, Expression> partials = new HashMap<>();
        for (Measure measure : Lists.filter(wanted, measure -> !measure.ignoresDuplicates())) {
            Measure taken = measure.within(reduction.relations());
            Expression partial = measure.isExact()
                    ? remaining.apply(taken)
                    : new Call(PartialSumArithmetic.average(Type.HUGEINT), List.of(remaining.apply(Measure.ROWS), ONE));
            if (measure.function() == AggregateFunction.PARTIAL_SUM
                    && !taken.parts().isEmpty()) {
                partial = Measure.onlyIf(isPositive(remaining.apply(taken.contributingRows())), partial);
            }
            Case.When matched = new Case.When(isPositive(remaining.apply(Measure.ROWS)), partial);
            partials.put(measure, padded ? new Case(List.of(matched), taken.ofPaddedRow(partial.type())) : partial);
        }
        return new Grouping(reduction.relations(), partials);
    }

    /** No count is negative but the overflow marker. */
    private static Expression isPositive(Expression count) {
        return new Comparison(Operator.NOT_EQUAL, count, ZERO);
    }
}
