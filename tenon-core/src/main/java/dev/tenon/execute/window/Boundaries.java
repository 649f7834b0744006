package dev.tenon.execute.window;

import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.Morsels;
import dev.tenon.execute.pipeline.Parallel;
import dev.tenon.execute.sort.SortedRows;
import dev.tenon.expression.Column;
import dev.tenon.plan.PhysicalPlan;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Equality;
import dev.tenon.vector.Keys;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.function.Consumer;

/** Flags, for each position of a window's sorted rows, whether a partition starts there, and whether a run of peers does. */
record Boundaries(boolean[] partitions, boolean[] peers) {
    private static final int ROWS_PER_STEP = 2048;

    static Boundaries of(PhysicalPlan.Window window, SortedRows sorted, Parallel parallel) {
        Boundaries boundaries = new Boundaries(new boolean[sorted.size()], new boolean[sorted.size()]);
        if (sorted.size() > 0) {
            boundaries.partitions[0] = true;
            boundaries.peers[0] = true;
            parallel.forRanges(sorted.size() - 1, Morsels.ROWS, (from, to) -> {
                Scratch scratch = new Scratch();
                for (int first = from; first < to; first += ROWS_PER_STEP) {
                    boundaries.compareWithNext(window, sorted, first, Math.min(ROWS_PER_STEP, to - first), scratch);
                }
            });
        }
        return boundaries;
    }

    /** The first flagged position at or after {@code from}, or {@code limit} if there is none before it. */
    static int next(boolean[] flags, int from, int limit) {
        int position = from;
        while (position < limit && !flags[position]) {
            position++;
        }
        return position;
    }

    private void compareWithNext(PhysicalPlan.Window window, SortedRows sorted, int first, int count, Scratch scratch) {
        scratch.reset();
        Batch rows = sorted.at(Rows.range(first, count, scratch), count, scratch);
        Batch nextRows = sorted.at(Rows.range(first + 1, count, scratch), count, scratch);
        boolean[] equal = scratch.booleans(count, true);
        Consumer<Column> compare = key -> {
            int position = Layouts.position(key, window.input().columns());
            Vector values = Keys.canonical(key.type(), rows.column(position), scratch);
            Equality.clearUnequal(
                    values, Keys.canonical(key.type(), nextRows.column(position), scratch), equal, scratch);
        };
        window.partition().forEach(compare);
        flagUnequal(equal, count, partitions, first + 1);
        window.order().forEach(key -> compare.accept(key.column()));
        flagUnequal(equal, count, peers, first + 1);
    }

    private static void flagUnequal(boolean[] equal, int count, boolean[] flags, int first) {
        for (int i = 0; i < count; i++) {
            flags[first + i] = !equal[i];
        }
    }
}
