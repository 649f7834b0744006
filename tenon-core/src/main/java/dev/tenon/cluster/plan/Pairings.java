package dev.tenon.cluster.plan;

import static java.util.Objects.requireNonNull;

import dev.tenon.cluster.task.Routing;
import dev.tenon.optimize.tree.Lists;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.physical.PhysicalExchange;
import dev.tenon.plan.physical.PhysicalJoin;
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
    OpenFragment broadcast(PhysicalJoin join, OpenFragment probe, Output build) {
        OpenFragment dealt = dealt(probe, work(join, probe, build.rows()));
        PhysicalExchange everywhere = build.broadcast(stages.sizing().cluster().nodes());
        OutputPartitioning partitioning = dealt.partitioning();
        if (partitioning != null && join.kind() == JoinKind.INNER) {
            partitioning = new OutputPartitioning(
                    partitioning.function(), partitioning.columns().withPartners(join.keys()));
        }
        OpenFragment side = OpenFragment.whole(everywhere, build.rows());
        return joined(
                join,
                dealt,
                side,
                dealt.reading(everywhere, InputSplit.WHOLE).pieces(),
                join.kind().owesRightRows() ? null : partitioning);
    }

    /** Both sides are in one piece each, and stay so. */
    OpenFragment inOneTask(PhysicalJoin join, OpenFragment probe, OpenFragment build) {
        return joined(
                join, probe, build, List.of(SplitGroup.merged(Lists.concat(probe.pieces(), build.pieces()))), null);
    }

    /** Each lane of the probe side meets the same lane of the build side. A heavy one is split, and each part gets all its partners. */
    OpenFragment byLane(PhysicalJoin join, OpenFragment probe, OpenFragment build) {
        NavigableMap<Integer, List<SplitGroup>> probeLanes = probe.byLane();
        NavigableMap<Integer, List<SplitGroup>> buildLanes = build.byLane();
        Set<Integer> lanes = new TreeSet<>(Lists.concat(
                probeLanes.tailMap(0).keySet(), buildLanes.tailMap(0).keySet()));
        boolean maySplit = splitsLanes && !join.kind().owesRightRows() && Repeatability.isRepeatable(build.plan());
        double share = stages.sizing().shareOf(probe.weight() + build.weight());
        List<SplitGroup> pieces = new ArrayList<>();
        for (int lane : lanes) {
            List<SplitGroup> own = probeLanes.getOrDefault(lane, List.of());
            List<SplitGroup> partners = buildLanes.getOrDefault(lane, List.of());
            double weight = SplitGroup.weightOf(own);
            if (maySplit && weight > HEAVY_LANE * share && weight > SplitGroup.weightOf(partners)) {
                SplitGroup.packed(own, (int) Math.ceil(2 * weight / share))
                        .forEach(part -> pieces.add(SplitGroup.merged(Lists.concat(List.of(part), partners))));
            } else {
                pieces.add(SplitGroup.merged(Lists.concat(own, partners)));
            }
        }
        pieces.addAll(probeLanes.getOrDefault(SplitGroup.LOOSE, List.of()));
        pieces.addAll(buildLanes.getOrDefault(SplitGroup.LOOSE, List.of()));
        OutputPartitioning partitioning = requireNonNull(probe.partitioning());
        return joined(
                join,
                probe,
                build,
                pieces,
                new OutputPartitioning(
                        partitioning.function(),
                        partitioning
                                .columns()
                                .joined(
                                        join.kind(),
                                        requireNonNull(build.partitioning()).columns())));
    }

    /** The weight past which a lane of the probe side is to come in several pieces. */
    double heavyLane(double rows) {
        return splitsLanes ? HEAVY_LANE * stages.sizing().shareOf(rows) : Double.POSITIVE_INFINITY;
    }

    /** What a join is, in rows, if all of its build side is at hand. */
    static double work(PhysicalJoin join, OpenFragment probe, double buildRows) {
        return Math.max(
                join.rows() * probe.drift(),
                join.algorithm().isNestedLoop() ? probe.rows() * buildRows / PAIRS_PER_ROW : 0);
    }

    /** A few rows may make much work, and then have too few pieces for it. */
    private OpenFragment dealt(OpenFragment probe, double work) {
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
    private static OpenFragment joined(
            PhysicalJoin join,
            OpenFragment probe,
            OpenFragment build,
            List<SplitGroup> pieces,
            @Nullable OutputPartitioning partitioning) {
        double rows = join.rows() * Math.max(probe.drift(), join.kind().outputsRight() ? build.drift() : 0);
        return new OpenFragment(join.withInputs(probe.plan(), build.plan()), pieces, partitioning, rows)
                .weighingAtLeast(rows);
    }
}
