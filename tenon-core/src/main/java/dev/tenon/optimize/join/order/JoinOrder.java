package dev.tenon.optimize.join.order;

import dev.tenon.optimize.join.graph.Hypergraph;
import dev.tenon.optimize.join.graph.JoinHints;
import dev.tenon.optimize.join.graph.JoinTree;
import dev.tenon.plan.JoinHint;
import dev.tenon.plan.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Orders the relations of one graph. An order hint fixes the first joins. {@link DpHyp} orders the rest, after {@link
 * GreedyOrder} has joined as many as it takes to make that affordable.
 */
public record JoinOrder(Hypergraph graph, JoinCandidates candidates, JoinHints hints) {
    /**
     * The search budget. Costing a pair takes time in proportion to its relations. This is a few milliseconds: a star
     * of 10 tables, a chain of 22, or 8 tables on one key.
     */
    private static final int MAX_PAIRS_TIMES_RELATIONS = 40_000;

    public JoinTree of(List<JoinTree> leaves) {
        List<JoinTree> units = leaves;
        for (JoinHint.Order hint : hints.orders()) {
            units = applyHint(hint, units);
        }
        return search(units).orElseThrow();
    }

    private Optional<JoinTree> search(List<JoinTree> units) {
        Optional<JoinTree> best = exhaustively(units);
        if (best.isPresent()) {
            return best;
        }
        GreedyOrder greedy = new GreedyOrder(units, graph, candidates);
        while (best.isEmpty() && greedy.step()) {
            best = exhaustively(greedy.forest());
        }
        return best;
    }

    private Optional<JoinTree> exhaustively(List<JoinTree> units) {
        int maxPairs = MAX_PAIRS_TIMES_RELATIONS / graph.size();
        int count = units.size();
        // A chain, the sparsest graph, already has this many pairs.
        return (count * count * count - count) / 6 > maxPairs
                ? Optional.empty()
                : DpHyp.find(units, graph.contracted(Lists.map(units, JoinTree::relations)), candidates, maxPairs);
    }

    /** Replaces the units that the hint names by the hinted tree. */
    private List<JoinTree> applyHint(JoinHint.Order hint, List<JoinTree> units) {
        List<JoinTree> free = new ArrayList<>(units);
        Optional<JoinTree> tree = build(hint.shape(), free);
        if (tree.isPresent()) {
            hints.log().used(hint.written());
            free.add(0, tree.get());
            return free;
        }
        hints.log()
                .unused(
                        hint.written(),
                        units.size() < graph.size()
                                ? "an earlier hint orders these joins"
                                : "that order is fixed otherwise, or would change the result of an outer, semi or anti join");
        return units;
    }

    private Optional<JoinTree> build(JoinHint.Shape shape, List<JoinTree> free) {
        return shape.match(
                table -> build(hints.relationsOf(table), free),
                pair -> build(pair.probe(), free)
                        .flatMap(probe ->
                                build(pair.build(), free).flatMap(build -> candidates.asHinted(probe, build))));
    }

    /** The best tree of exactly the named relations, whose units are removed from {@code free}. */
    private Optional<JoinTree> build(long named, List<JoinTree> free) {
        List<JoinTree> units = Lists.filter(free, unit -> (unit.relations() & ~named) == 0);
        free.removeAll(units);
        return units.isEmpty() ? Optional.empty() : search(units).filter(tree -> tree.relations() == named);
    }
}
