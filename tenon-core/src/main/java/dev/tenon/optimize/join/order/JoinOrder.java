package dev.tenon.optimize.join.order;

import dev.tenon.optimize.join.graph.Hypergraph;
import dev.tenon.optimize.join.graph.JoinHints;
import dev.tenon.optimize.join.graph.JoinTree;
import dev.tenon.optimize.tree.Lists;
import dev.tenon.plan.JoinHint;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Orders the relations of one graph. A hint may fix the first joins. The rest are left to {@link DpHyp} and, for as long
 * as they are too many for that, to {@link GreedyOrder}.
 */
public record JoinOrder(Hypergraph graph, JoinCandidates candidates, JoinHints hints) {
    /**
     * Costing a pair takes time in proportion to the relations in it. This much is some milliseconds: a star of 10
     * tables, a chain of 22, or 8 on one key.
     */
    private static final int MAX_PAIRS_TIMES_RELATIONS = 40_000;

    public JoinTree of(List<JoinTree> leaves) {
        List<JoinTree> units = leaves;
        for (JoinHint.Order hint : hints.orders()) {
            units = obey(hint, units);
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
        // Even a chain has this many.
        return (count * count * count - count) / 6 > maxPairs
                ? Optional.empty()
                : DpHyp.find(units, graph.contracted(Lists.map(units, JoinTree::relations)), candidates, maxPairs);
    }

    /** The units, with the hinted tree in the place of those that it joins. */
    private List<JoinTree> obey(JoinHint.Order hint, List<JoinTree> units) {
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
