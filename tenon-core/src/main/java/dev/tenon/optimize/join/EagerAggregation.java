package dev.tenon.optimize.join;

import dev.tenon.expression.Case;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.function.AggregateFunction;
import dev.tenon.optimize.estimate.Estimate;
import dev.tenon.optimize.estimate.Estimates;
import dev.tenon.optimize.estimate.Subplan;
import dev.tenon.optimize.join.cost.CostModel;
import dev.tenon.optimize.join.graph.JoinGraph;
import dev.tenon.optimize.join.graph.JoinTree;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Lists;
import dev.tenon.plan.PartialAggregates;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.type.Storage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;

/**
 * Aggregates a subtree of a join tree partially before the joins above it, where that leaves far fewer rows (Yan and
 * Larson, "Eager Aggregation and Lazy Aggregation").
 *
 * <pre>
 * Aggregate[c.region; sum(o.total), count(*)]         Aggregate[c.region; sum(s), sum(n)]
 *   Join[o.customer = c.id]                             Join[o.customer = c.id]
 *     Scan o                                     =&gt;       Aggregate[o.customer; s = sum(o.total), n = count(*)]
 *     Scan c                                                Scan o
 *                                                         Scan c
 * </pre>
 *
 * The subtree must supply all the aggregates' arguments, and is grouped by each of its other columns that is read above
 * it. All rows of one group then have the same join partners, so the group can replace them.
 */
final class EagerAggregation {
    /** Group estimates are rough, and an aggregation that removes no rows is pure overhead. */
    private static final double MAX_GROUPS_PER_ROW = 0.7;

    private static final double MAX_COST_RATIO = 0.8;

    private final JoinTree whole;
    private final JoinGraph graph;
    private final CostModel costs;
    private final PartialAggregates aggregates;
    private final Set<Column> above;

    /** A candidate subtree, with the keys, estimate and cost of its partial aggregation. */
    record Placement(JoinTree part, List<Column> keys, Estimate groups, double cost) {}

    /** {@code above} are the columns that are read above the joins, other than by the aggregates. */
    EagerAggregation(
            JoinTree whole, JoinGraph graph, CostModel costs, PartialAggregates aggregates, Set<Column> above) {
        this.whole = whole;
        this.graph = graph;
        this.costs = costs;
        this.aggregates = aggregates;
        this.above = above;
    }

    /**
     * Splits the aggregates, unless a partial one could fail: it also sees rows that a join will drop.
     *
     * @param resolve rewrites an expression in terms of the columns of the join graph's relations
     */
    static Optional<PartialAggregates> split(
            List<AggregateCall> calls, UnaryOperator<Expression> resolve, ColumnFactory columns) {
        List<AggregateCall> resolved = Lists.map(
                calls,
                call -> new AggregateCall(
                        call.column(),
                        call.function(),
                        Lists.map(call.arguments(), resolve),
                        false,
                        resolve.apply(call.filter())));
        return resolved.stream().allMatch(EagerAggregation::maySeeExtraRows)
                ? Optional.of(PartialAggregates.keepingNames(resolved, columns))
                : Optional.empty();
    }

    /**
     * As {@link #split}, but a FILTER or CASE is evaluated in the final step, so that the partial step needs only the tables
     * of the values.
     *
     * <pre>sum(CASE WHEN c THEN x ELSE 0 END)   =&gt;   sum(CASE WHEN c THEN s ELSE 0 END) over s = sum(x)</pre>
     */
    static Optional<PartialAggregates> splitKeepingConditions(
            List<AggregateCall> calls, UnaryOperator<Expression> resolve, ColumnFactory columns) {
        List<AggregateCall> unconditional = Lists.map(
                calls,
                call -> new AggregateCall(
                        call.column(),
                        call.function(),
                        conditionalArgument(call)
                                .map(choice -> List.of(choice.branches().get(0).result()))
                                .orElse(call.arguments()),
                        false,
                        Literal.TRUE));
        if (unconditional.equals(calls)
                || !calls.stream()
                        .flatMap(call -> call.expressions().stream())
                        .allMatch(Expressions::isDeterministic)) {
            return Optional.empty();
        }
        return split(unconditional, resolve, columns).map(split -> {
            for (int index = 0; index < calls.size(); index++) {
                AggregateCall written = calls.get(index);
                split.replaceMerge(index, merge -> withConditionsOf(written, merge));
            }
            return split;
        });
    }

    /** A sum of 64-bit numbers cannot overflow, as that would take 2^63 rows. */
    private static boolean maySeeExtraRows(AggregateCall call) {
        return call.expressions().stream().allMatch(Conditions::isHarmless)
                && switch (call.function()) {
                    case COUNT, COUNT_ROWS, MIN, MAX, ANY_VALUE, BOOL_AND, BOOL_OR -> true;
                    case SUM -> call.arguments().get(0).type().storage() != Storage.WIDE;
                    default -> false;
                };
    }

    /** The argument, if it is a CASE with one branch and it makes no difference how many rows take its ELSE. */
    private static Optional<Case> conditionalArgument(AggregateCall call) {
        if (call.arguments().size() == 1
                && call.arguments().get(0) instanceof Case choice
                && choice.branches().size() == 1
                && choice.otherwise() instanceof Literal otherwise) {
            boolean addsZero = call.function() == AggregateFunction.SUM
                    && otherwise.value() instanceof Number number
                    && number.doubleValue() == 0;
            return otherwise.value() == null || addsZero ? Optional.of(choice) : Optional.empty();
        }
        return Optional.empty();
    }

    private static AggregateCall withConditionsOf(AggregateCall written, AggregateCall merge) {
        Expression part = merge.arguments().get(0);
        Expression value = conditionalArgument(written)
                .<Expression>map(choice -> new Case(
                        List.of(new Case.When(choice.branches().get(0).condition(), part)),
                        TypedExpressions.cast(choice.otherwise(), part.type(), false)))
                .orElse(part);
        return merge.over(value, written.filter());
    }

    /** The cheapest placement, if it saves enough. {@code rowCost} is the final aggregation's cost per input row. */
    Optional<Placement> choose(double rowCost) {
        List<Placement> placements = new ArrayList<>();
        descend(whole, above, false, placements);
        ToDoubleFunction<JoinTree> total =
                tree -> costs.of(tree) + rowCost * tree.estimate().rows();
        // Only a leaf's cost and estimate matter here, so any plan can stand in for its own.
        PhysicalPlan none = whole.leaves().get(0).subplan().plan();
        ToDoubleFunction<Placement> grouped = placement -> total.applyAsDouble(apply(placement, none));
        return placements.stream()
                .min(Comparator.comparingDouble(grouped))
                .filter(best -> grouped.applyAsDouble(best) < MAX_COST_RATIO * total.applyAsDouble(whole));
    }

    /** Replaces the placement's subtree by a leaf for {@code groups}, its partial aggregation. */
    JoinTree apply(Placement placement, PhysicalPlan groups) {
        double width = CostModel.width(
                Lists.concat(Lists.filter(placement.keys(), above::contains), aggregates.partColumns()));
        JoinTree.Leaf leaf = new JoinTree.Leaf(
                placement.part().relations(), new Subplan(groups, placement.groups(), placement.cost()), width);
        return replace(
                whole,
                leaf,
                placement.groups().rows() / placement.part().estimate().rows());
    }

    private void descend(JoinTree tree, Set<Column> read, boolean padded, List<Placement> placements) {
        if (!(tree instanceof JoinTree.Node node)) {
            return;
        }
        Set<Column> needed = new LinkedHashSet<>(read);
        needed.addAll(Expressions.columnsOf(Lists.concat(
                node.filters(),
                Lists.concat(node.condition().conjuncts(), node.condition().test()))));
        if (node.kind().outputsLeft()) {
            consider(node.probe(), needed, padded || node.kind().padsLeft(), placements);
        }
        // Grouping would hide the second row of a scalar subquery.
        if (node.kind().outputsRight() && node.kind() != JoinKind.SINGLE) {
            consider(node.build(), needed, padded || node.kind().padsRight(), placements);
        }
    }

    private void consider(JoinTree part, Set<Column> read, boolean padded, List<Placement> placements) {
        Predicate<Column> isInPart = column -> (graph.relationOf(column) & part.relations()) != 0;
        if (!AggregateCall.columnsReadBy(aggregates.parts()).stream().allMatch(isInPart)
                || (padded && !ignoresPaddedRows())) {
            return;
        }
        List<Column> keys = Lists.filter(read, isInPart);
        Estimate rows = part.estimate();
        Estimate groups = Estimates.aggregate(rows, keys);
        // Without keys there would be a row even for no input.
        if (!keys.isEmpty() && groups.rows() <= MAX_GROUPS_PER_ROW * rows.rows()) {
            double grouping =
                    CostModel.grouping(rows.rows(), groups.rows(), Lists.concat(keys, aggregates.partColumns()));
            placements.add(new Placement(part, keys, groups, costs.of(part) + grouping));
        }
        descend(part, read, padded, placements);
    }

    /** Whether a NULL-padded row contributes to no partial aggregate, just as a missing group contributes to no final one. */
    private boolean ignoresPaddedRows() {
        return aggregates.parts().stream()
                .allMatch(
                        call -> call.arguments().size() == 1 && call.arguments().get(0) instanceof Column);
    }

    private static JoinTree replace(JoinTree tree, JoinTree.Leaf leaf, double share) {
        if (tree.relations() == leaf.relations()) {
            return leaf;
        }
        if (tree instanceof JoinTree.Node node && (node.relations() & leaf.relations()) != 0) {
            return node.over(replace(node.probe(), leaf, share), replace(node.build(), leaf, share), share);
        }
        return tree;
    }
}
