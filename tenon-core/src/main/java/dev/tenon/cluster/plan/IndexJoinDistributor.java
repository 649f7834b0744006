package dev.tenon.cluster.plan;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.source.PartitionedSource;
import dev.tenon.cluster.task.PartitionFunction;
import dev.tenon.cluster.task.Routing;
import dev.tenon.plan.IndexProbe;
import dev.tenon.plan.JoinDistribution;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.Lists;
import dev.tenon.plan.physical.PhysicalExchange;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.setting.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Distributes an index nested-loop join. If the lookup keys determine the bucket, each outer row is sent to the task
 * that owns the bucket, so that no two tasks read the same pages. Otherwise the outer rows stay in place, and every
 * task searches the whole table. Small tables that are joined to the inner side are broadcast.
 */
final class IndexJoinDistributor {
    private final Distributor distributor;
    private final StageBuilder stages;
    private final PhysicalJoin join;
    private final List<PhysicalPlan> broadcasts = new ArrayList<>();

    IndexJoinDistributor(Distributor distributor, PhysicalJoin join) {
        this.distributor = distributor;
        this.stages = distributor.stages();
        this.join = join;
    }

    OpenFragment fragment() {
        PhysicalPlan inner = innerSide(join.build());
        PhysicalScan scan = scanOf(inner);
        OpenFragment outer = distributor.distribute(join.probe());
        JoinPartitioning partitioning =
                byBucket(scan).map(planned -> planned.forProbe(outer)).orElse(null);
        OpenFragment outerRows =
                partitioning == null || !partitioning.movesProbe() ? outer : toBuckets(partitioning, outer);
        for (PhysicalPlan broadcast : broadcasts) {
            outerRows = outerRows.withSplit(broadcast, InputSplit.WHOLE);
        }
        List<SplitGroup> groups =
                Lists.map(outerRows.groups(), group -> group.withSplits(scan, splitsOf(group, partitioning)));
        return new OpenFragment(
                withNotes(partitioning).withInputs(outerRows.plan(), inner),
                groups,
                outerRows.partitioning(),
                join.rows() * outer.estimateError());
    }

    private OpenFragment toBuckets(JoinPartitioning partitioning, OpenFragment outer) {
        PartitionedOutput keys = stages.shuffle(
                outer,
                partitioning.routing(
                        JoinKey::probe, distributor.nullKeys(join.kind().keepsUnmatchedLeft()), null),
                List.of());
        return keys.partitions(new JoinAssembler(stages, distributor.settings().get(Setting.SKEW_HANDLING))
                .maxPartitionWeight(keys.rows()));
    }

    private static List<InputSplit> splitsOf(SplitGroup group, @Nullable JoinPartitioning partitioning) {
        // Unpartitioned rows have NULL keys and match nothing, so they get a bucket number that no table has.
        return List.of(partitioning == null ? InputSplit.WHOLE : new InputSplit.Bucket(group.partition()));
    }

    private PhysicalJoin withNotes(@Nullable JoinPartitioning partitioning) {
        JoinDistribution chosen = partitioning == null ? JoinDistribution.NONE : partitioning.distribution();
        DistributionHints hints = distributor.hintsOf(join);
        String obstacle = "it looks up its keys in an index";
        hints.logOutcome(chosen, other -> obstacle);
        List<String> notes = new ArrayList<>(List.of(
                partitioning == null ? "each task looks up its own keys" : "each task looks into its own buckets"));
        if (hints.wanted() != JoinDistribution.NONE && hints.wanted() != chosen) {
            notes.add("no " + hints.wanted().label() + ": " + obstacle);
        }
        return JoinVariants.withDistribution(join, chosen, notes);
    }

    private Optional<JoinPartitioning> byBucket(PhysicalScan scan) {
        if (!(scan.source() instanceof PartitionedSource table)
                || !table.layout().bucketing().isHashed()) {
            return Optional.empty();
        }
        List<Integer> fields = table.layout().bucketing().fields();
        List<IndexProbe.Key> lookups = requireNonNull(join.search().lookup()).keys();
        // Only the probe side of these keys is ever routed.
        List<JoinKey> keys = fields.stream()
                .flatMap(field ->
                        lookups.stream().filter(key -> key.field() == field && key.nulls() != JoinKey.NullRule.UNKNOWN))
                .map(key -> new JoinKey(key.value(), key.value(), key.nulls()))
                .toList();
        return keys.size() == fields.size()
                ? Optional.of(new JoinPartitioning(PartitionFunction.of(table.definition()), keys, true, false))
                : Optional.empty();
    }

    private PhysicalPlan innerSide(PhysicalPlan node) {
        if (node instanceof PhysicalScan scan) {
            return scan.withRuntimeFilters(scan.runtimeFilters());
        } else if (node instanceof PhysicalJoin small) {
            PhysicalExchange broadcast = stages.run(
                            distributor.distribute(small.build()), Routing.unpartitioned(), small.runtimeFilters())
                    .broadcast(stages.sizing().cluster().workers());
            broadcasts.add(broadcast);
            distributor
                    .hintsOf(small)
                    .logOutcome(JoinDistribution.BROADCAST, other -> "it is on the inner side of an index join");
            return JoinVariants.withDistribution(
                            small.withRuntimeFilters(List.of()), JoinDistribution.BROADCAST, List.of())
                    .withInputs(innerSide(small.probe()), broadcast);
        }
        return node.withInputs(Lists.map(node.inputs(), this::innerSide));
    }

    private static PhysicalScan scanOf(PhysicalPlan inner) {
        return inner instanceof PhysicalScan scan ? scan : scanOf(inner.inputs().get(0));
    }
}
