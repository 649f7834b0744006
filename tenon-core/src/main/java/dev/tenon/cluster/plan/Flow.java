package dev.tenon.cluster.plan;

import dev.tenon.expression.Column;
import dev.tenon.optimize.tree.Lists;
import dev.tenon.plan.PhysicalPlan;
import dev.tenon.plan.PhysicalPlan.Aggregate;
import dev.tenon.plan.PhysicalPlan.Limit;
import dev.tenon.plan.PhysicalPlan.Sort;
import dev.tenon.plan.PhysicalPlan.UnionAll;
import dev.tenon.plan.PhysicalPlans;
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
record Flow(PhysicalPlan plan, List<Piece> pieces, @Nullable Spread spread, double rows) {
    static Flow whole(PhysicalPlan leaf, double rows) {
        return new Flow(leaf, List.of(Piece.of(leaf, Portion.WHOLE, Piece.LOOSE, rows, "")), null, rows);
    }

    /** The rows of all, one after another. Their columns line up by position. */
    static Flow union(List<Flow> flows, List<Column> columns, double estimate) {
        return new Flow(
                new UnionAll(Lists.map(flows, Flow::plan), columns, estimate),
                flows.stream().flatMap(flow -> flow.pieces().stream()).toList(),
                null,
                flows.stream().mapToDouble(Flow::rows).sum());
    }

    boolean isSingle() {
        return pieces.size() == 1;
    }

    double weight() {
        return Piece.weightOf(pieces);
    }

    /** By what factor the optimizer's estimate has turned out to be off. */
    double drift() {
        return Math.max(1, rows) / Math.max(1, plan.rows());
    }

    boolean hasLoosePieces() {
        return pieces.stream().anyMatch(piece -> piece.lane() == Piece.LOOSE);
    }

    /** Whether rows that agree in the keys are in one lane. */
    boolean isGroupedBy(List<Column> keys) {
        return spread != null && spread.columns().areAmong(keys) && !hasLoosePieces();
    }

    /** Puts a node with one input on top, to run on each task's rows. */
    Flow then(PhysicalPlan node) {
        Spread after = spread == null
                ? null
                : spread.columns()
                        .through(node)
                        .map(columns -> new Spread(spread.scheme(), columns))
                        .orElse(null);
        boolean shrinks = node instanceof Aggregate || node instanceof Limit || node instanceof Sort;
        return new Flow(
                PhysicalPlans.withInputs(node, List.of(plan)),
                pieces,
                after,
                shrinks && drift() < 1 ? Math.min(rows, node.rows()) : node.rows() * drift());
    }

    /** With one piece for each lane, in their order. */
    Flow inWholeLanes() {
        return with(byLane().values().stream().map(Piece::merged).toList());
    }

    NavigableMap<Integer, List<Piece>> byLane() {
        return pieces.stream().collect(Collectors.groupingBy(Piece::lane, TreeMap::new, Collectors.toList()));
    }

    Flow with(List<Piece> other) {
        return new Flow(plan, other, spread, rows);
    }

    /** The same, of so much work if it is less. */
    Flow weighingAtLeast(double work) {
        return work <= Math.max(1, weight()) ? this : weighing(work);
    }

    Flow weighing(double work) {
        double factor = work / Math.max(1, weight());
        return with(Lists.map(pieces, piece -> piece.weighing(factor)));
    }

    /** With every piece also reading all of a leaf. */
    Flow reading(PhysicalPlan leaf, Portion part) {
        return with(Lists.map(pieces, piece -> piece.reading(leaf, List.of(part))));
    }
}
