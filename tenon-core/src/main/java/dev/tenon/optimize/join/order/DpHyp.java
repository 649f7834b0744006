package dev.tenon.optimize.join.order;

import dev.tenon.optimize.join.graph.Hypergraph;
import dev.tenon.optimize.join.graph.JoinTree;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;

/**
 * Finds the cheapest bushy join tree without needless cross products (Moerkotte and Neumann, "Dynamic Programming
 * Strikes Back"). It visits each pair of a connected subgraph and a connected complement once, after all pairs within
 * either. All pairs are listed before any is costed, so that a graph with too many is abandoned early.
 */
final class DpHyp {
    /** With hyperedges, many sets that are tried turn out not to be connected. */
    private static final int TRIES_PER_PAIR = 8;

    private final Hypergraph graph;
    private final int maxPairs;
    private final Set<Long> connected = new HashSet<>();
    private final List<Pair> pairs = new ArrayList<>();
    private int tries;

    private record Pair(long subgraph, long complement) {}

    private DpHyp(Hypergraph graph, int maxPairs) {
        this.graph = graph;
        this.maxPairs = maxPairs;
    }

    /** The best tree over the units, which are the graph's nodes; none if there are too many pairs to try. */
    static Optional<JoinTree> find(List<JoinTree> units, Hypergraph graph, JoinCandidates candidates, int maxPairs) {
        DpHyp search = new DpHyp(graph, maxPairs);
        if (!search.listPairs()) {
            return Optional.empty();
        }
        Map<Long, JoinCandidates.Candidate> best = new HashMap<>();
        for (int unit = 0; unit < units.size(); unit++) {
            best.put(1L << unit, new JoinCandidates.Candidate(units.get(unit), 0, 0));
        }
        for (Pair pair : search.pairs) {
            JoinCandidates.Candidate one = best.get(pair.subgraph());
            JoinCandidates.Candidate other = best.get(pair.complement());
            if (one != null && other != null) {
                candidates
                        .cheapest(candidates.joins(one.tree(), other.tree()))
                        .ifPresent(joined ->
                                best.merge(pair.subgraph() | pair.complement(), joined, JoinCandidates.Candidate::or));
            }
        }
        return Optional.ofNullable(best.get(upTo(1L << (units.size() - 1)))).map(JoinCandidates.Candidate::tree);
    }

    /** This and the methods below return false as soon as there are too many pairs. */
    private boolean listPairs() {
        for (int node = graph.size() - 1; node >= 0; node--) {
            long start = 1L << node;
            connected.add(start);
            if (!listComplements(start) || !grow(start, upTo(start), this::listComplements)) {
                return false;
            }
        }
        return true;
    }

    private boolean listComplements(long subgraph) {
        long excluded = subgraph | upTo(Long.lowestOneBit(subgraph));
        long adjacent = graph.neighborhood(subgraph, excluded);
        LongPredicate add = complement -> addPair(subgraph, complement);
        for (long rest = adjacent; rest != 0; rest ^= Long.highestOneBit(rest)) {
            long start = Long.highestOneBit(rest);
            if (!add.test(start) || !grow(start, excluded | (adjacent & upTo(start)), add)) {
                return false;
            }
        }
        return true;
    }

    private boolean addPair(long subgraph, long complement) {
        if (graph.connects(subgraph, complement)) {
            pairs.add(new Pair(subgraph, complement));
            connected.add(subgraph | complement);
        }
        return pairs.size() <= maxPairs;
    }

    /** Visits every connected superset of {@code set} that avoids {@code excluded}. */
    private boolean grow(long set, long excluded, LongPredicate visit) {
        long adjacent = graph.neighborhood(set, excluded);
        for (long added = adjacent & -adjacent; added != 0; added = (added - adjacent) & adjacent) {
            if (++tries > TRIES_PER_PAIR * maxPairs || (connected.contains(set | added) && !visit.test(set | added))) {
                return false;
            }
        }
        for (long added = adjacent & -adjacent; added != 0; added = (added - adjacent) & adjacent) {
            if (!grow(set | added, excluded | adjacent, visit)) {
                return false;
            }
        }
        return true;
    }

    /** The node and all those numbered lower. */
    private static long upTo(long node) {
        return node | (node - 1);
    }
}
