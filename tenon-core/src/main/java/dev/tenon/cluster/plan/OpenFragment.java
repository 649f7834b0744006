package dev.tenon.cluster.plan;

import dev.tenon.expression.Column;
import dev.tenon.plan.Lists;
import dev.tenon.plan.physical.PhysicalAggregate;
import dev.tenon.plan.physical.PhysicalLimit;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalSort;
import dev.tenon.plan.physical.PhysicalUnionAll;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A fragment under construction: the plan built so far, and its input divided into {@link SplitGroup}s. Immutable.
 *
 * @param groups at least one, in row order
 * @param partitioning null if the output has no known partitioning
 * @param rows the estimated output, corrected by the counts of the stages that have run
 */
record OpenFragment(
        PhysicalPlan plan,
        List<SplitGroup> groups,
        @Nullable OutputPartitioning partitioning,
        double rows) {
    static OpenFragment singleGroup(PhysicalPlan leaf, double rows) {
        return new OpenFragment(
                leaf, List.of(SplitGroup.of(leaf, InputSplit.WHOLE, SplitGroup.UNPARTITIONED, rows, "")), null, rows);
    }

    /** The UNION ALL of the fragments, in order. Columns correspond by position. */
    static OpenFragment union(List<OpenFragment> fragments, List<Column> columns, double estimate) {
        return new OpenFragment(
                new PhysicalUnionAll(Lists.map(fragments, OpenFragment::plan), columns, estimate),
                fragments.stream()
                        .flatMap(fragment -> fragment.groups().stream())
                        .toList(),
                null,
                fragments.stream().mapToDouble(OpenFragment::rows).sum());
    }

    boolean isSingleGroup() {
        return groups.size() == 1;
    }

    double weight() {
        return SplitGroup.weightOf(groups);
    }

    /** The ratio of the corrected estimate to the optimizer's. */
    double estimateError() {
        return Math.max(1, rows) / Math.max(1, plan.rows());
    }

    boolean hasUnpartitionedGroups() {
        return groups.stream().anyMatch(group -> group.partition() == SplitGroup.UNPARTITIONED);
    }

    /** Whether all rows with equal keys are in the same partition. */
    boolean isGroupedBy(List<Column> keys) {
        return partitioning != null && partitioning.columns().isSubsetOf(keys) && !hasUnpartitionedGroups();
    }

    /** Adds a single-input plan node on top, which runs in each task. */
    OpenFragment then(PhysicalPlan node) {
        OutputPartitioning after = partitioning == null
                ? null
                : partitioning
                        .columns()
                        .through(node)
                        .map(columns -> new OutputPartitioning(partitioning.function(), columns))
                        .orElse(null);
        boolean shrinks =
                node instanceof PhysicalAggregate || node instanceof PhysicalLimit || node instanceof PhysicalSort;
        return new OpenFragment(
                node.withInputs(List.of(plan)),
                groups,
                after,
                shrinks && estimateError() < 1 ? Math.min(rows, node.rows()) : node.rows() * estimateError());
    }

    /** Merges the groups of each partition into one, in partition order. */
    OpenFragment mergedByPartition() {
        return withGroups(
                groupsByPartition().values().stream().map(SplitGroup::merged).toList());
    }

    NavigableMap<Integer, List<SplitGroup>> groupsByPartition() {
        return groups.stream().collect(Collectors.groupingBy(SplitGroup::partition, TreeMap::new, Collectors.toList()));
    }

    OpenFragment withGroups(List<SplitGroup> other) {
        return new OpenFragment(plan, other, partitioning, rows);
    }

    /** Scales the groups' weights up to a total of {@code work}, if it is lower. */
    OpenFragment withMinWeight(double work) {
        return work <= Math.max(1, weight()) ? this : withWeight(work);
    }

    OpenFragment withWeight(double work) {
        double factor = work / Math.max(1, weight());
        return withGroups(Lists.map(groups, group -> group.scaled(factor)));
    }

    /** Adds a split to every group, as for a broadcast. */
    OpenFragment withSplit(PhysicalPlan leaf, InputSplit split) {
        return withGroups(Lists.map(groups, group -> group.withSplits(leaf, List.of(split))));
    }
}
