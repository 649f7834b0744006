package dev.tenon.optimize.join;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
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
import dev.tenon.optimize.join.order.JoinCandidates;
import dev.tenon.optimize.join.order.JoinOrder;
import dev.tenon.optimize.tree.OptimizerContext;
import dev.tenon.optimize.tree.Rule;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.Lists;
import dev.tenon.plan.PartialAggregates;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.physical.PhysicalAggregate;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalProject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * Plans a tree of joins. It extracts a {@link JoinGraph}, has its relations planned, finds the {@link JoinOrder} that
 * is cheapest by the {@link CostModel}, tries {@link EagerAggregation} and {@link PredicateTransfer} on that order, and
 * builds the result with {@link PhysicalJoins}.
 */
public final class JoinPlanner {
    private final OptimizerContext context;
    private final BiFunction<LogicalPlan, Set<Column>, Subplan> inputPlanner;

    /** Joins that contain the parts of {@code aggregates}. The caller adds the merges. */
    public record Grouped(Subplan joins, PartialAggregates aggregates) {}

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
            JoinHints hints = new JoinHints(context.hints(), graph);
            AlgorithmSelection algorithms = new AlgorithmSelection(context, hints, indexes);
            builder = new PhysicalJoins(context, new JoinDecisions(context, algorithms, costs, indexes));
            List<JoinTree> leaves = new ArrayList<>();
            for (Subplan input : inputs) {
                leaves.add(new JoinTree.Leaf(
                        1L << leaves.size(),
                        input,
                        CostModel.width(Lists.filter(input.plan().columns(), carried::contains))));
            }
            tree = new JoinOrder(
                            graph.edges(),
                            new JoinCandidates(graph, costs, algorithms, hints, context.cancellation()),
                            hints)
                    .of(leaves);
            context.firedIf(Rule.JOIN_ORDER, () -> !graph.isAsWritten(plan, tree));
        }

        public Subplan plan() {
            return finish(tree, outputs);
        }

        /** The joins with an eager aggregation for this GROUP BY, if that is cheaper. */
        public Optional<Grouped> grouped(List<Expression> keys, List<AggregateCall> calls) {
            if (!context.enabled(Rule.EAGER_AGGREGATION)
                    || tree.usesIndex()
                    // A volatile condition is drawn for each pair of rows, so no group can stand for its rows.
                    || !graph.conditions().stream().allMatch(Expressions::isDeterministic)
                    // A mark is computed by its join, so no subtree below that join has it.
                    || graph.directedJoins().stream().anyMatch(join -> join.mark() != null)) {
                return Optional.empty();
            }
            return EagerAggregation.split(calls, graph::resolve, context.columns())
                    .flatMap(split -> grouped(keys, split))
                    .or(() -> EagerAggregation.splitKeepingConditions(calls, graph::resolve, context.columns())
                            .flatMap(split -> grouped(keys, split)));
        }

        private Optional<Grouped> grouped(List<Expression> keys, PartialAggregates split) {
            Set<Column> keyColumns = Expressions.columnsOf(keys);
            Set<Column> merged = AggregateCall.columnsReadBy(split.merges());
            List<Assignment> kept = Lists.filter(
                    outputs, output -> keyColumns.contains(output.column()) || merged.contains(output.column()));
            EagerAggregation eager = new EagerAggregation(tree, graph, costs, split, readBy(kept));
            double groups = tree.estimate().combinations(Lists.map(keys, graph::resolve));
            double rowCost =
                    CostModel.grouping(1, 0, Lists.concat(keyColumns, Lists.map(split.merges(), AggregateCall::column)))
                            * CostModel.cachePenalty(groups);
            return eager.choose(rowCost).map(placement -> {
                context.fired(Rule.EAGER_AGGREGATION);
                Set<Column> read =
                        Set.copyOf(Lists.concat(placement.keys(), AggregateCall.columnsReadBy(split.parts())));
                PhysicalPlan rows = finish(placement.part(), Lists.map(sorted(read), Assignment::keep))
                        .plan();
                JoinTree grouped = eager.apply(
                        placement,
                        new PhysicalAggregate(
                                rows,
                                placement.keys(),
                                split.parts(),
                                placement.groups().rows()));
                return new Grouped(
                        finish(grouped, Lists.concat(kept, Lists.map(split.partColumns(), Assignment::keep))), split);
            });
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

    private static List<Column> sorted(Set<Column> columns) {
        return columns.stream().sorted(Comparator.comparingInt(Column::id)).toList();
    }
}
