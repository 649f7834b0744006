package dev.tenon.optimize.join.graph;

import dev.tenon.plan.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * The query hypergraph. An edge connects two sets of nodes that share a condition, as {@code a.x + b.y = c.z} connects
 * {a, b} with {c}. A set of nodes is a {@code long} bit mask.
 */
public final class Hypergraph {
    /** For each node, those that it shares a simple edge with. */
    private final long[] neighbors;

    /** The edges between larger sets, once in each direction. */
    private final List<Edge> hyperedges = new ArrayList<>();

    private record Edge(long from, long to) {}

    Hypergraph(int size) {
        neighbors = new long[size];
    }

    public int size() {
        return neighbors.length;
    }

    void connect(long one, long other) {
        if (one == 0 || other == 0 || (one & other) != 0) {
            return;
        }
        if (Long.bitCount(one | other) == 2) {
            neighbors[Long.numberOfTrailingZeros(one)] |= other;
            neighbors[Long.numberOfTrailingZeros(other)] |= one;
        } else {
            hyperedges.add(new Edge(one, other));
            hyperedges.add(new Edge(other, one));
        }
    }

    public boolean connects(long one, long other) {
        if ((simpleNeighbors(one) & other) != 0) {
            return true;
        }
        for (Edge edge : hyperedges) {
            if ((edge.from() & ~one) == 0 && (edge.to() & ~other) == 0) {
                return true;
            }
        }
        return false;
    }

    /**
     * The neighborhood of a set outside {@code excluded}, as DPhyp defines it. The far end of a hyperedge is
     * represented by its lowest node.
     */
    public long neighborhood(long set, long excluded) {
        long adjacent = simpleNeighbors(set) & ~(set | excluded);
        for (Edge edge : hyperedges) {
            if ((edge.from() & ~set) == 0 && (edge.to() & (set | excluded | adjacent)) == 0) {
                adjacent |= Long.lowestOneBit(edge.to());
            }
        }
        return adjacent;
    }

    /** Adds cross-product edges until one connected component of {@code scope} contains all of {@code needed}. */
    void ensureConnected(long needed, long scope) {
        while (true) {
            List<Long> parts = Lists.filter(components(scope), part -> (part & needed) != 0);
            if (parts.size() <= 1) {
                return;
            }
            // A cross product that completes one end of a hyperedge may be the only one needed.
            List<Long> split = hyperedges.stream()
                    .map(edge -> Lists.filter(parts, part -> (part & edge.from()) != 0))
                    .filter(touched -> touched.size() > 1)
                    .findFirst()
                    .orElse(parts);
            connect(Long.lowestOneBit(split.get(0)), Long.lowestOneBit(split.get(1)));
        }
    }

    /** Contracts each of these disjoint sets into one node. Edges to nodes outside them are dropped. */
    public Hypergraph contracted(List<Long> units) {
        Hypergraph result = new Hypergraph(units.size());
        long all = units.stream().reduce(0L, (one, other) -> one | other);
        for (int unit = 0; unit < units.size(); unit++) {
            result.neighbors[unit] = unitsOf(simpleNeighbors(units.get(unit)), units) & ~(1L << unit);
        }
        for (Edge edge : hyperedges) {
            if (edge.from() < edge.to() && ((edge.from() | edge.to()) & ~all) == 0) {
                result.connect(unitsOf(edge.from(), units), unitsOf(edge.to(), units));
            }
        }
        return result;
    }

    private static long unitsOf(long set, List<Long> units) {
        long found = 0;
        for (int unit = 0; unit < units.size(); unit++) {
            found |= (units.get(unit) & set) == 0 ? 0 : 1L << unit;
        }
        return found;
    }

    private List<Long> components(long scope) {
        List<Long> parts = new ArrayList<>();
        for (long rest = scope; rest != 0; rest &= rest - 1) {
            long grown = Long.lowestOneBit(rest);
            for (int index = 0; index < parts.size(); index++) {
                if (connects(grown, parts.get(index))) {
                    grown |= parts.remove(index);
                    index = -1;
                }
            }
            parts.add(grown);
        }
        parts.sort(Comparator.comparingInt(Long::numberOfTrailingZeros));
        return parts;
    }

    private long simpleNeighbors(long set) {
        long adjacent = 0;
        for (long rest = set; rest != 0; rest &= rest - 1) {
            adjacent |= neighbors[Long.numberOfTrailingZeros(rest)];
        }
        return adjacent;
    }
}
