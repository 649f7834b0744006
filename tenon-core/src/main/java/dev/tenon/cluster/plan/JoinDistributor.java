package dev.tenon.cluster.plan;

import dev.tenon.cluster.task.Routing;
import dev.tenon.plan.JoinDistribution;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.Lists;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.setting.Setting;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Distributes one join, adaptively. It chooses a distribution twice: from estimates, to know how to partition the build
 * side; and from real counts, after the build side has run and its runtime filters have reduced the earlier stages of
 * the probe side. A partitioned build side can still be broadcast, so the first choice rules nothing out.
 */
final class JoinDistributor {
    /** The sides are swapped if the probe side is this many times smaller than the build side. */
    private static final int SWAP_RATIO = 2;

    private final Distributor distributor;
    private final StageBuilder stages;
    private final JoinAssembler assembler;
    private final PhysicalJoin join;
    private final DistributionHints hints;
    private final JoinDistribution wanted;

    JoinDistributor(Distributor distributor, PhysicalJoin original) {
        this.distributor = distributor;
        this.stages = distributor.stages();
        this.assembler = new JoinAssembler(stages, distributor.settings().get(Setting.SKEW_HANDLING));
        this.join = distributor.hintsOf(original).wantsMirror() ? JoinVariants.mirrored(original) : original;
        this.hints = distributor.hintsOf(join);
        this.wanted = hints.wanted();
    }

    OpenFragment fragment() {
        OpenFragment build = distributor.distribute(join.build());
        OpenFragment expected = distributor.estimate(join.probe());
        DistributionCosts costs = costs(
                expected.rows(), build.rows(), JoinPartitioning.all(join, expected, build, distributor.function()));
        JoinDistribution planned = costs.choose(wanted);
        hints.logOutcome(planned, costs::obstacle);
        if (planned == JoinDistribution.NONE) {
            return withoutKeys(build, costs.notes(planned, wanted));
        }
        JoinPartitioning partitioning = wanted == JoinDistribution.BROADCAST && planned == wanted
                ? null
                : costs.cheapestPartitioning(planned).orElse(null);
        if (partitioning == null) {
            StageOutput rows = stages.run(build, Routing.unpartitioned(), join.runtimeFilters());
            return assembler.broadcast(withNotes(costs, planned), distributor.distribute(join.probe()), rows);
        } else if (planned != JoinDistribution.BROADCAST
                && !partitioning.movesBuild()
                && !needsFiltersFirst(partitioning, costs)) {
            return joinInBuildPartitions(partitioning, build, costs);
        }
        Routing.NullKeys nulls = partitioning.isNullAware()
                ? Routing.NullKeys.REPLICATE_NULLS_AND_ANY
                : distributor.nullKeys(join.kind().keepsUnmatchedRight());
        boolean salts = partitioning.movesProbe() && partitioning.movesBuild();
        PartitionedOutput rows = stages.shuffle(
                build,
                partitioning.routing(JoinKey::build, nulls, salts ? salting(partitioning, true) : null),
                join.runtimeFilters());
        return replanned(partitioning, distributor.distribute(join.probe()), rows, costs);
    }

    /**
     * Whether to run the build side as its own stage although it need not move. In the join's stage, its runtime
     * filters would come too late to reduce the probe side's shuffle.
     */
    private boolean needsFiltersFirst(JoinPartitioning partitioning, DistributionCosts costs) {
        return partitioning.movesProbe()
                && !join.runtimeFilters().isEmpty()
                && SWAP_RATIO * costs.buildRows() < costs.probeRows();
    }

    private OpenFragment joinInBuildPartitions(JoinPartitioning planned, OpenFragment build, DistributionCosts costs) {
        OpenFragment probe = distributor.distribute(join.probe());
        JoinPartitioning partitioning = planned.forProbe(probe);
        OpenFragment partitionedProbe = partitioning.movesProbe()
                ? shuffleProbe(partitioning, probe, null)
                        .partitions(assembler.maxPartitionWeight(probe.rows() + build.weight()))
                : probe;
        return assembler.partitioned(
                JoinVariants.withDistribution(
                        join, partitioning.distribution(), costs.notes(costs.choose(wanted), wanted)),
                partitionedProbe,
                build);
    }

    private OpenFragment replanned(
            JoinPartitioning planned, OpenFragment probe, PartitionedOutput build, DistributionCosts before) {
        JoinPartitioning partitioning = build.hasHotKeys() ? planned.movingProbe() : planned.forProbe(probe);
        DistributionCosts costs = costs(probe.rows(), build.rows(), List.of(partitioning));
        JoinDistribution expected = before.choose(wanted);
        JoinDistribution chosen =
                expected == wanted ? partitioning.distribution() : costs.choose(JoinDistribution.NONE);
        PhysicalJoin distributed = JoinVariants.withDistribution(
                join.withRuntimeFilters(List.of()),
                chosen,
                chosen == expected
                        ? before.notes(chosen, wanted)
                        : Lists.concat(
                                List.of("switched from " + expected.label()),
                                costs.notes(chosen, JoinDistribution.NONE)));
        if (chosen == JoinDistribution.BROADCAST) {
            return assembler.broadcast(distributed, probe, build.output());
        } else if (!partitioning.movesProbe()) {
            return assembler.partitioned(distributed, probe, build.partitions());
        }
        return joinShuffledSides(distributed, shuffleProbe(partitioning, probe, salting(partitioning, false)), build);
    }

    private OpenFragment joinShuffledSides(PhysicalJoin distributed, PartitionedOutput probe, PartitionedOutput build) {
        boolean swaps = SWAP_RATIO * probe.rows() < build.rows()
                && join.probe().rows() >= join.build().rows()
                && JoinVariants.hasMirror(join)
                && join.decision().sidesByCost()
                && distributor.isRunning();
        if (!swaps) {
            return shuffled(distributed, probe, build);
        }
        PhysicalJoin mirror = JoinVariants.mirrored(distributed);
        List<String> notes =
                Lists.concat(distributed.placement().notes(), List.of("swapped its sides for their real sizes"));
        JoinPartitioning both = new JoinPartitioning(distributor.function(), mirror.keys(), true, true);
        boolean broadcasts = wanted == JoinDistribution.NONE
                && new DistributionCosts(
                                        mirror,
                                        build.rows(),
                                        probe.rows(),
                                        List.of(both),
                                        stages.sizing().cluster())
                                .choose(wanted)
                        == JoinDistribution.BROADCAST;
        return broadcasts
                ? assembler.broadcast(
                        JoinVariants.withDistribution(mirror, JoinDistribution.BROADCAST, notes),
                        build.output().inPlace(),
                        probe.output())
                : shuffled(
                        JoinVariants.withDistribution(
                                mirror, distributed.placement().distribution(), notes),
                        build,
                        probe);
    }

    private OpenFragment shuffled(PhysicalJoin distributed, PartitionedOutput probe, PartitionedOutput build) {
        double rows = probe.rows() + build.rows();
        if (probe.hasHotKeys() || build.hasHotKeys()) {
            return stages.sizing().tasksFor(rows) == 1
                    ? assembler.inOneTask(
                            distributed,
                            probe.output().gathered(),
                            build.output().gathered())
                    : new SkewedJoin(assembler, replicated()).join(distributed, probe, build);
        }
        OpenFragment buildPartitions = build.partitions();
        OpenFragment joined = assembler.partitioned(
                distributed, probe.partitions(assembler.maxPartitionWeight(rows)), buildPartitions);
        return build.routing().nulls() == Routing.NullKeys.REPLICATE_NULLS_AND_ANY
                ? joined.withSplit(
                        buildPartitions.plan(),
                        new InputSplit.Shuffled(
                                InputSplit.Shuffled.ALL, build.routing().nullPartition()))
                : joined;
    }

    /** Distributes a join that preserves build rows and has no key to hash on. */
    private OpenFragment withoutKeys(OpenFragment build, List<String> notes) {
        StageOutput rows = stages.run(build, Routing.unpartitioned(), join.runtimeFilters());
        OpenFragment probe = distributor.distribute(join.probe());
        PhysicalJoin plain = join.withRuntimeFilters(List.of());
        if (stages.sizing().tasksFor(Math.max(probe.weight(), JoinAssembler.work(join, probe, rows.rows()))) == 1
                || !PhysicalPlans.isDeterministic(join)) {
            return assembler.inOneTask(
                    JoinVariants.withDistribution(
                            plain, JoinDistribution.NONE, Lists.concat(notes, List.of("in one task"))),
                    stages.gather(probe),
                    rows.gathered());
        }
        StageOutput probeRows = stages.run(probe, Routing.unpartitioned());
        return replicated()
                .join(
                        JoinVariants.withDistribution(
                                plain,
                                JoinDistribution.BROADCAST,
                                Lists.concat(notes, List.of("a last stage outputs the deferred build rows"))),
                        probeRows::inPlace,
                        rows.gathered());
    }

    private PartitionedOutput shuffleProbe(
            JoinPartitioning partitioning, OpenFragment probe, Routing.@Nullable Salting salting) {
        return stages.shuffle(
                probe,
                partitioning.routing(
                        JoinKey::probe, distributor.nullKeys(join.kind().keepsUnmatchedLeft()), salting),
                List.of());
    }

    private Routing.@Nullable Salting salting(JoinPartitioning partitioning, boolean ofBuildSide) {
        return hints.salting(
                partitioning,
                ofBuildSide,
                stages.sizing().tasksOf(partitioning.function().partitionCount()));
    }

    private PhysicalJoin withNotes(DistributionCosts costs, JoinDistribution chosen) {
        return JoinVariants.withDistribution(join.withRuntimeFilters(List.of()), chosen, costs.notes(chosen, wanted));
    }

    private DistributionCosts costs(double probeRows, double buildRows, List<JoinPartitioning> candidates) {
        return new DistributionCosts(
                join, probeRows, buildRows, candidates, stages.sizing().cluster());
    }

    private ReplicatedJoin replicated() {
        return new ReplicatedJoin(stages, assembler, distributor.columns());
    }
}
