package dev.tenon.execute.window;

import dev.tenon.execute.pipeline.Morsels;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.RandomAccessRows;
import dev.tenon.execute.pipeline.Scheduler;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Projector;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.physical.PhysicalWindow;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.List;

/**
 * A window's sorted rows, with all that its functions need in order to read any of them. Shared by threads.
 *
 * @param step how many rows a function reads or computes at once: {@link #MAX_STEP}, or fewer if rows are wide
 */
record SortedRows(
        PhysicalWindow window,
        RandomAccessRows rows,
        int step,
        PartitionBoundaries boundaries,
        OperatorContext context) {
    static final int MAX_STEP = 2048;

    int size() {
        return rows.size();
    }

    /** A reader of these expressions, for one thread. */
    Reader newReader(List<? extends Expression> expressions) {
        return new Reader(
                rows.newCursor(),
                new Projector(expressions, window.input().columns(), context.environment()),
                context.scheduler());
    }

    /** Flags the rows for which the value is not NULL. */
    RankSelectBitmap valuesPresent(Expression value, Reservation memory) {
        long[] words = new long[size() / Long.SIZE + 1];
        context.scheduler().forRanges(size(), Morsels.ROWS, (from, to) -> {
            Reader reader = newReader(List.of(value));
            for (int first = from; first < to; first += step) {
                Vector values = reader.read(first, Math.min(step, to - first)).column(0);
                for (int i = 0; i < values.size(); i++) {
                    words[(first + i) / Long.SIZE] |= (values.isNull(i) ? 0L : 1L) << (first + i);
                }
            }
        });
        return new RankSelectBitmap(words, memory);
    }

    /** Evaluates expressions over ranges of the sorted rows. A result is valid until the next read. */
    static final class Reader {
        private final RandomAccessRows.Cursor cursor;
        private final Projector projector;
        private final Scheduler scheduler;
        private final Scratch scratch = new Scratch();

        private Reader(RandomAccessRows.Cursor cursor, Projector projector, Scheduler scheduler) {
            this.cursor = cursor;
            this.projector = projector;
            this.scheduler = scheduler;
        }

        Batch read(int first, int count) {
            return projector.project(rows(first, count), scratch);
        }

        /** The rows at some ascending distances from {@code first}. */
        Batch read(int first, int[] distances, int count) {
            return projector.project(rows(first, distances[count - 1] + 1).select(distances, count, scratch), scratch);
        }

        private Batch rows(int first, int count) {
            scheduler.check();
            scratch.reset();
            return cursor.read(first, count, scratch);
        }
    }
}
