package dev.tenon.cluster.plan;

import dev.tenon.plan.Lists;
import dev.tenon.plan.physical.PhysicalPlan;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A set of splits on which a fragment can run independently, such as one partition of both sides of a join. Any groups
 * of a fragment can be merged, and a task is such a merged group.
 *
 * @param partition the partition of all its rows under the fragment's {@link OutputPartitioning}, or
 *     {@link #UNPARTITIONED}
 * @param weight the work, in rows
 * @param location the worker that holds its rows, or empty
 * @param splits the splits of each leaf, keyed by identity
 */
public record SplitGroup(int partition, double weight, String location, Map<PhysicalPlan, List<InputSplit>> splits) {
    /** Marks a group that is in no partition. In a partitioned fragment, it holds only rows with a NULL key. */
    static final int UNPARTITIONED = -1;

    static SplitGroup of(PhysicalPlan leaf, InputSplit split, int partition, double weight, String location) {
        return new SplitGroup(partition, weight, location, Map.of()).withSplits(leaf, List.of(split));
    }

    /** Merges one or more groups. The result has the partition of the first. */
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

    /**
     * Merges adjacent groups into about {@code count} of equal weight, in order. Groups at different locations stay
     * apart.
     */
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
