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
 * A shuffled join in which tasks have found hot keys, and have dealt those rows out to lanes of their own. Rows with
 * different keys never match, so it is the union of up to three joins:
 *
 * <ol>
 *   <li>the other keys, lane by lane;
 *   <li>the keys that are hot on the probe side, wherever those rows are, with their partners sent to every node;
 *   <li>the same the other way round.
 * </ol>
 */
record SkewedJoin(Pairings pairings, ReplicatedJoin replicated) {
    OpenFragment join(PhysicalJoin join, Output probe, Output build) {
        Map<Long, Long> lead = new HashMap<>(probe.statistics().saltedRows());
        build.statistics().saltedRows().forEach((key, rows) -> lead.merge(key, -rows, Long::sum));
        Map<Boolean, List<Long>> byBuildSide = lead.entrySet().stream()
                .collect(Collectors.partitioningBy(
                        key -> key.getValue() < 0, Collectors.mapping(Map.Entry::getKey, Collectors.toList())));
        HotKeys all = HotKeys.of(lead.keySet().stream());
        OpenFragment coldProbe = cold(probe, all);
        OpenFragment coldBuild = cold(build, all);
        // The parts share tasks by their counted rows, since the estimate of the join says nothing about one of them.
        List<OpenFragment> parts = new ArrayList<>(
                List.of(pairings.byLane(join, coldProbe, coldBuild).weighing(coldProbe.weight() + coldBuild.weight())));
        for (boolean onBuildSide : List.of(false, true)) {
            HotKeys keys = HotKeys.of(byBuildSide.getOrDefault(onBuildSide, List.of()).stream());
            if (!keys.isEmpty()) {
                parts.add(
                        onBuildSide
                                ? hotPart(Joins.mirrored(join), build, probe, keys)
                                : hotPart(join, probe, build, keys));
            }
        }
        return OpenFragment.union(parts, join.columns(), join.rows());
    }

    private OpenFragment hotPart(PhysicalJoin join, Output spread, Output partners, HotKeys keys) {
        int count = keys.hashes().length;
        String note = "only the partners of " + (count == 1 ? "1 hot key" : count + " hot keys") + " of a shuffle";
        PhysicalJoin placed = Joins.placed(join, JoinDistribution.BROADCAST, List.of(note));
        double partnersPerKey = Arrays.stream(keys.hashes())
                .mapToDouble(key -> partners.statistics().saltedRows().getOrDefault(key, 1L))
                .average()
                .orElse(1);
        return replicated
                .join(placed, () -> hot(spread, keys), hot(partners, keys))
                .weighing(hot(spread, keys).weight() * partnersPerKey);
    }

    private static OpenFragment cold(Output side, HotKeys keys) {
        return where(side.byScheme(Double.POSITIVE_INFINITY), new Not(keys.heldBy(side.byKeys())));
    }

    private static OpenFragment hot(Output side, HotKeys keys) {
        return where(side.lanesOf(keys), keys.heldBy(side.byKeys()));
    }

    private static OpenFragment where(OpenFragment rows, Expression condition) {
        return rows.then(new PhysicalFilter(rows.plan(), condition, rows.plan().rows()));
    }
}
