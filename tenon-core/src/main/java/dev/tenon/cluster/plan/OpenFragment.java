package dev.tenon.cluster.plan;

import dev.tenon.expression.Column;
import dev.tenon.optimize.tree.Lists;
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
 * The part of a fragment that has been planned so far, from its leaves up, and the pieces of its input.
 *
 * @param groups at least one, in the order of their rows
 * @param rows how many it will give, going by the stages that have run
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

    /** The rows of all, one after another. Their columns line up by position. */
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

    /** By what factor the optimizer's estimate has turned out to be off. */
    double estimateError() {
        return Math.max(1, rows) / Math.max(1, plan.rows());
    }

    boolean hasUnpartitionedGroups() {
        return groups.stream().anyMatch(group -> group.partition() == SplitGroup.UNPARTITIONED);
    }

    /** Whether rows that agree in the keys are in one lane. */
    boolean isGroupedBy(List<Column> keys) {
        return partitioning != null && partitioning.columns().areAmong(keys) && !hasUnpartitionedGroups();
    }

    /** Puts a node with one input on top, to run on each task's rows. */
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

    /** With one piece for each lane, in their order. */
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

    /** The same, of so much work if it is less. */
    OpenFragment withMinWeight(double work) {
        return work <= Math.max(1, weight()) ? this : withWeight(work);
    }

    OpenFragment withWeight(double work) {
        double factor = work / Math.max(1, weight());
        return withGroups(Lists.map(groups, group -> group.scaled(factor)));
    }

    /** With every piece also reading all of a leaf. */
    OpenFragment withSplit(PhysicalPlan leaf, InputSplit split) {
        return withGroups(Lists.map(groups, group -> group.withSplits(leaf, List.of(split))));
    }
}
