package dev.tenon.expression;

import dev.tenon.vector.Batch;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import java.util.Arrays;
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
        byte[] marks = noMarks(batchSize, scratch);
        mark(rows, count, marks);
        return withMark(0, marks, batchSize, rows);
    }

    /** Marks are 0 or 1, and not booleans, so that counting them needs no branch. */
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

    /** Writes the rows of the batch that have this mark, and counts them. */
    static int withMark(int mark, byte[] marks, int batchSize, int[] selected) {
        int flip = mark ^ 1;
        int found = 0;
        for (int row = 0; row < batchSize; row++) {
            selected[found] = row;
            found += marks[row] ^ flip;
        }
        return found;
    }

    /** Drops the marked rows, in place, and counts the rest. */
    static int dropMarked(byte[] marks, int[] rows, int count) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            rows[kept] = row;
            kept += marks[row] ^ 1;
        }
        return kept;
    }

    /** These rows of the batch, which is itself if they are all of them. */
    static Batch subset(Batch input, int[] rows, int count, Scratch scratch) {
        return count == input.size() ? input : input.select(rows, count, scratch);
    }
}
