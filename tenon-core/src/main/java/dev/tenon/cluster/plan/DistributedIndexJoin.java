package dev.tenon.cluster.plan;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.source.PartitionedSource;
import dev.tenon.cluster.task.PartitionFunction;
import dev.tenon.cluster.task.Routing;
import dev.tenon.optimize.tree.Lists;
import dev.tenon.plan.IndexProbe;
import dev.tenon.plan.JoinDistribution;
import dev.tenon.plan.JoinKey;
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
 * Distributes an index nested-loop join. If its keys tell the bucket, each outer row goes to the task that has that
 * bucket, so that no two tasks read the same pages; otherwise the rows stay, and every task searches the whole table.
 * The small tables that the inner side is joined to are broadcast.
 */
final class DistributedIndexJoin {
    private final Distributor plans;
    private final Stages stages;
    private final PhysicalJoin join;
    private final List<PhysicalPlan> broadcasts = new ArrayList<>();

    DistributedIndexJoin(Distributor plans, PhysicalJoin join) {
        this.plans = plans;
        this.stages = plans.stages();
        this.join = join;
    }

    OpenFragment fragment() {
        PhysicalPlan inner = innerSide(join.build());
        PhysicalScan scan = scanOf(inner);
        OpenFragment outer = plans.flow(join.probe());
        KeyedWay way = byBucket(scan).map(planned -> planned.forProbe(outer)).orElse(null);
        OpenFragment placed = way == null || !way.movesProbe() ? outer : toBuckets(way, outer);
        for (PhysicalPlan broadcast : broadcasts) {
            placed = placed.reading(broadcast, InputSplit.WHOLE);
        }
        List<SplitGroup> pieces = Lists.map(placed.pieces(), piece -> piece.reading(scan, partsOf(piece, way)));
        return new OpenFragment(
                explained(way).withInputs(placed.plan(), inner),
                pieces,
                placed.partitioning(),
                join.rows() * outer.drift());
    }

    private OpenFragment toBuckets(KeyedWay way, OpenFragment outer) {
        Output keys = stages.write(
                outer, way.routing(JoinKey::probe, plans.nullKeys(join.kind().keepsUnmatchedLeft()), null));
        return keys.byScheme(new Pairings(stages, plans.settings().get(Setting.SKEW_HANDLING)).heavyLane(keys.rows()));
    }

    private static List<InputSplit> partsOf(SplitGroup piece, @Nullable KeyedWay way) {
        // Loose rows get a bucket that no table has, as their NULL keys find nothing.
        return List.of(way == null ? InputSplit.WHOLE : new InputSplit.Bucket(piece.lane()));
    }

    private PhysicalJoin explained(@Nullable KeyedWay way) {
        JoinDistribution chosen = way == null ? JoinDistribution.NONE : way.distribution();
        DistributionHints hints = plans.wishesOf(join);
        String obstacle = "it looks up its keys in an index";
        hints.answer(chosen, other -> obstacle);
        List<String> notes = new ArrayList<>(
                List.of(way == null ? "each task looks up its own keys" : "each task looks into its own buckets"));
        if (hints.wanted() != JoinDistribution.NONE && hints.wanted() != chosen) {
            notes.add("no " + hints.wanted().label() + ": " + obstacle);
        }
        return Joins.placed(join, chosen, notes);
    }

    private Optional<KeyedWay> byBucket(PhysicalScan scan) {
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
                ? Optional.of(new KeyedWay(PartitionFunction.of(table.definition()), keys, true, false))
                : Optional.empty();
    }

    private PhysicalPlan innerSide(PhysicalPlan node) {
        if (node instanceof PhysicalScan scan) {
            return scan.withRuntimeFilters(scan.runtimeFilters());
        } else if (node instanceof PhysicalJoin small) {
            PhysicalExchange everywhere = stages.write(
                            plans.flow(small.build()), Routing.inPlace(), small.runtimeFilters())
                    .broadcast(stages.sizing().cluster().nodes());
            broadcasts.add(everywhere);
            plans.wishesOf(small)
                    .answer(JoinDistribution.BROADCAST, other -> "it is on the inner side of an index join");
            return Joins.placed(small.withRuntimeFilters(List.of()), JoinDistribution.BROADCAST, List.of())
                    .withInputs(innerSide(small.probe()), everywhere);
        }
        return node.withInputs(Lists.map(node.inputs(), this::innerSide));
    }

    private static PhysicalScan scanOf(PhysicalPlan inner) {
        return inner instanceof PhysicalScan scan ? scan : scanOf(inner.inputs().get(0));
    }
}
