package dev.tenon.cluster.plan;

import dev.tenon.optimize.tree.Lists;
import dev.tenon.plan.physical.PhysicalPlan;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Input on which a fragment can run alone. Any pieces of a fragment can also run together, on the union of their parts,
 * and that is what a task is.
 *
 * @param partition where all its rows belong by its flow's {@link OutputPartitioning}; or {@link #UNPARTITIONED}
 * @param weight the work, in rows
 * @param location the node that holds its rows, or empty
 * @param splits by the identity of their leaves
 */
public record SplitGroup(int partition, double weight, String location, Map<PhysicalPlan, List<InputSplit>> splits) {
    /** In a flow that has a spread, only rows with a NULL key are loose. */
    static final int UNPARTITIONED = -1;

    static SplitGroup of(PhysicalPlan leaf, InputSplit split, int partition, double weight, String location) {
        return new SplitGroup(partition, weight, location, Map.of()).withSplits(leaf, List.of(split));
    }

    /** Of at least one. It has the lane of the first. */
    static SplitGroup merged(List<SplitGroup> groups) {
        if (groups.size() == 1) {
            return groups.get(0);
        }
        IdentityHashMap<PhysicalPlan, Set<InputSplit>> union = new IdentityHashMap<>();
        groups.forEach(group -> group.splits()
                .forEach((leaf, parts) -> union.computeIfAbsent(leaf, unused -> new LinkedHashSet<>())
                        .addAll(parts)));
        IdentityHashMap<PhysicalPlan, List<InputSplit>> parts = new IdentityHashMap<>();
        union.forEach((leaf, distinct) -> parts.put(leaf, List.copyOf(distinct)));
        String location = groups.stream()
                .map(SplitGroup::location)
                .filter(node -> !node.isEmpty())
                .findFirst()
                .orElse("");
        return new SplitGroup(groups.get(0).partition(), weightOf(groups), location, parts);
    }

    static double weightOf(List<SplitGroup> groups) {
        return groups.stream().mapToDouble(SplitGroup::weight).sum();
    }

    /** Merges neighbours into about so many of equal weight, but never two that have different homes. The order stays. */
    static List<SplitGroup> packed(List<SplitGroup> groups, int count) {
        double share = (weightOf(groups) + groups.size()) / count;
        List<List<SplitGroup>> bins = new ArrayList<>();
        double before = 0;
        int number = -1;
        String location = "";
        for (SplitGroup group : groups) {
            int bin = (int) ((before + (group.weight() + 1) / 2) / share);
            if (bin != number
                    || (!location.isEmpty() && !group.location().isEmpty() && !location.equals(group.location()))) {
                bins.add(new ArrayList<>());
                location = "";
            }
            bins.get(bins.size() - 1).add(group);
            location = location.isEmpty() ? group.location() : location;
            number = bin;
            before += group.weight() + 1;
        }
        return bins.stream().map(SplitGroup::merged).toList();
    }

    SplitGroup withSplits(PhysicalPlan leaf, List<InputSplit> more) {
        IdentityHashMap<PhysicalPlan, List<InputSplit>> all = new IdentityHashMap<>();
        splits.forEach(all::put);
        all.merge(leaf, more, Lists::union);
        return new SplitGroup(partition, weight, location, all);
    }

    SplitGroup scaled(double factor) {
        return new SplitGroup(partition, weight * factor, location, splits);
    }
}
