package dev.tenon.optimize.reduce;

import dev.tenon.error.Cancellation;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.optimize.estimate.ColumnEstimate;
import dev.tenon.optimize.estimate.Estimate;
import dev.tenon.optimize.estimate.Estimates;
import dev.tenon.optimize.estimate.JoinEstimates;
import dev.tenon.optimize.estimate.Subplan;
import dev.tenon.optimize.join.JoinPlanner;
import dev.tenon.optimize.join.cost.CostModel;
import dev.tenon.optimize.join.graph.JoinCondition;
import dev.tenon.optimize.join.graph.JoinGraph;
import dev.tenon.optimize.join.graph.JoinMethod;
import dev.tenon.optimize.join.graph.JoinTree;
import dev.tenon.optimize.reduce.Reduction.Kind;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Lists;
import dev.tenon.plan.physical.PhysicalAggregate;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.type.Storage;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Chooses a join order and a set of {@link Reduction}s by cost. It tries the cheapest ordinary order and, if that multiplies
 * rows, the best of the {@link RootedOrders}. On each, it starts from all reductions or from the best single one, and adds
 * or drops one at a time while the cost falls. Joins are costed with their {@link Fanout#skew}.
 */
final class ReductionSearch {
    /** A gain that is smaller than the error of the estimates is not worth the memory. */
    private static final double MAX_COST_RATIO = 0.8;

    /** How often each reduction is reconsidered. */
    private static final int ROUNDS = 2;

    /** The probe and the output of the join that finds the rows to subtract, in probes of a small hash table. */
    private static final double SUBTRACT_ROW = 3;

    /** Noting that a group which needs no lookup has a row, in the same unit. */
    private static final double MARK_SLOT = 0.3;

    /** Updating one of its states, which misses the cache nearly as a probe does. */
    private static final double UPDATE_STATE = 0.8;

    /** Well within what the executor takes for a dense range. */
    private static final double MAX_SLOTS_PER_GROUP = 3;

    private final JoinPlanner.Ordered joins;
    private final JoinGraph graph;
    private final @Nullable Aggregation above;
    private final Cancellation cancellation;
    private final IdentityHashMap<JoinTree.Leaf, JoinTree> groupedInputs = new IdentityHashMap<>(1);
    private final CostModel costs;

    /** A join order with the reductions that are applied to it. {@code rows} are those that its last join then makes. */
    record Choice(
            JoinTree tree,
            List<Reduction> reductions,
            @Nullable Aggregation above,
            double rows,
            double cost) {
        Choice or(Choice other) {
            return other.cost < cost ? other : this;
        }
    }

    /** {@code above} is null if the joins' reader takes all their rows. */
    ReductionSearch(JoinPlanner.Ordered joins, @Nullable Aggregation above, Cancellation cancellation) {
        this.joins = joins;
        this.graph = joins.graph();
        this.above = above;
        this.costs = joins.costs().withGroupings(groupedInputs);
        this.cancellation = cancellation;
    }

    /** The cheapest choice, if it saves enough. */
    Optional<Choice> choose() {
        JoinTree ordinary = joins.tree();
        boolean multiplies = Fanout.hasMultiplyingJoin(ordinary);
        // A volatile condition is drawn for each pair of rows, so no group can stand for its rows.
        if (!graph.conditions().stream().allMatch(Expressions::isDeterministic)
                || (!multiplies && ordinary.usesIndex())) {
            return Optional.empty();
        }
        boolean keepsJoins = !joins.hints().orders().isEmpty();
        Function<JoinTree, List<Reduction>> legal = tree -> LegalReductions.of(tree, graph, above, keepsJoins);
        List<Reduction> ofOrdinary = legal.apply(ordinary);
        boolean reorders = multiplies && !keepsJoins && ordinary.leaves().size() > 2;
        if (ofOrdinary.isEmpty() && !reorders) {
            return Optional.empty();
        }
        Choice best = improved(ordinary, ofOrdinary);
        if (reorders) {
            long keyed = above == null ? 0 : graph.relationsOf(Expressions.and(above.keyValues()));
            best = RootedOrders.of(joins, keyed).stream()
                    .map(tree -> costed(tree, legal.apply(tree)))
                    .reduce(Choice::or)
                    .map(rooted -> improved(rooted.tree(), legal.apply(rooted.tree())))
                    .map(best::or)
                    .orElse(best);
        }
        return Optional.of(best)
                .filter(choice -> !choice.reductions().isEmpty()
                        && choice.cost()
                                < MAX_COST_RATIO * costed(ordinary, List.of()).cost());
    }

    private Choice improved(JoinTree tree, List<Reduction> legal) {
        Choice best = costed(tree, legal);
        if (legal.size() < 2) {
            return best;
        }
        for (Reduction reduction : legal) {
            best = best.or(costed(tree, List.of(reduction)));
        }
        for (int round = 0; round < ROUNDS; round++) {
            double before = best.cost();
            for (Reduction toggled : legal) {
                List<Reduction> chosen = best.reductions();
                best = best.or(
                        costed(tree, Lists.filter(legal, other -> chosen.contains(other) != other.equals(toggled))));
            }
            if (best.cost() == before) {
                break;
            }
        }
        return best;
    }

    /** The choice of those of the reductions that have an effect together. */
    private Choice costed(JoinTree tree, List<Reduction> wanted) {
        cancellation.check();
        groupedInputs.clear();
        List<Reduction> applied = new ArrayList<>();
        JoinTree reduced = reduced(tree, wanted, applied);
        double cost = costs.of(reduced);
        if (above != null) {
            List<Column> columns = Lists.concat(
                    Lists.map(above.written().keys(), Assignment::column),
                    Lists.map(above.calls(), call -> call.call().column()));
            cost += CostModel.grouping(reduced.estimate().rows(), 0, columns)
                    * CostModel.cachePenalty(reduced.estimate().combinations(above.keyValues()));
        }
        return new Choice(tree, applied, above, reduced.estimate().rows(), cost);
    }

    /** The tree with a leaf in place of each grouped subtree, and new estimates. It serves only for costing. */
    private JoinTree reduced(JoinTree tree, List<Reduction> wanted, List<Reduction> applied) {
        if (!(tree instanceof JoinTree.Node node)) {
            return tree;
        }
        Reduction ofJoin = Reduction.ofJoin(node, wanted).orElse(null);
        if (ofJoin == null) {
            JoinTree probe = input(node, node.probe(), wanted, applied);
            return rejoined(node, node.kind(), probe, input(node, node.build(), wanted, applied));
        }
        applied.add(ofJoin);
        JoinTree other = input(node, ofJoin.otherInput(node), wanted, applied);
        if (ofJoin.kind() == Kind.REMOVE) {
            return other;
        }
        boolean isBuild = ofJoin.relations() == node.build().relations();
        JoinKind semi = isBuild ? JoinKind.LEFT_SEMI : JoinKind.RIGHT_SEMI;
        JoinKind kind = ofJoin.kind() == Kind.SEMI_JOIN ? semi : node.kind();
        JoinTree input = ofJoin.kind() == Kind.SEMI_JOIN
                ? input(node, ofJoin.input(node), wanted, applied)
                : subtracted(reduced(ofJoin.input(node), wanted, applied), ofJoin, other);
        return isBuild ? rejoined(node, kind, other, input) : rejoined(node, kind, input, other);
    }

    private JoinTree input(JoinTree.Node parent, JoinTree input, List<Reduction> wanted, List<Reduction> applied) {
        JoinTree rows = reduced(input, wanted, applied);
        Reduction grouping = Reduction.grouping(input, wanted).orElse(null);
        if (grouping == null) {
            return rows;
        }
        JoinTree.Leaf groups = grouped(rows, grouping.relations(), grouping.keys(), 0);
        if (groups.estimate().rows()
                        > LegalReductions.MAX_GROUPS_PER_ROW * rows.estimate().rows()
                && Fanout.skew(parent) == 1) {
            return rows;
        }
        applied.add(grouping);
        return groups;
    }

    private JoinTree subtracted(JoinTree rows, Reduction reduction, JoinTree other) {
        List<Expression> keys = Lists.concat(
                reduction.keys(), List.of(reduction.unequalOf(graph).right()));
        JoinTree.Leaf own = grouped(rows, reduction.relations(), keys, 0);
        double groups = own.estimate().rows();
        double lookups =
                (groups * (CostModel.BUILD_ROW + own.width()) + other.estimate().rows() * SUBTRACT_ROW)
                        * CostModel.cachePenalty(groups);
        return grouped(own, reduction.relations(), reduction.keys(), lookups);
    }

    private JoinTree.Leaf grouped(JoinTree rows, long relations, List<Expression> keys, double extraCost) {
        List<Column> keyColumns = List.copyOf(Expressions.columnsOf(keys));
        double count = LegalReductions.groups(rows.estimate(), keys, graph);
        Estimate byColumns = Estimates.aggregate(rows.estimate(), keyColumns);
        List<Column> partials = partialColumns(relations);
        List<Column> columns = Lists.concat(keyColumns, partials);
        double input = rows.estimate().rows();
        double grouping = isDense(rows.estimate(), keys)
                ? input * (MARK_SLOT + UPDATE_STATE * partials.size() * CostModel.cachePenalty(count))
                        + count * CostModel.width(columns)
                : CostModel.grouping(input, count, columns);
        // Only the cost and the estimate matter, so any input can stand in for the real one.
        PhysicalPlan plan = new PhysicalAggregate(rows.leaves().get(0).subplan().plan(), keyColumns, List.of(), count);
        Set<Column> carried = above == null ? Set.of() : Expressions.columnsOf(above.keyValues());
        JoinTree.Leaf groups = new JoinTree.Leaf(
                relations,
                new Subplan(plan, byColumns.scaled(count / byColumns.rows()), grouping + extraCost),
                CostModel.width(Lists.concat(Lists.filter(keyColumns, carried::contains), partials)));
        groupedInputs.put(groups, rows);
        return groups;
    }

    /** Whether the groups will be slots of arrays, indexed by one integer key with many values and few gaps. */
    private static boolean isDense(Estimate rows, List<Expression> keys) {
        if (keys.size() != 1 || keys.get(0).type().storage() != Storage.LONG) {
            return false;
        }
        ColumnEstimate key = rows.of(keys.get(0));
        return CostModel.cachePenalty(key.distinct()) > 1
                && key.max() - key.min() < MAX_SLOTS_PER_GROUP * key.distinct();
    }

    /** Stand-ins for the partial results of these relations, which have their width. */
    private List<Column> partialColumns(long relations) {
        List<Measure> measures = above == null ? List.of() : above.measures();
        return measures.stream()
                .flatMap(measure -> measure.within(relations).step(List.of(), UnaryOperator.identity(), true).stream())
                .distinct()
                .map(step -> new Column(-1, "", step.type()))
                .toList();
    }

    /** The join over other inputs, with the cheaper build side. */
    private JoinTree rejoined(JoinTree.Node node, JoinKind kind, JoinTree probe, JoinTree build) {
        JoinCondition condition = node.condition();
        Estimate joined = JoinEstimates.of(
                        kind, probe.estimate(), build.estimate(), condition.keys(), condition.residual())
                .scaled(Fanout.skew(kind, condition.keys(), probe.estimate(), build.estimate()));
        boolean losesIndex = node.method().lookup() != null && (kind != node.kind() || !build.equals(node.build()));
        JoinTree.Node join = new JoinTree.Node(
                kind,
                probe,
                build,
                condition,
                losesIndex ? JoinMethod.ofFetchedRows(condition).orElseThrow() : node.method(),
                node.mark(),
                node.sides(),
                node.filters(),
                joined,
                Estimates.filter(joined, node.filters()),
                node.relations(),
                probe.width() + build.width());
        return join.mirrored()
                .filter(mirror -> costs.of(mirror) < costs.of(join))
                .orElse(join);
    }
}
