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
 * @param pieces at least one, in the order of their rows
 * @param rows how many it will give, going by the stages that have run
 */
record OpenFragment(
        PhysicalPlan plan,
        List<SplitGroup> pieces,
        @Nullable OutputPartitioning partitioning,
        double rows) {
    static OpenFragment whole(PhysicalPlan leaf, double rows) {
        return new OpenFragment(
                leaf, List.of(SplitGroup.of(leaf, InputSplit.WHOLE, SplitGroup.LOOSE, rows, "")), null, rows);
    }

    /** The rows of all, one after another. Their columns line up by position. */
    static OpenFragment union(List<OpenFragment> fragments, List<Column> columns, double estimate) {
        return new OpenFragment(
                new PhysicalUnionAll(Lists.map(fragments, OpenFragment::plan), columns, estimate),
                fragments.stream()
                        .flatMap(fragment -> fragment.pieces().stream())
                        .toList(),
                null,
                fragments.stream().mapToDouble(OpenFragment::rows).sum());
    }

    boolean isSingle() {
        return pieces.size() == 1;
    }

    double weight() {
        return SplitGroup.weightOf(pieces);
    }

    /** By what factor the optimizer's estimate has turned out to be off. */
    double drift() {
        return Math.max(1, rows) / Math.max(1, plan.rows());
    }

    boolean hasLoosePieces() {
        return pieces.stream().anyMatch(piece -> piece.lane() == SplitGroup.LOOSE);
    }

    /** Whether rows that agree in the keys are in one lane. */
    boolean isGroupedBy(List<Column> keys) {
        return partitioning != null && partitioning.columns().areAmong(keys) && !hasLoosePieces();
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
                pieces,
                after,
                shrinks && drift() < 1 ? Math.min(rows, node.rows()) : node.rows() * drift());
    }

    /** With one piece for each lane, in their order. */
    OpenFragment inWholeLanes() {
        return with(byLane().values().stream().map(SplitGroup::merged).toList());
    }

    NavigableMap<Integer, List<SplitGroup>> byLane() {
        return pieces.stream().collect(Collectors.groupingBy(SplitGroup::lane, TreeMap::new, Collectors.toList()));
    }

    OpenFragment with(List<SplitGroup> other) {
        return new OpenFragment(plan, other, partitioning, rows);
    }

    /** The same, of so much work if it is less. */
    OpenFragment weighingAtLeast(double work) {
        return work <= Math.max(1, weight()) ? this : weighing(work);
    }

    OpenFragment weighing(double work) {
        double factor = work / Math.max(1, weight());
        return with(Lists.map(pieces, piece -> piece.weighing(factor)));
    }

    /** With every piece also reading all of a leaf. */
    OpenFragment reading(PhysicalPlan leaf, InputSplit part) {
        return with(Lists.map(pieces, piece -> piece.reading(leaf, List.of(part))));
    }
}
