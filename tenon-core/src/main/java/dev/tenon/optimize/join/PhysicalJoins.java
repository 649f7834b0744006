package dev.tenon.optimize.join;

import static dev.tenon.expression.Expressions.columnsOf;
import static dev.tenon.expression.Expressions.conjuncts;

import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Expression;
import dev.tenon.expression.ExpressionPrinter;
import dev.tenon.expression.Expressions;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.Equality;
import dev.tenon.optimize.tree.Lists;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.Choice;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.JoinKey.NullRule;
import dev.tenon.plan.JoinSearch;
import dev.tenon.plan.Mark;
import dev.tenon.plan.PhysicalPlan;
import dev.tenon.plan.PhysicalPlans;
import dev.tenon.setting.JoinAlgorithmSetting;
import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Turns the chosen join tree into physical joins: picks algorithms, computes keys, and records each {@link Choice}. */
final class PhysicalJoins {
    /** A rival is named by this many of its tables. */
    private static final int MAX_NAMED_TABLES = 3;

    private final Settings settings;
    private final ColumnFactory columns;
    private final CostModel costs;

    PhysicalJoins(Settings settings, ColumnFactory columns, CostModel costs) {
        this.settings = settings;
        this.columns = columns;
        this.costs = costs;
    }

    /** A plan with at least those of the needed columns that the tree has. */
    PhysicalPlan build(JoinTree tree, Set<Column> needed) {
        if (tree instanceof JoinTree.Leaf leaf) {
            return leaf.subplan().plan();
        }
        JoinTree.Node node = (JoinTree.Node) tree;
        PhysicalPlan join = join(node, with(needed, node.filters()));
        return node.filters().isEmpty()
                ? join
                : new PhysicalPlan.Filter(
                        join, Expressions.and(node.filters()), node.estimate().rows());
    }

    private PhysicalPlan join(JoinTree.Node node, Set<Column> needed) {
        Mark mark = node.mark();
        List<Expression> test = mark == null ? List.of() : conjuncts(mark.test());
        Set<Column> read = with(needed, Lists.concat(node.condition().all(), test));
        Side probe = new Side(build(node.probe(), read));
        Side build = new Side(build(node.build(), read));
        boolean mayHash = settings.get(Setting.JOIN_ALGORITHM) != JoinAlgorithmSetting.BLOCK_NESTED_LOOP;
        List<JoinKey> keys = new ArrayList<>();
        List<Expression> residual =
                mayHash ? node.condition().residual() : node.condition().all();
        for (Equality key : mayHash ? node.condition().keys() : List.<Equality>of()) {
            keys.add(new JoinKey(
                    probe.key(key.left()),
                    build.key(key.right()),
                    key.matchesNull() ? NullRule.MATCHES_NULL : NullRule.NO_MATCH));
        }
        boolean guarded = !keys.isEmpty() || !residual.isEmpty();
        List<Expression> untested = new ArrayList<>();
        for (Expression term : test) {
            Equality.of(term, probe.input.columns()::contains)
                    .filter(key -> mayHash && !key.matchesNull() && !(guarded && Conditions.needsGuard(term)))
                    .ifPresentOrElse(
                            key -> keys.add(
                                    new JoinKey(probe.key(key.left()), build.key(key.right()), NullRule.UNKNOWN)),
                            () -> untested.add(term));
        }
        List<Column> outputs = new ArrayList<>(node.kind().outputsLeft() ? probe.input.columns() : List.of());
        outputs.addAll(node.kind().outputsRight() ? build.input.columns() : List.of());
        outputs.addAll(mark == null ? List.of() : List.of(mark.column()));
        Set<Column> held = with(needed, Lists.concat(residual, untested));
        return new PhysicalPlan.Join(
                keys.isEmpty() ? JoinAlgorithm.BLOCK_NESTED_LOOP : JoinAlgorithm.HASH,
                node.kind(),
                probe.plan(held),
                build.plan(held),
                JoinSearch.byKeys(List.copyOf(keys)),
                Expressions.and(residual),
                mark == null ? null : new Mark(mark.column(), Expressions.and(untested)),
                Lists.filter(outputs, needed::contains),
                List.of(),
                choice(node, !keys.isEmpty(), probe.input),
                node.joined().rows());
    }

    private Choice choice(JoinTree.Node node, boolean hashed, PhysicalPlan probe) {
        List<Choice.Rival> rivals = new ArrayList<>();
        node.mirrored()
                .ifPresent(mirror -> rivals.add(new Choice.Rival(
                        "build on " + tables(probe), hashed ? costs.of(mirror) : costs.asNestedLoop(mirror))));
        if (hashed) {
            rivals.add(new Choice.Rival("block nested loop", costs.asNestedLoop(node)));
        }
        return new Choice(
                algorithmReason(hashed) + "; " + sideReason(node),
                hashed ? costs.of(node) : costs.asNestedLoop(node),
                List.copyOf(rivals));
    }

    private String algorithmReason(boolean hashed) {
        JoinAlgorithmSetting forced = settings.get(Setting.JOIN_ALGORITHM);
        if (forced == JoinAlgorithmSetting.BLOCK_NESTED_LOOP || (hashed && forced == JoinAlgorithmSetting.HASH)) {
            return "join_algorithm is " + settings.show(Setting.JOIN_ALGORITHM);
        }
        return hashed ? "has an equality" : "no equality to hash on";
    }

    private String sideReason(JoinTree.Node node) {
        if (node.kind().mirrored().isEmpty()) {
            return "this kind builds on its subquery";
        } else if (!node.isFixed()) {
            return "cheapest order and build side";
        } else if (!settings.get(Setting.ENABLE_OPTIMIZER)) {
            return "as written, since enable_optimizer is off";
        }
        return "as written, by "
                + (settings.get(Setting.DISABLE_JOIN_REORDER) ? "disable_join_reorder" : "straight_join");
    }

    private static String tables(PhysicalPlan plan) {
        Set<String> names = new LinkedHashSet<>();
        collectTables(plan, names);
        String listed = names.stream().limit(MAX_NAMED_TABLES).collect(Collectors.joining(" + "));
        return names.size() > MAX_NAMED_TABLES ? listed + " + " + (names.size() - MAX_NAMED_TABLES) + " more" : listed;
    }

    private static void collectTables(PhysicalPlan plan, Set<String> names) {
        if (plan instanceof PhysicalPlan.Scan scan) {
            names.add(scan.alias());
        } else if (plan instanceof PhysicalPlan.SharedScan scan) {
            names.add(scan.alias());
        } else if (plan instanceof PhysicalPlan.Values) {
            names.add("values");
        }
        PhysicalPlans.inputs(plan).forEach(input -> collectTables(input, names));
    }

    private static Set<Column> with(Set<Column> columns, List<Expression> expressions) {
        Set<Column> all = new HashSet<>(columns);
        all.addAll(columnsOf(expressions));
        return all;
    }

    /** An input of a join, and the keys that must be computed over it. */
    private final class Side {
        final PhysicalPlan input;
        private final Map<Expression, Column> keys = new LinkedHashMap<>();

        Side(PhysicalPlan input) {
            this.input = input;
        }

        Column key(Expression value) {
            return keys.computeIfAbsent(
                    value,
                    unused -> value instanceof Column column
                            ? column
                            : columns.create(ExpressionPrinter.print(value), value.type()));
        }

        /** The input with its keys, and with no other columns than those held. */
        PhysicalPlan plan(Set<Column> held) {
            List<Assignment> assignments = Lists.union(
                    Lists.map(
                            Lists.filter(input.columns(), column -> held.contains(column) || keys.containsKey(column)),
                            Assignment::keep),
                    Nodes.assign(List.copyOf(keys.values()), List.copyOf(keys.keySet())));
            return Lists.map(assignments, Assignment::column).equals(input.columns())
                    ? input
                    : new PhysicalPlan.Project(input, assignments, input.rows());
        }
    }
}
