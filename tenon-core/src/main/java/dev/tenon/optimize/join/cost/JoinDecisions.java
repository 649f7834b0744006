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

/** Puts into words why a join runs as it does, and costs what it might have been instead. */
public record JoinDecisions(OptimizerContext context, AlgorithmRules rules, CostModel costs, IndexJoins indexes) {
    /** A rival is named by this many of its tables. */
    private static final int MAX_NAMED_TABLES = 3;

    private static final List<JoinAlgorithm> RIVALS =
            List.of(JoinAlgorithm.HASH, JoinAlgorithm.SORT_MERGE, JoinAlgorithm.RANGE, JoinAlgorithm.BLOCK_NESTED_LOOP);

    public JoinDecision of(JoinTree.Node node, PhysicalPlan probe) {
        List<JoinDecision.Rival> rivals = new ArrayList<>();
        node.mirrored()
                .ifPresent(mirror -> rivals.add(new JoinDecision.Rival("build on " + tables(probe), costs.of(mirror))));
        for (JoinMethod method : AlgorithmRules.methods(RIVALS, node.condition())) {
            if (method.algorithm() != node.method().algorithm()) {
                // What an index saves is mostly the scan that a runtime filter from the other side would need.
                double cost = node.method().lookup() == null
                        ? costs.of(node.using(method))
                        : eitherWay(node.using(method))
                                .mapToDouble(costs::of)
                                .min()
                                .orElseThrow();
                rivals.add(new JoinDecision.Rival(method.algorithm().label(), cost));
            }
        }
        if (node.method().lookup() == null) {
            eitherWay(node)
                    .flatMap(way -> indexes.serve(way).stream())
                    .mapToDouble(costs::of)
                    .min()
                    .ifPresent(
                            cost -> rivals.add(new JoinDecision.Rival(JoinAlgorithm.INDEX_NESTED_LOOP.label(), cost)));
        }
        return new JoinDecision(
                rules.settle(node) + "; " + sideReason(node),
                costs.of(node),
                List.copyOf(rivals),
                node.sides() == JoinTree.Sides.CHEAPEST);
    }

    private static Stream<JoinTree.Node> eitherWay(JoinTree.Node node) {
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
