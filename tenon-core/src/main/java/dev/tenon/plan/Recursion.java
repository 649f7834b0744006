package dev.tenon.plan;

import dev.tenon.catalog.source.Split;
import dev.tenon.catalog.source.TableReader;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.catalog.statistics.TableSample;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Field;
import java.io.Serializable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The rows of a recursive WITH item, or of its last round. To the plan around it, each is a table of which little is known; so
 * no rewrite can move anything into the recursion, where it would change what later rounds start from.
 */
public sealed interface Recursion extends TableSource {
    /** A guess, small enough for a join to build on a round's rows, or to look them up in an index. */
    long ROWS_PER_ROUND = 1000;

    /** What the item is. With {@code distinct}, a round keeps only the rows that none has given before. */
    record Item(int id, String name, List<Field> fields, boolean distinct) implements Serializable {}

    Item item();

    /** The rows of {@code start}, and then of {@code step} over those of the round before, until there are none. */
    record Bound(Item item, LogicalPlan start, LogicalPlan step) implements Recursion {}

    /** As {@link Bound}, optimized. */
    record Planned(Item item, PhysicalPlan start, PhysicalPlan step) implements Recursion {
        private static final int GUESSED_ROUNDS = 10;

        @Override
        public long rowCount() {
            return Math.max(
                    ROWS_PER_ROUND, Math.round(start.rows() + GUESSED_ROUNDS * Math.min(step.rows(), start.rows())));
        }
    }

    /** What the step reads under the item's name. */
    record LastRound(Item item) implements Recursion {
        @Override
        public String name() {
            return "the last round of " + item.name();
        }
    }

    /**
     * The rows of a volatile WITH item that a recursion reads, which must be the same in every round and outside the
     * recursion. The {@link LogicalPlan.With} of the item's id computes them, with all its columns and rows.
     */
    record Materialized(Item item) implements Recursion {}

    /** The ids of the {@link Materialized} items that a plan reads and does not define. */
    static Set<Integer> materializedIn(LogicalPlan plan) {
        Set<Integer> ids = new HashSet<>();
        List<LogicalPlan> nodes = LogicalPlans.nodes(plan);
        for (LogicalPlan node : nodes) {
            if (node instanceof LogicalPlan.Scan scan && scan.source() instanceof Materialized rows) {
                ids.add(rows.item().id());
            }
            plansOf(node).forEach(part -> ids.addAll(materializedIn(part)));
        }
        for (LogicalPlan node : nodes) {
            if (node instanceof LogicalPlan.With with) {
                ids.remove(with.id());
            }
        }
        return ids;
    }

    /** Whether the plan, or a recursion in it, reads the {@link Materialized} item of this id. */
    static boolean readsMaterialized(PhysicalPlan plan, int id) {
        return PhysicalPlans.nodes(plan, PhysicalPlan.Scan.class).stream()
                .anyMatch(scan -> (scan.source() instanceof Materialized rows
                                && rows.item().id() == id)
                        || plansOf(scan).stream().anyMatch(part -> readsMaterialized(part, id)));
    }

    /** The start and the step, if the node scans a recursion. */
    static List<LogicalPlan> plansOf(LogicalPlan node) {
        return node instanceof LogicalPlan.Scan scan && scan.source() instanceof Bound bound
                ? List.of(bound.start(), bound.step())
                : List.of();
    }

    /** The start and the step, if the node scans a recursion. */
    static List<PhysicalPlan> plansOf(PhysicalPlan node) {
        return node instanceof PhysicalPlan.Scan scan && scan.source() instanceof Planned planned
                ? List.of(planned.start(), planned.step())
                : List.of();
    }

    @Override
    default String name() {
        return item().name();
    }

    @Override
    default List<Field> fields() {
        return item().fields();
    }

    @Override
    default long rowCount() {
        return ROWS_PER_ROUND;
    }

    @Override
    default TableSample sample() {
        return TableSample.ofUnknownRows(this);
    }

    /** Its rows come from plans, and not from splits. */
    @Override
    default List<? extends Split> splits() {
        return List.of();
    }

    @Override
    default TableReader newReader(List<Integer> fields, Reservation memory) {
        throw new IllegalStateException("A recursion has no splits to read");
    }
}
