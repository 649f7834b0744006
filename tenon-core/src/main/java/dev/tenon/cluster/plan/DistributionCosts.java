package dev.tenon.cluster.plan;

import dev.tenon.optimize.join.cost.CostModel;
import dev.tenon.plan.JoinDistribution;
import dev.tenon.plan.Lists;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalPlan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Compares the distributions of one join by the bytes they move. A broadcast moves the build side once per worker; any
 * other moves each side that is not yet partitioned on the join keys.
 */
record DistributionCosts(
        PhysicalJoin join, double probeRows, double buildRows, List<JoinPartitioning> candidates, ClusterSize cluster) {
    /**
     * Unless requested, a broadcast takes at most one part in this many of a worker's memory, as a fragment may have
     * several.
     */
    private static final int BROADCAST_SHARE = 4;
    /** Beside its columns, a row takes about this many words in a hash table. */
    private static final int TABLE_WORDS = 3;

    /** The cheapest partitioning that has the wanted distribution, or else the cheapest of all. */
    Optional<JoinPartitioning> cheapestPartitioning(JoinDistribution wanted) {
        List<JoinPartitioning> fitting =
                Lists.filter(candidates, partitioning -> partitioning.distribution() == wanted);
        return (fitting.isEmpty() ? candidates : fitting).stream().min(Comparator.comparingDouble(this::cost));
    }

    /**
     * The wanted distribution if it is possible, or else the cheapest. NONE if the join can be neither broadcast nor
     * partitioned.
     */
    JoinDistribution choose(JoinDistribution wanted) {
        if (wanted != JoinDistribution.NONE && obstacle(wanted).isEmpty()) {
            return wanted;
        }
        Optional<JoinPartitioning> cheapest = cheapestPartitioning(JoinDistribution.NONE);
        boolean broadcasts = obstacle(JoinDistribution.BROADCAST).isEmpty()
                && cheapest.map(partitioning -> fitsEveryWorker()
                                && cluster.workers() * bytes(buildRows, join.build()) < cost(partitioning))
                        .orElse(true);
        return broadcasts
                ? JoinDistribution.BROADCAST
                : cheapest.map(JoinPartitioning::distribution).orElse(JoinDistribution.NONE);
    }

    /** Why the join cannot have this distribution; empty if it can. */
    String obstacle(JoinDistribution distribution) {
        if (distribution == JoinDistribution.BROADCAST) {
            return join.kind().defersRightRows() ? "it keeps rows of the side that every node would get" : "";
        } else if (candidates.stream().anyMatch(partitioning -> partitioning.distribution() == distribution)) {
            return "";
        } else if (candidates.isEmpty()) {
            return join.keys().isEmpty()
                    ? "it searches by no equality"
                    : "a NULL key of IN or NOT IN has partners everywhere";
        } else if (distribution == JoinDistribution.COLOCATE
                && !join.placement().reason().isEmpty()) {
            return join.placement().reason();
        }
        return distribution == JoinDistribution.COLOCATE
                ? "its sides are not in like buckets"
                : "its equalities cover the bucket columns of neither side";
    }

    /** The notes for EXPLAIN: the rows that the chosen distribution moves, and that each alternative would. */
    List<String> notes(JoinDistribution chosen, JoinDistribution wanted) {
        List<String> notes = new ArrayList<>();
        if (chosen != JoinDistribution.NONE) {
            notes.add(chosen.label() + " moves " + rowsMoved(chosen) + (chosen == wanted ? " as asked" : ""));
        }
        for (JoinDistribution other : JoinDistribution.values()) {
            if (other != chosen
                    && other != JoinDistribution.NONE
                    && obstacle(other).isEmpty()) {
                notes.add(other.label() + " would move " + rowsMoved(other)
                        + (other == JoinDistribution.BROADCAST && !fitsEveryWorker()
                                ? " and is too large for a node"
                                : ""));
            } else if (other != chosen && other == wanted && other != JoinDistribution.NONE) {
                notes.add("no " + other.label() + ": " + obstacle(other));
            }
        }
        return notes;
    }

    private String rowsMoved(JoinDistribution distribution) {
        double rows = distribution == JoinDistribution.BROADCAST
                ? cluster.workers() * buildRows
                : cheapestPartitioning(distribution)
                        .map(partitioning -> (partitioning.movesProbe() ? probeRows : 0)
                                + (partitioning.movesBuild() ? buildRows : 0))
                        .orElseThrow();
        return String.format(Locale.ROOT, Math.round(rows) == 1 ? "%,.0f row" : "%,.0f rows", rows);
    }

    private boolean fitsEveryWorker() {
        return bytes(buildRows, join.build()) + buildRows * TABLE_WORDS * Long.BYTES
                <= (double) cluster.workerMemory() / BROADCAST_SHARE;
    }

    private double cost(JoinPartitioning partitioning) {
        return (partitioning.movesProbe() ? bytes(probeRows, join.probe()) : 0)
                + (partitioning.movesBuild() ? bytes(buildRows, join.build()) : 0);
    }

    private static double bytes(double rows, PhysicalPlan side) {
        return rows * Long.BYTES * Math.max(1, CostModel.width(side.columns()));
    }
}
