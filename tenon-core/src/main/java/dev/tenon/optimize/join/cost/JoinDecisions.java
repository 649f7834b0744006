package dev.tenon.optimize.join.cost;

import dev.tenon.optimize.join.graph.JoinMethod;
import dev.tenon.optimize.join.graph.JoinTree;
import dev.tenon.optimize.tree.OptimizerContext;
import dev.tenon.optimize.tree.Rule;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.JoinDecision;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalValues;
import dev.tenon.setting.Setting;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Builds the {@link JoinDecision} that EXPLAIN shows for a join: the reason for its plan, and the costs of the
 * alternatives.
 */
public record JoinDecisions(
        OptimizerContext context, AlgorithmSelection algorithms, CostModel costs, IndexJoins indexes) {
    /** A join input is described by at most this many of its tables. */
    private static final int MAX_NAMED_TABLES = 3;

    private static final List<JoinAlgorithm> ALTERNATIVES =
            List.of(JoinAlgorithm.HASH, JoinAlgorithm.SORT_MERGE, JoinAlgorithm.RANGE, JoinAlgorithm.BLOCK_NESTED_LOOP);

    public JoinDecision of(JoinTree.Node node, PhysicalPlan probe) {
        List<JoinDecision.Alternative> rejected = new ArrayList<>();
        node.mirrored()
                .ifPresent(mirror ->
                        rejected.add(new JoinDecision.Alternative("build on " + tables(probe), costs.of(mirror))));
        for (JoinMethod method : AlgorithmSelection.methods(ALTERNATIVES, node.condition())) {
            if (method.algorithm() != node.method().algorithm()) {
                // An index mostly saves the scan that a runtime filter from the other side would prune, so both build
                // sides are costed.
                double cost = node.method().lookup() == null
                        ? costs.of(node.using(method))
                        : withEitherBuildSide(node.using(method))
                                .mapToDouble(costs::of)
                                .min()
                                .orElseThrow();
                rejected.add(new JoinDecision.Alternative(method.algorithm().label(), cost));
            }
        }
        if (node.method().lookup() == null) {
            withEitherBuildSide(node)
                    .flatMap(candidate -> indexes.withIndex(candidate).stream())
                    .mapToDouble(costs::of)
                    .min()
                    .ifPresent(cost ->
                            rejected.add(new JoinDecision.Alternative(JoinAlgorithm.INDEX_NESTED_LOOP.label(), cost)));
        }
        return new JoinDecision(
                algorithms.explainChoice(node) + "; " + sideReason(node),
                costs.of(node),
                List.copyOf(rejected),
                node.sides() == JoinTree.Sides.CHEAPEST);
    }

    private static Stream<JoinTree.Node> withEitherBuildSide(JoinTree.Node node) {
        return Stream.concat(Stream.of(node), node.mirrored().stream());
    }

    private String sideReason(JoinTree.Node node) {
        if (node.kind().mirrored().isEmpty()) {
            return "this kind builds on its subquery";
        } else if (node.sides() == JoinTree.Sides.HINTED) {
            return "build side as hinted";
        } else if (node.sides() == JoinTree.Sides.CHEAPEST) {
            return "cheapest order and build side";
        } else if (!context.settings().get(Setting.ENABLE_OPTIMIZER)) {
            return "as written, since enable_optimizer is off";
        }
        if (context.settings().get(Setting.DISABLE_JOIN_REORDER)) {
            return "as written, by disable_join_reorder";
        }
        return "as written, by " + (context.enabled(Rule.JOIN_ORDER) ? "STRAIGHT_JOIN or a hint" : "disabled_rules");
    }

    public static String tables(PhysicalPlan plan) {
        Set<String> names = new LinkedHashSet<>();
        collectTables(plan, names);
        String listed = names.stream().limit(MAX_NAMED_TABLES).collect(Collectors.joining(" + "));
        return names.size() > MAX_NAMED_TABLES ? listed + " + " + (names.size() - MAX_NAMED_TABLES) + " more" : listed;
    }

    private static void collectTables(PhysicalPlan plan, Set<String> names) {
        if (plan instanceof PhysicalPlan.NamedLeaf leaf) {
            names.add(leaf.alias());
        } else if (plan instanceof PhysicalValues) {
            names.add("values");
        }
        plan.inputs().forEach(input -> collectTables(input, names));
    }
}
