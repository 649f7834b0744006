package dev.tenon.optimize.reduce;

import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.optimize.join.JoinPlanner;
import dev.tenon.optimize.join.graph.JoinTree;
import dev.tenon.optimize.tree.EquiCondition;
import dev.tenon.optimize.tree.TryExpressions;
import dev.tenon.plan.Alias;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalSharedScan;
import dev.tenon.plan.logical.LogicalWith;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Removes the rows that some join will drop, before any join multiplies rows: Yannakakis's full reducer. Each input is
 * semi-joined to its children in a {@link SpanningTree} from the leaves up, and then to its parent from the root down. Every
 * remaining row of an acyclic query is then part of the result, as far as the equalities decide.
 *
 * <pre>
 * Join                    With b1 = b SEMI c
 *   Join          =&gt;        With a1 = a SEMI b1
 *     Scan a                  With b2 = b1 SEMI a1
 *     Scan b                    With c2 = c SEMI b2
 *   Scan c                        Join a1, b2, c2
 * </pre>
 *
 * No estimate can tell that two key sets miss each other, so the rule is insurance: it applies where the pairs of a join
 * would dwarf its own linear cost. Runtime filters do not suffice there. They are approximate and switch themselves off, and
 * one hub that slips through makes all the pairs.
 *
 * <p>Only inputs whose unmatched rows are dropped take part, and only through equalities that can at most overflow. A semi join keeps
 * duplicates, and each input is computed once, so a volatile call is not drawn again.
 */
final class SemiJoinReduction {
    /** Reducing an input row costs about as much as making a quarter of this many pairs. */
    private static final double MIN_PAIRS_PER_INPUT_ROW = 32;

    /** Fewer pairs take less time than the pipeline barriers of the reduction. */
    private static final double MIN_PAIRS = 200_000;

    private final JoinPlanner.Ordered joins;
    private final ColumnFactory columns;

    /** The largest subtrees in which no join multiplies rows. */
    private final List<JoinTree> inputs = new ArrayList<>();

    private final List<EquiCondition> equalities = new ArrayList<>();
    private final List<UnaryOperator<LogicalPlan>> definitions = new ArrayList<>();

    /** Expressions that the joins make equal: one for each input that has any, by its position. */
    private record Key(Map<Integer, Expression> values, boolean matchesNull) {
        long inputs() {
            return values.keySet().stream().mapToLong(input -> 1L << input).sum();
        }
    }

    SemiJoinReduction(JoinPlanner.Ordered joins, ColumnFactory columns) {
        this.joins = joins;
        this.columns = columns;
    }

    /** Whether a join makes very many pairs, which a join above it may drop. */
    static boolean pays(JoinTree tree) {
        return tree instanceof JoinTree.Node node
                && !(node.probe() instanceof JoinTree.Leaf && node.build() instanceof JoinTree.Leaf)
                && mayWaste(node, false, Math.max(MIN_PAIRS, MIN_PAIRS_PER_INPUT_ROW * Fanout.inputRows(tree)));
    }

    private static boolean mayWaste(JoinTree tree, boolean mayBeDropped, double maxRows) {
        if (!(tree instanceof JoinTree.Node node)) {
            return false;
        }
        boolean drops = mayBeDropped
                || (dropsUnmatched(node) && !node.condition().keys().isEmpty());
        return (mayBeDropped && Fanout.rows(node) > maxRows)
                || reducible(node).stream().anyMatch(input -> mayWaste(input, drops, maxRows));
    }

    /** The joins over reduced inputs, which have the columns in {@code read}. Empty if the equalities form a cycle. */
    Optional<LogicalPlan> apply(Set<Column> read) {
        JoinTree tree = joins.tree();
        collect(tree);
        List<Key> keys = keys();
        SpanningTree shape = SpanningTree.of(SpanningTree.weights(inputs.size(), Lists.map(keys, Key::inputs)), 0);
        if (keys.isEmpty() || !keys.stream().allMatch(key -> shape.connects(key.inputs()))) {
            return Optional.empty();
        }
        List<LogicalPlan> plans = new ArrayList<>(Lists.map(inputs, input -> JoinTrees.of(input, joins, Map.of())));
        for (int position = inputs.size() - 1; position >= 0; position--) {
            int input = shape.order().get(position);
            reduce(plans, input, shape.childrenOf(input), keys, read);
        }
        for (int input : shape.order().subList(1, inputs.size())) {
            reduce(plans, input, List.of(shape.parents().get(input)), keys, read);
        }
        LogicalPlan plan = JoinTrees.of(tree, joins, Lists.zip(Lists.map(inputs, JoinTree::relations), plans));
        for (int index = definitions.size() - 1; index >= 0; index--) {
            plan = definitions.get(index).apply(plan);
        }
        return Optional.of(plan);
    }

    /** Replaces an input's plan by a scan of its materialized semi join with the others. */
    private void reduce(List<LogicalPlan> plans, int input, List<Integer> others, List<Key> keys, Set<Column> read) {
        LogicalPlan rows = plans.get(input);
        for (int other : others) {
            List<Expression> conditions = new ArrayList<>();
            for (Key key : keys) {
                Expression left = key.values().get(input);
                Expression right = key.values().get(other);
                if (left != null && right != null) {
                    conditions.add(new EquiCondition(left, right, key.matchesNull()).condition());
                }
            }
            rows = new LogicalJoin(JoinKind.LEFT_SEMI, rows, plans.get(other), Expressions.and(conditions));
        }
        LogicalPlan definition = rows;
        int id = columns.nextId();
        String name =
                LogicalPlans.aliases(plans.get(input)).stream().map(Alias::name).collect(Collectors.joining(" + "));
        List<Column> kept = Lists.filter(rows.columns(), read::contains);
        definitions.add(body -> new LogicalWith(id, name, definition, body));
        plans.set(input, new LogicalSharedScan(id, new Alias(name, id), kept, kept));
    }

    private void collect(JoinTree tree) {
        if (tree instanceof JoinTree.Node node && Fanout.hasMultiplyingJoin(node)) {
            reducible(node).forEach(this::collect);
            if (dropsUnmatched(node)) {
                for (EquiCondition key : node.condition().keys()) {
                    // A row whose key overflows is in no result: a join would have dropped it, or else the query fails.
                    TryExpressions.ofArithmetic(key.left())
                            .flatMap(left -> TryExpressions.ofArithmetic(key.right())
                                    .map(right -> new EquiCondition(left, right, key.matchesNull())))
                            .ifPresent(equalities::add);
                }
            }
        } else {
            inputs.add(tree);
        }
    }

    /** The equivalence classes of the equalities between inputs. */
    private List<Key> keys() {
        List<Key> keys = new ArrayList<>();
        for (EquiCondition equality : equalities) {
            int left = inputOf(equality.left());
            int right = inputOf(equality.right());
            if (left >= 0 && right >= 0) {
                List<Key> linked = Lists.filter(
                        keys,
                        key -> key.values().containsValue(equality.left())
                                || key.values().containsValue(equality.right()));
                Map<Integer, Expression> values = new HashMap<>(Map.of(left, equality.left(), right, equality.right()));
                linked.forEach(key -> values.putAll(key.values()));
                keys.removeAll(linked);
                keys.add(new Key(
                        values, equality.matchesNull() || linked.stream().anyMatch(Key::matchesNull)));
            }
        }
        return keys;
    }

    /** The position of the input that has all of the value's columns, or -1. */
    private int inputOf(Expression value) {
        long relations = joins.graph().relationsOf(value);
        return IntStream.range(0, inputs.size())
                .filter(input -> (relations & ~inputs.get(input).relations()) == 0)
                .findFirst()
                .orElse(-1);
    }

    /** The inputs of the join from which removing a row only removes rows of its output. */
    private static List<JoinTree> reducible(JoinTree.Node node) {
        return switch (node.kind()) {
            case INNER, LEFT_SEMI, RIGHT_SEMI -> List.of(node.probe(), node.build());
            case LEFT, LEFT_ANTI, MARK -> List.of(node.probe());
            case RIGHT, RIGHT_ANTI -> List.of(node.build());
            case FULL, SINGLE -> List.of();
        };
    }

    private static boolean dropsUnmatched(JoinTree.Node node) {
        return !node.kind().keepsUnmatchedLeft() && !node.kind().keepsUnmatchedRight();
    }
}
