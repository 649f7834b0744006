package dev.tenon.optimize.join;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expressions;
import dev.tenon.optimize.estimate.Estimates;
import dev.tenon.optimize.estimate.Subplan;
import dev.tenon.optimize.filter.RuntimeFilterPlacement;
import dev.tenon.optimize.join.cost.AlgorithmSelection;
import dev.tenon.optimize.join.cost.CostModel;
import dev.tenon.optimize.join.cost.IndexJoins;
import dev.tenon.optimize.join.cost.JoinDecisions;
import dev.tenon.optimize.join.graph.FilterTargets;
import dev.tenon.optimize.join.graph.JoinGraph;
import dev.tenon.optimize.join.graph.JoinHints;
import dev.tenon.optimize.join.graph.JoinTree;
import dev.tenon.optimize.join.multiway.MultiwayJoins;
import dev.tenon.optimize.join.order.JoinCandidates;
import dev.tenon.optimize.join.order.JoinOrder;
import dev.tenon.optimize.tree.OptimizerContext;
import dev.tenon.optimize.tree.Rule;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalProject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * Plans a tree of joins. It extracts a {@link JoinGraph}, has its relations planned, finds the {@link JoinOrder} that
 * is cheapest by the {@link CostModel}, tries {@link PredicateTransfer} on that order, and builds the result with
 * {@link PhysicalJoins}.
 */
public final class JoinPlanner {
    private final OptimizerContext context;
    private final BiFunction<LogicalPlan, Set<Column>, Subplan> inputPlanner;

    /** {@code inputPlanner} plans a relation so that it outputs at least those of the given columns that it has. */
    public JoinPlanner(OptimizerContext context, BiFunction<LogicalPlan, Set<Column>, Subplan> inputPlanner) {
        this.context = context;
        this.inputPlanner = inputPlanner;
    }

    /** Whether the node is a join, or a filter that is planned with the joins below it. */
    public boolean handles(LogicalPlan plan) {
        return JoinGraph.startsAt(plan, reorders());
    }

    /** Orders the joins, for a reader that needs these columns. */
    public Ordered order(LogicalPlan plan, Set<Column> needed) {
        return new Ordered(plan, needed);
    }

    private boolean reorders() {
        return context.enabled(Rule.JOIN_ORDER);
    }

    /** A join graph and its cheapest tree. */
    public final class Ordered {
        private final JoinGraph graph;
        private final List<Assignment> outputs;
        private final List<Subplan> inputs;
        private final CostModel costs;
        private final JoinHints hints;
        private final JoinCandidates candidates;
        private final List<JoinTree> leaves = new ArrayList<>();
        private final PhysicalJoins builder;
        private final JoinTree tree;

        private Ordered(LogicalPlan plan, Set<Column> needed) {
            graph = JoinGraph.of(plan, reorders());
            outputs = Lists.map(
                    Lists.filter(plan.columns(), needed::contains),
                    column -> new Assignment(column, graph.resolve(column)));
            Set<Column> carried = readBy(outputs);
            Set<Column> read = withJoinColumns(carried);
            inputs = Lists.map(graph.relations(), relation -> inputPlanner.apply(relation, read));
            Map<Column, Long> reach = new HashMap<>();
            IndexJoins indexes = new IndexJoins(context.settings());
            costs = new CostModel(column -> reach.computeIfAbsent(column, this::filterReach), indexes);
            hints = new JoinHints(context.hints(), graph);
            AlgorithmSelection algorithms = new AlgorithmSelection(context, hints, indexes);
            builder = new PhysicalJoins(context, new JoinDecisions(context, algorithms, costs, indexes));
            for (Subplan input : inputs) {
                leaves.add(new JoinTree.Leaf(
                        1L << leaves.size(),
                        input,
                        CostModel.width(Lists.filter(input.plan().columns(), carried::contains))));
            }
            candidates = new JoinCandidates(graph, costs, algorithms, hints, context.cancellation());
            JoinOrder order = new JoinOrder(graph.edges(), candidates, hints);
            tree = new MultiwayJoins(context, graph, costs, hints, carried).choose(leaves, order::of);
            context.firedIf(Rule.JOIN_ORDER, () -> !graph.isAsWritten(plan, tree));
        }

        public Subplan plan() {
            return finish(tree, outputs);
        }

        public JoinGraph graph() {
            return graph;
        }

        public JoinTree tree() {
            return tree;
        }

        /** The plan of each relation of the graph. */
        public List<Subplan> inputs() {
            return inputs;
        }

        /** The cheapest binary joins of the relations in one leaf of the tree. */
        public JoinTree binaryJoins(JoinTree.Leaf leaf) {
            return new JoinOrder(graph.edges(), candidates, hints)
                    .of(Lists.filter(leaves, relation -> (relation.relations() & leaf.relations()) != 0));
        }

        public CostModel costs() {
            return costs;
        }

        public JoinHints hints() {
            return hints;
        }

        public JoinCandidates candidates() {
            return candidates;
        }

        public List<Column> outputs() {
            return Lists.map(outputs, Assignment::column);
        }

        private Subplan finish(JoinTree chosen, List<Assignment> results) {
            Set<Column> carried = readBy(results);
            PredicateTransfer.Result transfer =
                    PredicateTransfer.apply(chosen, graph, costs, withJoinColumns(carried), context);
            PhysicalPlan joins = transfer.around().apply(builder.build(transfer.tree(), carried));
            return results.stream().noneMatch(Assignment::isNew)
                    ? new Subplan(joins, chosen.estimate(), transfer.cost())
                    : new Subplan(
                            new PhysicalProject(joins, results, joins.rows()),
                            Estimates.project(chosen.estimate(), results),
                            transfer.cost());
        }

        /** The relations in which a runtime filter on the column, or on a column equal to it, reaches a scan. */
        private long filterReach(Column column) {
            long reached = 0;
            if (context.enabled(Rule.RUNTIME_FILTER_PLACEMENT)) {
                for (Column target : Lists.concat(List.of(column), new FilterTargets(graph).targetsOf(column))) {
                    long relation = graph.relationOf(target);
                    reached |= RuntimeFilterPlacement.reachesScan(
                                    inputs.get(Long.numberOfTrailingZeros(relation))
                                            .plan(),
                                    target)
                            ? relation
                            : 0;
                }
            }
            return reached;
        }

        private Set<Column> withJoinColumns(Set<Column> carried) {
            Set<Column> read = graph.joinColumns();
            read.addAll(carried);
            return read;
        }
    }

    private static Set<Column> readBy(List<Assignment> assignments) {
        return Expressions.columnsOf(Lists.map(assignments, Assignment::value));
    }
}
