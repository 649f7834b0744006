package dev.tenon.optimize.join;

import static dev.tenon.expression.Expressions.columnsOf;

import dev.tenon.error.Cancellation;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.optimize.estimate.Estimates;
import dev.tenon.optimize.estimate.Subplan;
import dev.tenon.optimize.tree.Equality;
import dev.tenon.optimize.tree.Lists;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.LogicalPlan;
import dev.tenon.plan.PhysicalPlan;
import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * Plans a tree of joins: takes it apart into a {@link JoinGraph}, has the relations planned, searches for the order that
 * the {@link CostModel} likes best, and hands that to {@link PhysicalJoins}.
 */
public final class JoinPlanner {
    private final Settings settings;
    private final ColumnFactory columns;
    private final Cancellation cancellation;
    private final AlgorithmRules rules;
    private final BiFunction<LogicalPlan, Set<Column>, Subplan> inputPlanner;

    /** {@code inputPlanner} plans a relation so that it gives at least those of some columns that it has. */
    public JoinPlanner(
            Settings settings,
            ColumnFactory columns,
            Cancellation cancellation,
            BiFunction<LogicalPlan, Set<Column>, Subplan> inputPlanner) {
        this.cancellation = cancellation;
        this.rules = new AlgorithmRules(settings);
        this.settings = settings;
        this.columns = columns;
        this.inputPlanner = inputPlanner;
    }

    /** Whether the node is a join, or a filter that is planned with the joins beneath it. */
    public boolean handles(LogicalPlan plan) {
        return JoinGraph.startsAt(plan, reorders());
    }

    public Subplan plan(LogicalPlan plan, Set<Column> needed) {
        JoinGraph graph = JoinGraph.of(plan, reorders());
        List<Assignment> outputs = Lists.map(
                Lists.filter(plan.columns(), needed::contains),
                column -> new Assignment(column, graph.resolve(column)));
        Set<Column> carried = columnsOf(Lists.map(outputs, Assignment::value));
        Set<Column> read = graph.joinColumns();
        read.addAll(carried);
        List<Subplan> inputs = Lists.map(graph.relations(), relation -> inputPlanner.apply(relation, read));
        Map<Column, Long> reach = new HashMap<>();
        CostModel costs =
                new CostModel(column -> reach.computeIfAbsent(column, unused -> filterReach(column, graph, inputs)));
        JoinTree tree = order(graph, inputs, carried, costs);
        PhysicalPlan joins = new PhysicalJoins(columns, new JoinChoices(settings, rules, costs)).build(tree, carried);
        if (outputs.stream().noneMatch(Assignment::isNew)) {
            return new Subplan(joins, tree.estimate(), costs.of(tree));
        }
        return new Subplan(
                new PhysicalPlan.Project(joins, outputs, joins.rows()),
                Estimates.project(tree.estimate(), outputs),
                costs.of(tree));
    }

    private JoinTree order(JoinGraph graph, List<Subplan> inputs, Set<Column> carried, CostModel costs) {
        List<JoinTree> leaves = new ArrayList<>();
        for (Subplan input : inputs) {
            double width = CostModel.width(Lists.filter(input.plan().columns(), carried::contains));
            leaves.add(new JoinTree.Leaf(1L << leaves.size(), input, width));
        }
        JoinCandidates candidates = new JoinCandidates(graph, costs, rules, cancellation);
        long[] neighbors = graph.neighbors();
        return DynamicProgrammingOrder.find(leaves, neighbors, candidates)
                .orElseGet(() -> GreedyOrder.find(leaves, neighbors, candidates));
    }

    /** The relations in which a runtime filter on the column, or on one that a join equates with it, finds a scan. */
    private long filterReach(Column column, JoinGraph graph, List<Subplan> inputs) {
        if (!RuntimeFilterPlacement.isEnabled(settings)) {
            return 0;
        }
        List<Column> equal = graph.equalColumns().classOf(column);
        List<Column> targets = new ArrayList<>(equal);
        for (JoinGraph.Attachment attachment : graph.attachments().values()) {
            for (Equality key : Equality.among(attachment.conditions(), equal::contains)) {
                if (key.left() instanceof Column && key.right() instanceof Column twin) {
                    targets.add(twin);
                }
            }
        }
        long reached = 0;
        for (Column target : targets) {
            long relation = graph.relationOf(target);
            reached |= RuntimeFilterPlacement.reachesScan(
                            inputs.get(Long.numberOfTrailingZeros(relation)).plan(), target)
                    ? relation
                    : 0;
        }
        return reached;
    }

    private boolean reorders() {
        return settings.get(Setting.ENABLE_OPTIMIZER) && !settings.get(Setting.DISABLE_JOIN_REORDER);
    }
}
