package dev.tenon.optimize.join;

import static java.util.Objects.requireNonNull;

import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.optimize.estimate.Subplan;
import dev.tenon.optimize.filter.RuntimeFilterPlacement;
import dev.tenon.optimize.join.cost.CostModel;
import dev.tenon.optimize.join.cost.JoinDecisions;
import dev.tenon.optimize.join.cost.TransferSchedule;
import dev.tenon.optimize.join.graph.JoinGraph;
import dev.tenon.optimize.join.graph.JoinTree;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.OptimizerContext;
import dev.tenon.optimize.tree.Rule;
import dev.tenon.plan.Lists;
import dev.tenon.plan.RuntimeFilter;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalSharedScan;
import dev.tenon.plan.physical.PhysicalWith;
import dev.tenon.setting.PredicateTransferMode;
import dev.tenon.setting.Setting;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Propagates key filters along chains of joins in both directions, before any join runs (Yang et al., "Predicate
 * Transfer", CIDR 2024). A join's own runtime filters go only from its build side to its probe side. These also reach
 * build sides, and so shrink hash tables whatever the join order is.
 *
 * <pre>
 * Join[l.order = o.id]              With p' = Scan p                 makes #1 of p.id
 *   Join[l.part = p.id]               With l' = Scan l, using #1     makes #2 of l.order
 *     Scan l                    =&gt;      Join
 *     Filter Scan p                       Join l', p'
 *   Scan o                                Scan o, using #2
 * </pre>
 *
 * As in RPT+, not every table takes part. The leaf with the fewest remaining rows is materialized first, and so on
 * while some leaf has a selective filter to send. Materializations that cost more than they save are then dropped. A
 * filter is built from the same rows that the joins later read, so it is correct whichever other filters were applied.
 */
final class PredicateTransfer {
    /** A filter must remove at least half of its target's rows. */
    private static final double MAX_SHARE = 0.5;

    /** A gain that is smaller than the error of the estimates is not worth the memory. */
    private static final double MAX_COST_RATIO = 0.85;

    /** Below a few milliseconds of work, planning would take longer than it saves. */
    private static final double MIN_COST = 300_000;

    /** The search takes time in the fourth power of the number of leaves. */
    private static final int MAX_LEAVES = 24;

    private final JoinTree tree;
    private final CostModel costs;
    private final TransferChannels channels;

    /** The tree over the materialized and filtered leaves. {@code around} wraps its plan in their WITH nodes. */
    record Result(JoinTree tree, double cost, UnaryOperator<PhysicalPlan> around) {}

    private PredicateTransfer(JoinTree tree, JoinGraph graph, CostModel costs) {
        this.tree = tree;
        this.costs = costs;
        this.channels = TransferChannels.of(tree, graph);
    }

    /** {@code read} has the columns that are needed of the leaves. */
    static Result apply(JoinTree tree, JoinGraph graph, CostModel costs, Set<Column> read, OptimizerContext context) {
        PredicateTransferMode mode = context.settings().get(Setting.PREDICATE_TRANSFER);
        Result unchanged = new Result(tree, costs.of(tree), UnaryOperator.identity());
        if (!context.enabled(Rule.PREDICATE_TRANSFER)
                || tree.leaves().size() > MAX_LEAVES
                // Materialized rows have no indexes or buckets.
                || tree.usesIndex()
                || Colocation.hasTwoOfOneGroup(
                        Lists.map(tree.leaves(), leaf -> leaf.subplan().plan()))
                || (mode == PredicateTransferMode.AUTO && unchanged.cost() < MIN_COST)
                // Filters make more rows look unmatched, which a condition that can fail must not see.
                || graph.conditions().stream().anyMatch(Conditions::needsGuard)) {
            return unchanged;
        }
        PredicateTransfer transfer = new PredicateTransfer(tree, graph, costs);
        TransferSchedule schedule =
                mode == PredicateTransferMode.ALWAYS ? transfer.forwardAndBackward() : transfer.cheapest();
        boolean pays =
                mode == PredicateTransferMode.ALWAYS || transfer.cost(schedule) < MAX_COST_RATIO * unchanged.cost();
        context.firedIf(
                Rule.PREDICATE_TRANSFER,
                () -> pays && !schedule.materializations().isEmpty());
        return pays ? transfer.plan(schedule, read, context.columns()) : unchanged;
    }

    private TransferSchedule forwardAndBackward() {
        TransferSchedule schedule = new TransferSchedule(channels.all(), Double.POSITIVE_INFINITY);
        List<JoinTree.Leaf> leaves = new ArrayList<>(tree.leaves());
        leaves.sort(Comparator.comparingDouble(leaf -> leaf.estimate().rows()));
        leaves.forEach(schedule::materialize);
        for (int index = leaves.size() - 2; index > 0; index--) {
            schedule.materialize(leaves.get(index));
        }
        return schedule;
    }

    private TransferSchedule cheapest() {
        List<JoinTree.Leaf> order = smallestFirst();
        TransferSchedule best = schedule(order);
        double least = cost(best);
        for (int index = order.size() - 1; index >= 0; index--) {
            List<JoinTree.Leaf> shorter = Lists.concat(order.subList(0, index), order.subList(index + 1, order.size()));
            TransferSchedule candidate = schedule(shorter);
            double cost = cost(candidate);
            if (cost <= least) {
                order = shorter;
                best = candidate;
                least = cost;
            }
        }
        return best;
    }

    private List<JoinTree.Leaf> smallestFirst() {
        TransferSchedule schedule = new TransferSchedule(channels.all(), MAX_SHARE);
        List<JoinTree.Leaf> leaves = tree.leaves();
        for (int step = 0; step < 2 * leaves.size(); step++) {
            Optional<JoinTree.Leaf> next = leaves.stream()
                    .filter(leaf -> !schedule.offers(leaf).isEmpty())
                    .min(Comparator.comparingDouble(schedule::rows));
            if (next.isEmpty()) {
                break;
            }
            schedule.materialize(next.get());
        }
        return Lists.map(schedule.materializations(), TransferSchedule.Materialization::leaf);
    }

    private TransferSchedule schedule(List<JoinTree.Leaf> order) {
        TransferSchedule schedule = new TransferSchedule(channels.all(), MAX_SHARE);
        order.forEach(schedule::materialize);
        return schedule;
    }

    private double cost(TransferSchedule schedule) {
        return schedule.cost() + costs.after(schedule).of(tree);
    }

    private Result plan(TransferSchedule schedule, Set<Column> read, ColumnFactory ids) {
        Map<Long, PhysicalPlan> plans = new HashMap<>();
        tree.leaves().forEach(leaf -> plans.put(leaf.relations(), leaf.subplan().pruned(read)));
        Function<PhysicalPlan, PhysicalPlan> around = Function.identity();
        for (TransferSchedule.Materialization step : schedule.materializations()) {
            PhysicalPlan rows = requireNonNull(plans.get(step.leaf().relations()));
            Set<RuntimeFilter> filters = new LinkedHashSet<>();
            for (TransferChannels.Sent sent : channels.filtersOf(step, ids)) {
                filters.add(sent.made());
                plans.computeIfPresent(
                        sent.target(), (unused, target) -> RuntimeFilterPlacement.attach(target, sent.used()));
            }
            int id = ids.nextId();
            String name = JoinDecisions.tables(step.leaf().subplan().plan());
            plans.put(
                    step.leaf().relations(),
                    new PhysicalSharedScan(id, name, rows.columns(), rows.columns(), List.of(), rows.rows()));
            around = around.compose(body -> new PhysicalWith(id, name, rows, List.copyOf(filters), body, body.rows()));
        }
        return new Result(replaceLeaves(tree, plans), cost(schedule), around::apply);
    }

    private static JoinTree replaceLeaves(JoinTree tree, Map<Long, PhysicalPlan> plans) {
        return tree.match(
                leaf -> new JoinTree.Leaf(
                        leaf.relations(),
                        new Subplan(
                                requireNonNull(plans.get(leaf.relations())),
                                leaf.estimate(),
                                leaf.subplan().cost()),
                        leaf.width()),
                node -> node.over(replaceLeaves(node.probe(), plans), replaceLeaves(node.build(), plans), 1));
    }
}
