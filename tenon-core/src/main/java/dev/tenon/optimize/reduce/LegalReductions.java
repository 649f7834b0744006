package dev.tenon.optimize.reduce;

import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Comparison.Operator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.IsNull;
import dev.tenon.expression.Not;
import dev.tenon.optimize.estimate.Estimate;
import dev.tenon.optimize.join.graph.JoinGraph;
import dev.tenon.optimize.join.graph.JoinTree;
import dev.tenon.optimize.reduce.Measure.Factor;
import dev.tenon.optimize.reduce.Reduction.Kind;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.EquiCondition;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Lists;
import dev.tenon.type.Type;
import dev.tenon.vector.Keys;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the {@link Reduction}s of a join tree that keep its result, and that may pay.
 *
 * <p>A subtree is grouped by all that is read of it above. The rows of one group then have the same partners and pass the
 * same conditions, so the group can replace them, and an expression that can fail sees the values that it saw before. A
 * key is a column; or a condition, a join key or a grouping key that is computed from one relation, as those may have far
 * fewer values than their columns.
 */
final class LegalReductions {
    /** Estimates of groups are rough, and an aggregation that removes no rows is pure overhead. */
    static final double MAX_GROUPS_PER_ROW = 0.7;

    private final JoinGraph graph;
    private final boolean keepsJoins;
    private final Set<Column> exactlyRead = new HashSet<>();
    private final List<Reduction> found = new ArrayList<>();

    /**
     * What the operators above a subtree take from it.
     *
     * @param measures null if they take every row
     */
    private record Demand(Set<Expression> keys, @Nullable List<Measure> measures) {}

    private LegalReductions(JoinGraph graph, boolean keepsJoins) {
        this.graph = graph;
        this.keepsJoins = keepsJoins;
    }

    /**
     * The reductions below an aggregation, or below a reader of all rows if there is none.
     *
     * @param keepsJoins whether the join graph must stay as it is, for a hint to find it
     */
    static List<Reduction> of(JoinTree tree, JoinGraph graph, @Nullable Aggregation above, boolean keepsJoins) {
        LegalReductions legal = new LegalReductions(graph, keepsJoins);
        Set<Expression> keys = new LinkedHashSet<>();
        graph.conditions().forEach(legal::noteExactReads);
        if (above != null) {
            above.written().expressions().forEach(legal::noteExactReads);
            above.keyValues().forEach(key -> legal.addKeys(key, true, keys));
            above.written().filters().forEach(filter -> legal.addKeys(filter, false, keys));
        }
        legal.visit(tree, new Demand(keys, above == null ? null : above.measures()));
        return legal.found;
    }

    /** The estimated groups of these rows. Columns that the joins make equal count once. */
    static double groups(Estimate rows, List<Expression> keys, JoinGraph graph) {
        Map<Expression, Expression> byClass = new LinkedHashMap<>();
        for (Expression key : keys) {
            byClass.putIfAbsent(
                    key instanceof Column column
                            ? graph.equalColumns().classOf(column).get(0)
                            : key,
                    key);
        }
        return rows.combinations(byClass.values());
    }

    private void visit(JoinTree tree, Demand demand) {
        if (!(tree instanceof JoinTree.Node node)) {
            return;
        }
        Demand above = new Demand(with(demand.keys(), node.filters()), demand.measures());
        List<Expression> tested =
                Lists.concat(node.condition().conjuncts(), node.condition().test());
        Demand ofOutput = new Demand(with(above.keys(), tested), demand.measures());
        // A semi, anti or mark join asks only whether its other input has a match.
        Demand ofLookup = new Demand(with(Set.of(), tested), List.of());
        // Grouping would hide the second row of a scalar subquery.
        if (node.kind() != JoinKind.SINGLE) {
            consider(
                    node,
                    node.build(),
                    node.kind().outputsRight(),
                    above,
                    node.kind().outputsRight() ? ofOutput : ofLookup);
        }
        consider(
                node,
                node.probe(),
                node.kind().outputsLeft(),
                above,
                node.kind().outputsLeft() ? ofOutput : ofLookup);
    }

    private void consider(JoinTree.Node node, JoinTree input, boolean isOutput, Demand above, Demand demand) {
        if (demand.measures() != null) {
            if (isOutput && !keepsJoins && node.sides() == JoinTree.Sides.CHEAPEST) {
                considerJoin(node, input, above, demand.measures());
            }
            List<Expression> keys = keysOf(input.relations(), demand.keys(), demand.measures());
            // Without a residual, a lookup stops at its first match.
            if ((isOutput
                            || !node.condition().residual().isEmpty()
                            || !node.condition().test().isEmpty())
                    && !(keepsJoins && input instanceof JoinTree.Node)
                    && mayGroupBy(keys)
                    && (Fanout.skew(node) > 1 || reduces(input, keys))) {
                found.add(new Reduction(Kind.GROUP, input.relations(), keys, null));
            }
        }
        visit(input, demand);
    }

    private void considerJoin(JoinTree.Node node, JoinTree input, Demand above, List<Measure> measures) {
        long relations = input.relations();
        boolean isBuild = relations == node.build().relations();
        boolean isPadded = node.kind() == (isBuild ? JoinKind.LEFT : JoinKind.RIGHT);
        if (node.kind() != JoinKind.INNER && !isPadded) {
            return;
        }
        Set<Column> read = Expressions.columnsOf(keysOf(relations, above.keys(), measures));
        if (measures.stream().allMatch(Measure::ignoresDuplicates)) {
            if (measures.stream().noneMatch(measure -> reads(measure, relations))
                    && (isPadded
                            ? read.isEmpty()
                            : equalColumns(node, isBuild).keySet().containsAll(read))) {
                found.add(new Reduction(isPadded ? Kind.REMOVE : Kind.SEMI_JOIN, relations, List.of(), null));
            }
        } else if ((!isPadded || read.isEmpty()) && Fanout.multiplies(node)) {
            considerSubtraction(node, relations, isPadded, above, measures);
        }
    }

    private void considerSubtraction(
            JoinTree.Node node, long relations, boolean isPadded, Demand above, List<Measure> measures) {
        List<Expression> residual = node.condition().residual();
        if (!residual.stream().allMatch(Conditions::isHarmless)
                || !measures.stream()
                        .allMatch(measure -> measure.isExact()
                                || measure.within(relations).parts().isEmpty())) {
            return;
        }
        for (Expression conjunct : residual) {
            if (conjunct instanceof Comparison unequal
                    && (unequal.operator() == Operator.NOT_EQUAL || unequal.operator() == Operator.DISTINCT)
                    && Conditions.acrossJoin(unequal, node.condition().isProbe())
                            .isPresent()) {
                List<Expression> others = Lists.filter(node.condition().conjuncts(), other -> !other.equals(unequal));
                List<Expression> keys = keysOf(relations, with(above.keys(), others), measures);
                Reduction reduction = new Reduction(Kind.SUBTRACT, relations, keys, unequal);
                Expression operand = reduction.unequalOf(graph).right();
                if (!Conditions.readsOnly(
                                operand, Lists.map(Lists.filter(keys, Column.class::isInstance), Column.class::cast))
                        && !keys.contains(operand)
                        && mayGroupBy(keys)
                        && (!isPadded || matchesOneGroup(node, keys))) {
                    found.add(reduction);
                    return;
                }
            }
        }
    }

    /** Whether the join's equalities fix all the keys. Only then does a group with nothing left mean that a row has no partner. */
    private static boolean matchesOneGroup(JoinTree.Node node, List<Expression> keys) {
        return keys.stream()
                .allMatch(key -> node.condition().keys().stream()
                        .anyMatch(equality ->
                                equality.left().equals(key) || equality.right().equals(key)));
    }

    /** For each column of one input that the inner join equates with an identical value, the other input's column. */
    static Map<Column, Column> equalColumns(JoinTree.Node node, boolean ofBuild) {
        Map<Column, Column> equal = new LinkedHashMap<>();
        for (EquiCondition key : node.condition().keys()) {
            if (key.left() instanceof Column left
                    && key.right() instanceof Column right
                    && left.type().equals(right.type())
                    && Keys.equalValuesAreIdentical(left.type())) {
                equal.put(ofBuild ? right : left, ofBuild ? left : right);
            }
        }
        return equal;
    }

    private boolean reads(Measure measure, long relations) {
        return measure.parts().stream().anyMatch(part -> (graph.relationsOf(part.value()) & relations) != 0);
    }

    private boolean reduces(JoinTree input, List<Expression> keys) {
        return groups(input.estimate(), keys, graph)
                <= MAX_GROUPS_PER_ROW * input.estimate().rows();
    }

    private boolean mayGroupBy(List<Expression> keys) {
        return Collections.disjoint(keys, exactlyRead);
    }

    private List<Expression> keysOf(long relations, Set<Expression> read, List<Measure> measures) {
        Set<Expression> all = new LinkedHashSet<>(read);
        for (Measure measure : measures) {
            for (Factor part : measure.parts()) {
                if (!part.isWithin(relations)) {
                    addKeys(part.value(), false, all);
                }
            }
        }
        all.removeIf(key -> (graph.relationsOf(key) & relations) == 0);
        return Lists.filter(all, key -> key instanceof Column || !all.containsAll(Expressions.columnsOf(key)));
    }

    private Set<Expression> with(Set<Expression> keys, List<Expression> conditions) {
        Set<Expression> all = new LinkedHashSet<>(keys);
        for (Expression condition : conditions) {
            if (condition instanceof Comparison comparison
                    && !comparison.operator().isInequality()) {
                boolean isJoinKey = comparison.children().stream().allMatch(side -> graph.relationsOf(side) != 0);
                comparison.children().forEach(side -> addKeys(side, isJoinKey, all));
            } else {
                addKeys(condition, false, all);
            }
        }
        return all;
    }

    private void addKeys(Expression value, boolean isKey, Set<Expression> keys) {
        if (value instanceof Column || ((isKey || value.type().equals(Type.BOOLEAN)) && mayComputeEarly(value))) {
            keys.add(value);
        } else {
            value.children().forEach(child -> addKeys(child, false, keys));
        }
    }

    /** An outer join pads a computed key with NULL, which must be what the expression gives for NULLs. */
    private boolean mayComputeEarly(Expression value) {
        Set<Column> columns = Expressions.columnsOf(value);
        return Long.bitCount(graph.relationsOf(value)) == 1
                && Conditions.isHarmless(value)
                && Keys.equalValuesAreIdentical(value.type())
                && (graph.directedJoins().isEmpty() || Conditions.rejectsNulls(new Not(new IsNull(value)), columns));
    }

    private void noteExactReads(Expression value) {
        exactlyRead.addAll(Conditions.columnsToldApart(value));
    }
}
