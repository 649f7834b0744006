package dev.tenon.cluster.plan;

import static java.util.Objects.requireNonNull;

import dev.tenon.cluster.task.Routing;
import dev.tenon.optimize.tree.Lists;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.PhysicalPlan.Exchange;
import dev.tenon.plan.PhysicalPlan.Join;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Brings the pieces of a join's two sides together, once the rows are where they have to be. */
record Pairings(Stages stages, boolean splitsLanes) {
    /** Testing this many pairs takes about as long as a row does in a hash join. */
    private static final double PAIRS_PER_ROW = 16;
    /** A lane is split if it has this many times a task's share. */
    private static final double HEAVY_LANE = 1.25;
    /** Rows are dealt out anew before a join that is this many times the work of reading them. */
    private static final double WORTH_DEALING = 8;

    /** Every piece of the probe side meets all of the build side. */
    Flow broadcast(Join join, Flow probe, Output build) {
        Flow dealt = dealt(probe, work(join, probe, build.rows()));
        Exchange everywhere = build.broadcast(stages.sizing().cluster().nodes());
        Spread spread = dealt.spread();
        if (spread != null && join.kind() == JoinKind.INNER) {
            spread = new Spread(spread.scheme(), spread.columns().withPartners(join.keys()));
        }
        Flow side = Flow.whole(everywhere, build.rows());
        return joined(
                join,
                dealt,
                side,
                dealt.reading(everywhere, Portion.WHOLE).pieces(),
                join.kind().owesRightRows() ? null : spread);
    }

    /** Both sides are in one piece each, and stay so. */
    Flow inOneTask(Join join, Flow probe, Flow build) {
        return joined(join, probe, build, List.of(Piece.merged(Lists.concat(probe.pieces(), build.pieces()))), null);
    }

    /** Each lane of the probe side meets the same lane of the build side. A heavy one is split, and each part gets all its partners. */
    Flow byLane(Join join, Flow probe, Flow build) {
        NavigableMap<Integer, List<Piece>> probeLanes = probe.byLane();
        NavigableMap<Integer, List<Piece>> buildLanes = build.byLane();
        Set<Integer> lanes = new TreeSet<>(Lists.concat(
                probeLanes.tailMap(0).keySet(), buildLanes.tailMap(0).keySet()));
        boolean maySplit = splitsLanes && !join.kind().owesRightRows() && Repeatability.isRepeatable(build.plan());
        double share = stages.sizing().shareOf(probe.weight() + build.weight());
        List<Piece> pieces = new ArrayList<>();
        for (int lane : lanes) {
            List<Piece> own = probeLanes.getOrDefault(lane, List.of());
            List<Piece> partners = buildLanes.getOrDefault(lane, List.of());
            double weight = Piece.weightOf(own);
            if (maySplit && weight > HEAVY_LANE * share && weight > Piece.weightOf(partners)) {
                Piece.packed(own, (int) Math.ceil(2 * weight / share))
                        .forEach(part -> pieces.add(Piece.merged(Lists.concat(List.of(part), partners))));
            } else {
                pieces.add(Piece.merged(Lists.concat(own, partners)));
            }
        }
        pieces.addAll(probeLanes.getOrDefault(Piece.LOOSE, List.of()));
        pieces.addAll(buildLanes.getOrDefault(Piece.LOOSE, List.of()));
        Spread spread = requireNonNull(probe.spread());
        return joined(
                join,
                probe,
                build,
                pieces,
                new Spread(
                        spread.scheme(),
                        spread.columns()
                                .joined(
                                        join.kind(),
                                        requireNonNull(build.spread()).columns())));
    }

    /** The weight past which a lane of the probe side is to come in several pieces. */
    double heavyLane(double rows) {
        return splitsLanes ? HEAVY_LANE * stages.sizing().shareOf(rows) : Double.POSITIVE_INFINITY;
    }

    /** What a join is, in rows, if all of its build side is at hand. */
    static double work(Join join, Flow probe, double buildRows) {
        return Math.max(
                join.rows() * probe.drift(),
                join.algorithm().isNestedLoop() ? probe.rows() * buildRows / PAIRS_PER_ROW : 0);
    }

    /** A few rows may make much work, and then have too few pieces for it. */
    private Flow dealt(Flow probe, double work) {
        int tasks = Math.min(
                stages.sizing().tasksFor(work), stages.sizing().cluster().slots());
        if (probe.pieces().size() >= tasks || probe.rows() < tasks || work < WORTH_DEALING * probe.weight()) {
            return probe.weighingAtLeast(work);
        }
        return stages.write(probe, new Routing.InTurn(stages.sizing().lanesFor(work)))
                .byLane()
                .weighingAtLeast(work);
    }

    /** A side that has shrunk may have done so by a runtime filter from the other, so the two do not multiply. */
    private static Flow joined(Join join, Flow probe, Flow build, List<Piece> pieces, @Nullable Spread spread) {
        double rows = join.rows() * Math.max(probe.drift(), join.kind().outputsRight() ? build.drift() : 0);
        return new Flow(join.over(probe.plan(), build.plan()), pieces, spread, rows).weighingAtLeast(rows);
    }
}
