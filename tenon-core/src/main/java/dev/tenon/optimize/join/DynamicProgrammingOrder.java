package dev.tenon.optimize.join;

import dev.tenon.optimize.join.JoinCandidates.Candidate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongPredicate;

/**
 * Finds the cheapest bushy tree without needless products: DPccp, of Moerkotte and Neumann, "Analysis of Two Existing and
 * One New Dynamic Programming Algorithm". It visits each pair of a connected subgraph and a connected complement once,
 * and only after all pairs within either.
 */
final class DynamicProgrammingOrder {
    /** A few milliseconds of planning: a star of 10 tables, a chain of 28, or 8 on one key. */
    private static final int MAX_PAIRS = 4000;

    private final long[] neighbors;
    private final List<Pair> pairs = new ArrayList<>();

    private record Pair(long subgraph, long complement) {}

    private DynamicProgrammingOrder(long[] neighbors) {
        this.neighbors = neighbors;
    }

    /** The best tree, unless the graph has too many subgraphs to try. */
    static Optional<JoinTree> find(List<JoinTree> leaves, long[] neighbors, JoinCandidates candidates) {
        DynamicProgrammingOrder search = new DynamicProgrammingOrder(neighbors);
        if (!search.listPairs()) {
            return Optional.empty();
        }
        Map<Long, Candidate> best = new HashMap<>();
        leaves.forEach(leaf -> best.put(leaf.relations(), new Candidate(leaf, 0)));
        for (Pair pair : search.pairs) {
            Candidate one = best.get(pair.subgraph());
            Candidate other = best.get(pair.complement());
            if (one != null && other != null) {
                candidates
                        .join(one.tree(), other.tree())
                        .ifPresent(joined -> best.merge(
                                joined.tree().relations(),
                                joined,
                                (held, rival) -> rival.cost() < held.cost() ? rival : held));
            }
        }
        return Optional.ofNullable(best.get(upTo(1L << (leaves.size() - 1)))).map(Candidate::tree);
    }

    /** This and the methods below return false as soon as there are too many pairs. */
    private boolean listPairs() {
        for (int relation = neighbors.length - 1; relation >= 0; relation--) {
            long start = 1L << relation;
            if (!listComplements(start) || !grow(start, upTo(start), this::listComplements)) {
                return false;
            }
        }
        return true;
    }

    private boolean listComplements(long subgraph) {
        long excluded = subgraph | upTo(Long.lowestOneBit(subgraph));
        long adjacent = neighborsOf(subgraph) & ~excluded;
        LongPredicate add = complement -> pairs.add(new Pair(subgraph, complement)) && pairs.size() <= MAX_PAIRS;
        for (long rest = adjacent; rest != 0; rest ^= Long.highestOneBit(rest)) {
            long start = Long.highestOneBit(rest);
            if (!add.test(start) || !grow(start, excluded | (adjacent & upTo(start)), add)) {
                return false;
            }
        }
        return true;
    }

    /** Visits every connected superset of {@code set} that avoids {@code excluded}. */
    private boolean grow(long set, long excluded, LongPredicate visit) {
        long adjacent = neighborsOf(set) & ~excluded & ~set;
        for (long added = adjacent & -adjacent; added != 0; added = (added - adjacent) & adjacent) {
            if (!visit.test(set | added)) {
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

    private long neighborsOf(long set) {
        return JoinGraph.neighborsOf(set, neighbors);
    }

    /** The relation and all those numbered lower. */
    private static long upTo(long relation) {
        return relation | (relation - 1);
    }
}
