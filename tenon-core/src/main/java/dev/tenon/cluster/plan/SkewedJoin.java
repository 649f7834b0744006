package dev.tenon.cluster.plan;

import dev.tenon.cluster.task.HotKeys;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Not;
import dev.tenon.plan.JoinDistribution;
import dev.tenon.plan.physical.PhysicalFilter;
import dev.tenon.plan.physical.PhysicalJoin;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * A shuffle join with hot keys, whose rows the writing tasks have salted. Rows with different keys never match, so it
 * is the union of up to three joins:
 *
 * <ol>
 *   <li>a partitioned join of the other keys;
 *   <li>for the keys that are hot on the probe side, a join that broadcasts only their build rows;
 *   <li>the same with the sides swapped, for the keys that are hot on the build side.
 * </ol>
 */
record SkewedJoin(JoinAssembler assembler, ReplicatedJoin replicated) {
    OpenFragment join(PhysicalJoin join, PartitionedOutput probe, PartitionedOutput build) {
        Map<Long, Long> probeExcess = new HashMap<>(probe.saltedRows());
        build.saltedRows().forEach((key, rows) -> probeExcess.merge(key, -rows, Long::sum));
        Map<Boolean, List<Long>> byBuildSide = probeExcess.entrySet().stream()
                .collect(Collectors.partitioningBy(
                        key -> key.getValue() < 0, Collectors.mapping(Map.Entry::getKey, Collectors.toList())));
        HotKeys all = HotKeys.of(probeExcess.keySet().stream());
        OpenFragment coldProbe = coldRows(probe, all);
        OpenFragment coldBuild = coldRows(build, all);
        // Weigh each part by its counted input, since the join's estimate says nothing about one part.
        List<OpenFragment> parts = new ArrayList<>(List.of(
                assembler.partitioned(join, coldProbe, coldBuild).withWeight(coldProbe.weight() + coldBuild.weight())));
        for (boolean onBuildSide : List.of(false, true)) {
            HotKeys keys = HotKeys.of(byBuildSide.getOrDefault(onBuildSide, List.of()).stream());
            if (!keys.isEmpty()) {
                parts.add(
                        onBuildSide
                                ? hotKeyJoin(JoinVariants.mirrored(join), build, probe, keys)
                                : hotKeyJoin(join, probe, build, keys));
            }
        }
        return OpenFragment.union(parts, join.columns(), join.rows());
    }

    private OpenFragment hotKeyJoin(
            PhysicalJoin join, PartitionedOutput skewedSide, PartitionedOutput otherSide, HotKeys keys) {
        int count = keys.hashes().length;
        String note = "only the partners of " + (count == 1 ? "1 hot key" : count + " hot keys") + " of a shuffle";
        PhysicalJoin broadcast = JoinVariants.withDistribution(join, JoinDistribution.BROADCAST, List.of(note));
        double matchesPerKey = Arrays.stream(keys.hashes())
                .mapToDouble(key -> otherSide.saltedRows().getOrDefault(key, 1L))
                .average()
                .orElse(1);
        return replicated
                .join(broadcast, () -> hotRows(skewedSide, keys), hotRows(otherSide, keys))
                .withWeight(hotRows(skewedSide, keys).weight() * matchesPerKey);
    }

    private static OpenFragment coldRows(PartitionedOutput side, HotKeys keys) {
        return where(side.partitions(), new Not(keys.predicateOn(side.routing())));
    }

    private static OpenFragment hotRows(PartitionedOutput side, HotKeys keys) {
        return where(side.partitionsHolding(keys), keys.predicateOn(side.routing()));
    }

    private static OpenFragment where(OpenFragment rows, Expression condition) {
        return rows.then(new PhysicalFilter(rows.plan(), condition, rows.plan().rows()));
    }
}
