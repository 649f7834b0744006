package dev.tenon.optimize.join.multiway;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.optimize.join.cost.CostModel;
import dev.tenon.optimize.join.graph.JoinGraph;
import dev.tenon.optimize.join.graph.JoinHints;
import dev.tenon.optimize.join.graph.JoinTree;
import dev.tenon.optimize.tree.EquiCondition;
import dev.tenon.optimize.tree.OptimizerContext;
import dev.tenon.optimize.tree.PlanProperties;
import dev.tenon.optimize.tree.Rule;
import dev.tenon.plan.JoinDecision;
import dev.tenon.plan.Lists;
import dev.tenon.setting.JoinAlgorithmSetting;
import dev.tenon.setting.Setting;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * Joins the relations of each cyclic core by one multiway join, where that is cheaper than binary joins.
 *
 * <pre>
 * Join[x.s = v.id]                          Join[x.s = v.id]
 *   Join[y.t = z.s, x.s = z.t]                MultiwayJoin[x.s = z.t; x.t = y.s; y.t = z.s]
 *     Join[x.t = y.s]                 =&gt;        Scan x, Scan y, Scan z
 *       Scan x, Scan y                        Scan v
 *     Scan z
 *   Scan v
 * </pre>
 *
 * Any order of binary joins first makes every path x, y, of which one hub has quadratically many. The multiway join does work
 * within the largest answer that inputs of its sizes can have.
 *
 * <p>It returns the rows of the inner joins that it replaces: a NULL key matches only where all its equalities are null-safe,
 * and duplicates multiply, but for those of an EXISTS. A join graph has no volatile condition. One that can fail is tested
 * afterwards, on no more rows than before, and {@linkplain KeyEquality no key can fail}.
 */
public record MultiwayJoins(
        OptimizerContext context, JoinGraph graph, CostModel costs, JoinHints hints, Set<Column> carried) {
    /**
     * How many times the cost of binary joins that can multiply rows a multiway join may have. Their estimate assumes even
     * keys, apart from a few frequent values, and is too low by any factor if the sample has missed a hub.
     */
    private static final double SKEW_MARGIN = 3;

    /** The best tree of the leaves. {@code order} finds the best binary joins of any trees. */
    public JoinTree choose(List<JoinTree> leaves, Function<List<JoinTree>, JoinTree> order) {
        JoinTree best = order.apply(leaves);
        JoinAlgorithmSetting setting = context.settings().get(Setting.JOIN_ALGORITHM);
        boolean forced = setting == JoinAlgorithmSetting.MULTIWAY;
        if (!forced && !(setting == JoinAlgorithmSetting.AUTO && context.enabled(Rule.MULTIWAY_JOINS))) {
            return best;
        }
        List<JoinTree> units = leaves;
        for (CyclicCore core : Lists.filter(CyclicCores.of(graph), this::mayJoin)) {
            MultiwayCandidate candidate = new MultiwayCandidate(
                    context,
                    core,
                    Lists.map(
                            Lists.filter(leaves, leaf -> (leaf.relations() & core.relations()) != 0),
                            leaf -> leaf.leaves().get(0).subplan()),
                    carried);
            double binary = costs.of(best);
            double margin = canMultiply(best, core.relations()) ? SKEW_MARGIN : 1;
            if (!forced && candidate.loadCost() >= margin * binary) {
                continue;
            }
            VariableOrdering ordering = candidate.ordering();
            VariableOrdering.Order variables = ordering.cheapest();
            double own = candidate.loadCost() + variables.cost();
            JoinDecision decision = new JoinDecision(
                    forced
                            ? "join_algorithm is multiway"
                            : "has a cycle; " + (margin > 1 ? "safe from skew" : "cheapest"),
                    candidate.inputCost() + own,
                    List.of(new JoinDecision.Alternative("binary joins", binary)),
                    false);
            List<JoinTree> merged = Lists.concat(
                    List.of(candidate.leaf(ordering, variables.variables(), decision)),
                    Lists.filter(units, unit -> (unit.relations() & core.relations()) == 0));
            JoinTree tree = order.apply(merged);
            if (forced || costs.of(tree) + own / margin < binary) {
                context.firedIf(Rule.MULTIWAY_JOINS, () -> !forced);
                best = tree;
                units = merged;
            }
        }
        return best;
    }

    /** A hint that names a relation asks for binary joins. A set of variables must fit in a bit mask. */
    private boolean mayJoin(CyclicCore core) {
        return core.classes().size() < Long.SIZE
                && hints.log().joinHints().stream()
                        .flatMap(hint -> hint.tables().stream())
                        .allMatch(table -> (hints.relationsOf(table) & core.relations()) == 0);
    }

    /** Whether some join between the relations has no side that is proven to be unique in its keys. */
    private boolean canMultiply(JoinTree tree, long relations) {
        if (!(tree instanceof JoinTree.Node node)) {
            return false;
        }
        List<EquiCondition> keys = node.condition().keys();
        return ((node.probe().relations() & relations) != 0
                        && (node.build().relations() & relations) != 0
                        && !isUnique(node.build(), Lists.map(keys, EquiCondition::right))
                        && !isUnique(node.probe(), Lists.map(keys, EquiCondition::left)))
                || canMultiply(node.probe(), relations)
                || canMultiply(node.build(), relations);
    }

    private boolean isUnique(JoinTree side, List<Expression> keys) {
        return Long.bitCount(side.relations()) == 1
                && PlanProperties.isUnique(
                        graph.relations().get(Long.numberOfTrailingZeros(side.relations())),
                        Lists.map(Lists.filter(keys, Column.class::isInstance), Column.class::cast));
    }
}
