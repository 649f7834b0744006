package dev.tenon.expression;

import dev.tenon.vector.Batch;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Operations on selection vectors: arrays of ascending row numbers. Each that writes a selection returns its length.
 */
final class Selections {
    private Selections() {}

    /** Selects every row. */
    static int all(int count, int[] selected) {
        System.arraycopy(Rows.ascending(count), 0, selected, 0, count);
        return count;
    }

    /** Removes the NULL rows in place. */
    static int dropNulls(boolean @Nullable [] nulls, int[] rows, int count) {
        return nulls == null ? count : Rows.keep(nulls, false, rows, count, rows);
    }

    /** Replaces a selection in place by its complement within the batch. */
    static int invert(int[] rows, int count, int batchSize, Scratch scratch) {
        byte[] marks = noMarks(batchSize, scratch);
        mark(rows, count, marks);
        return withMark(0, marks, batchSize, rows);
    }

    /** One cleared mark per row. Marks are bytes of 0 or 1, not booleans, so that counting them needs no branch. */
    static byte[] noMarks(int batchSize, Scratch scratch) {
        byte[] marks = scratch.bytes(batchSize);
        Arrays.fill(marks, 0, batchSize, (byte) 0);
        return marks;
    }

    static void mark(int[] rows, int count, byte[] marks) {
        for (int i = 0; i < count; i++) {
            marks[rows[i]] = 1;
        }
    }

    /** Selects the rows that have this mark. */
    static int withMark(int mark, byte[] marks, int batchSize, int[] selected) {
        int flip = mark ^ 1;
        int found = 0;
        for (int row = 0; row < batchSize; row++) {
            selected[found] = row;
            found += marks[row] ^ flip;
        }
        return found;
    }

    /** Removes the marked rows in place. */
    static int dropMarked(byte[] marks, int[] rows, int count) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            rows[kept] = row;
            kept += marks[row] ^ 1;
        }
        return kept;
    }

    /** The selected rows as a batch; the input itself if all are selected. */
    static Batch subset(Batch input, int[] rows, int count, Scratch scratch) {
        return count == input.size() ? input : input.select(rows, count, scratch);
    }
}
