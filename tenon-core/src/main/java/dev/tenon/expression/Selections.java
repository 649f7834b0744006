package dev.tenon.expression;

import dev.tenon.vector.Batch;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import org.jspecify.annotations.Nullable;

/** Loops over ascending row numbers. */
final class Selections {
    private Selections() {}

    /** Writes every row, and counts them. */
    static int all(int count, int[] selected) {
        System.arraycopy(Rows.ascending(count), 0, selected, 0, count);
        return count;
    }

    /** Drops the NULL rows, in place, and counts the rest. */
    static int dropNulls(boolean @Nullable [] nulls, int[] rows, int count) {
        return nulls == null ? count : Rows.keep(nulls, false, rows, count, rows);
    }

    /** Puts the other rows of the batch in the place of these, and counts them. */
    static int invert(int[] rows, int count, int batchSize, Scratch scratch) {
        boolean[] marks = scratch.booleans(batchSize, false);
        mark(rows, count, marks);
        return Rows.keep(marks, false, Rows.ascending(batchSize), batchSize, rows);
    }

    static void mark(int[] rows, int count, boolean[] marks) {
        for (int i = 0; i < count; i++) {
            marks[rows[i]] = true;
        }
    }

    /** These rows of the batch, which is itself if they are all of them. */
    static Batch of(Batch input, int[] rows, int count, Scratch scratch) {
        return count == input.size() ? input : input.select(rows, count, scratch);
    }
}
