package dev.tenon.session;

import dev.tenon.expression.Column;
import dev.tenon.plan.physical.PhysicalAggregate;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalLimit;
import dev.tenon.plan.physical.PhysicalMultiwayJoin;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.plan.physical.PhysicalRecursiveUnion;
import dev.tenon.plan.physical.PhysicalSort;
import dev.tenon.plan.physical.PhysicalWindow;
import dev.tenon.plan.physical.PhysicalWith;
import dev.tenon.type.Storage;

/**
 * What admission expects of a plan, from the optimizer's row estimates. An error costs only time: too low, and the query spills or
 * waits for memory; too high, and fewer run beside it.
 *
 * @param bytes what its operators hold if none spills
 * @param rows the output of all its operators
 */
record MemoryEstimate(double bytes, double rows) {
    /** A guess at a string with its offsets. */
    private static final int STRING_BYTES = 40;

    /** A hash table's slots and link, or a sort's keys and order. */
    private static final int INDEX_BYTES_PER_ROW = 24;

    /** A few milliseconds of work. */
    private static final int CHEAP_ROWS = 50_000;

    private static final int CHEAP_SHARE_OF_LIMIT = 128;

    static MemoryEstimate of(PhysicalPlan plan) {
        double bytes = 0;
        double rows = 0;
        for (PhysicalPlan node : PhysicalPlans.nodesWithSubplans(plan)) {
            bytes += heldBy(node);
            rows += node.rows();
        }
        return new MemoryEstimate(bytes, rows);
    }

    /** Whether the plan needs so little that it may skip the admission queue, as a lookup by key does. */
    boolean isCheap(long memoryLimit) {
        return rows <= CHEAP_ROWS && bytes * CHEAP_SHARE_OF_LIMIT <= memoryLimit;
    }

    private static double heldBy(PhysicalPlan node) {
        if (node instanceof PhysicalJoin join) {
            return switch (join.algorithm()) {
                case INDEX_NESTED_LOOP -> bytesOf(join.probe());
                case SORT_MERGE, ASOF -> bytesOf(join.probe()) + bytesOf(join.build());
                case HASH, GRACE_HASH, NESTED_LOOP, BLOCK_NESTED_LOOP, RANGE -> bytesOf(join.build());
            };
        } else if (node instanceof PhysicalMultiwayJoin) {
            return node.inputs().stream().mapToDouble(MemoryEstimate::bytesOf).sum();
        } else if (node instanceof PhysicalWith with) {
            return bytesOf(with.definition());
        }
        boolean holdsOutput = node instanceof PhysicalAggregate
                || node instanceof PhysicalSort
                || node instanceof PhysicalWindow
                || node instanceof PhysicalLimit
                || node instanceof PhysicalRecursiveUnion;
        return holdsOutput ? bytesOf(node) : 0;
    }

    private static double bytesOf(PhysicalPlan node) {
        long width = INDEX_BYTES_PER_ROW;
        for (Column column : node.columns()) {
            width += column.type().storage() == Storage.BYTES ? STRING_BYTES : Long.BYTES;
        }
        return node.rows() * width;
    }
}
