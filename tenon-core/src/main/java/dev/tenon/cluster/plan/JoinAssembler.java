package dev.tenon.cluster.plan;

import static java.util.Objects.requireNonNull;

import dev.tenon.cluster.task.Routing;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Lists;
import dev.tenon.plan.Movement;
import dev.tenon.plan.physical.PhysicalExchange;
import dev.tenon.plan.physical.PhysicalJoin;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Builds the fragment of a join by pairing the split groups of its two sides, once their exchanges are chosen. */
record JoinAssembler(StageBuilder stages, boolean splitsPartitions) {
    /** Comparing this many pairs in a nested loop costs about as much as one row in a hash join. */
    private static final double PAIRS_PER_ROW = 16;
    /** A partition is split if it has this many times a task's share of the rows. */
    private static final double SKEWED_PARTITION_RATIO = 1.25;
    /** The probe side is redistributed round-robin if the join is this many times the work of reading it. */
    private static final double MIN_WORK_RATIO_TO_REBALANCE = 8;

    /** A broadcast join: each probe group is joined to the whole build side. */
    OpenFragment broadcast(PhysicalJoin join, OpenFragment probe, StageOutput build) {
        OpenFragment rebalanced = rebalanced(probe, work(join, probe, build.rows()));
        PhysicalExchange broadcast = build.broadcast(stages.sizing().cluster().workers());
        OutputPartitioning partitioning = rebalanced.partitioning();
        if (partitioning != null && join.kind() == JoinKind.INNER) {
            partitioning = new OutputPartitioning(
                    partitioning.function(), partitioning.columns().withEqualKeys(join.keys()));
        }
        OpenFragment side = OpenFragment.singleGroup(broadcast, build.rows());
        return joined(
                join,
                rebalanced,
                side,
                rebalanced.withSplit(broadcast, InputSplit.WHOLE).groups(),
                join.kind().defersRightRows() ? null : partitioning);
    }

    /** A join in a single task. Each side must be one group. */
    OpenFragment inOneTask(PhysicalJoin join, OpenFragment probe, OpenFragment build) {
        return joined(
                join, probe, build, List.of(SplitGroup.merged(Lists.concat(probe.groups(), build.groups()))), null);
    }

    /**
     * A partitioned join: each probe partition is joined to the same build partition. A skewed probe partition is
     * split, and each part reads the whole build partition.
     */
    OpenFragment partitioned(PhysicalJoin join, OpenFragment probe, OpenFragment build) {
        NavigableMap<Integer, List<SplitGroup>> probePartitions = probe.groupsByPartition();
        NavigableMap<Integer, List<SplitGroup>> buildPartitions = build.groupsByPartition();
        Set<Integer> partitions = new TreeSet<>(Lists.concat(
                probePartitions.tailMap(0).keySet(), buildPartitions.tailMap(0).keySet()));
        boolean maySplit =
                splitsPartitions && !join.kind().defersRightRows() && Repeatability.isRepeatable(build.plan());
        double rowsPerTask = stages.sizing().rowsPerTask(probe.weight() + build.weight());
        List<SplitGroup> groups = new ArrayList<>();
        for (int partition : partitions) {
            List<SplitGroup> probeGroups = probePartitions.getOrDefault(partition, List.of());
            List<SplitGroup> buildGroups = buildPartitions.getOrDefault(partition, List.of());
            double weight = SplitGroup.weightOf(probeGroups);
            if (maySplit
                    && weight > SKEWED_PARTITION_RATIO * rowsPerTask
                    && weight > SplitGroup.weightOf(buildGroups)) {
                SplitGroup.packed(probeGroups, (int) Math.ceil(2 * weight / rowsPerTask))
                        .forEach(part -> groups.add(SplitGroup.merged(Lists.concat(List.of(part), buildGroups))));
            } else {
                groups.add(SplitGroup.merged(Lists.concat(probeGroups, buildGroups)));
            }
        }
        groups.addAll(probePartitions.getOrDefault(SplitGroup.UNPARTITIONED, List.of()));
        groups.addAll(buildPartitions.getOrDefault(SplitGroup.UNPARTITIONED, List.of()));
        OutputPartitioning partitioning = requireNonNull(probe.partitioning());
        return joined(
                join,
                probe,
                build,
                groups,
                new OutputPartitioning(
                        partitioning.function(),
                        partitioning
                                .columns()
                                .joined(
                                        join.kind(),
                                        requireNonNull(build.partitioning()).columns())));
    }

    /** The weight above which a probe partition is divided into several groups. */
    double maxPartitionWeight(double rows) {
        return splitsPartitions ? SKEWED_PARTITION_RATIO * stages.sizing().rowsPerTask(rows) : Double.POSITIVE_INFINITY;
    }

    /** The work of a join against its whole build side, in rows. */
    static double work(PhysicalJoin join, OpenFragment probe, double buildRows) {
        return Math.max(
                join.rows() * probe.estimateError(),
                join.algorithm().isNestedLoop() ? probe.rows() * buildRows / PAIRS_PER_ROW : 0);
    }

    /** Redistributes a small probe side that has too few groups to parallelize an expensive join. */
    private OpenFragment rebalanced(OpenFragment probe, double work) {
        int tasks = Math.min(
                stages.sizing().tasksFor(work), stages.sizing().cluster().slots());
        if (probe.groups().size() >= tasks
                || probe.rows() < tasks
                || work < MIN_WORK_RATIO_TO_REBALANCE * probe.weight()) {
            return probe.withMinWeight(work);
        }
        return stages.run(probe, new Routing.RoundRobin(stages.sizing().partitionCountFor(work)))
                .partitioned(Movement.Kind.IN_TURN, List.of())
                .withMinWeight(work);
    }

    /**
     * Corrects the join's estimate by the larger of its sides' errors. They are not multiplied, since one side may have
     * shrunk by a runtime filter from the other.
     */
    private static OpenFragment joined(
            PhysicalJoin join,
            OpenFragment probe,
            OpenFragment build,
            List<SplitGroup> groups,
            @Nullable OutputPartitioning partitioning) {
        double rows =
                join.rows() * Math.max(probe.estimateError(), join.kind().outputsRight() ? build.estimateError() : 0);
        return new OpenFragment(join.withInputs(probe.plan(), build.plan()), groups, partitioning, rows)
                .withMinWeight(rows);
    }
}
