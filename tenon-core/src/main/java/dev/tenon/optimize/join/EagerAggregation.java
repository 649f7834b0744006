package dev.tenon.optimize.join;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expressions;
import dev.tenon.optimize.estimate.Estimate;
import dev.tenon.optimize.estimate.Estimates;
import dev.tenon.optimize.estimate.Subplan;
import dev.tenon.optimize.join.cost.CostModel;
import dev.tenon.optimize.join.graph.JoinGraph;
import dev.tenon.optimize.join.graph.JoinTree;
import dev.tenon.optimize.tree.Lists;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.physical.PhysicalPlan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/**
 * Groups the rows of part of a join tree before the joins above it, where that leaves far fewer (Yan and Larson, "Eager
 * Aggregation and Lazy Aggregation").
 *
 * <pre>
 * Aggregate[c.region; sum(o.total), count(*)]         Aggregate[c.region; sum(s), sum(n)]
 *   Join[o.customer = c.id]                             Join[o.customer = c.id]
 *     Scan o                                     =&gt;       Aggregate[o.customer; s = sum(o.total), n = count(*)]
 *     Scan c                                                Scan o
 *                                                         Scan c
 * </pre>
 *
 * The part must have all the aggregates' arguments, and is grouped by every other column that is read above it. The rows
 * of one group then meet the same partners, so the group stands for them all.
 */
final class EagerAggregation {
    /** Estimates of groups are rough, and a grouping that removes no rows is pure loss. */
    private static final double MAX_GROUPS_PER_ROW = 0.7;

    private static final double MAX_COST_RATIO = 0.8;

    private final JoinTree whole;
    private final JoinGraph graph;
    private final CostModel costs;
    private final SplitAggregates aggregates;
    private final Set<Column> above;

    /** A part of the tree and how it would be grouped. */
    record Placement(JoinTree part, List<Column> keys, Estimate groups, double cost) {}

    /** {@code above} has the columns that are read over the joins, other than by the aggregates. */
    EagerAggregation(JoinTree whole, JoinGraph graph, CostModel costs, SplitAggregates aggregates, Set<Column> above) {
        this.whole = whole;
        this.graph = graph;
        this.costs = costs;
        this.aggregates = aggregates;
        this.above = above;
    }

    /** The best place, if one pays. {@code rowCost} is what the final grouping spends on a row. */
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

    /** The tree with a plan of the groups in the place of the part. */
    JoinTree apply(Placement placement, PhysicalPlan groups) {
        double width = CostModel.width(
                Lists.concat(Lists.filter(placement.keys(), above::contains), aggregates.partialColumns()));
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
                Lists.concat(node.condition().terms(), node.condition().test()))));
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
        if (!aggregates.arguments().stream().allMatch(isInPart) || (padded && !aggregates.ignoresPaddedRows())) {
            return;
        }
        List<Column> keys = Lists.filter(read, isInPart);
        Estimate rows = part.estimate();
        Estimate groups = Estimates.aggregate(rows, keys);
        // Without keys there would be a row even for no input.
        if (!keys.isEmpty() && groups.rows() <= MAX_GROUPS_PER_ROW * rows.rows()) {
            double grouping =
                    CostModel.grouping(rows.rows(), groups.rows(), Lists.concat(keys, aggregates.partialColumns()));
            placements.add(new Placement(part, keys, groups, costs.of(part) + grouping));
        }
        descend(part, read, padded, placements);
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
