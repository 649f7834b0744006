package dev.tenon.execute.aggregate;

import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.DictionaryVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.Arrays;

/**
 * Detects runs of consecutive rows with equal keys, as in clustered input, so that only the first row of a run needs a
 * lookup. It compares representations and not values, so it may miss a run. It backs off while it finds few runs.
 */
final class KeyRuns {
    private static final int MAX_BACKOFF = 256;

    private int batchesToSkip;
    private int nextBackoff = 1;
    private int[] firstRows = {};
    private int[] runOfRow = {};
    private int count;

    /** Returns whether the rows are at least twice as many as their runs. */
    boolean find(Batch keys, Scratch scratch) {
        if (batchesToSkip > 0) {
            batchesToSkip--;
            return false;
        }
        int size = keys.size();
        long[] changes = scratch.longs(size);
        Arrays.fill(changes, 0, size, 0);
        keys.columns().forEach(column -> noteChanges(column, changes));
        number(changes, size, scratch);
        boolean pays = 2 * count <= size;
        batchesToSkip = pays ? 0 : nextBackoff;
        nextBackoff = pays ? 1 : Math.min(4 * nextBackoff, MAX_BACKOFF);
        return pays;
    }

    Batch firsts(Batch keys, Scratch scratch) {
        return keys.select(firstRows, count, scratch);
    }

    /** Expands one value per run to one per row. */
    int[] spread(int[] ofRuns, int rows, Scratch scratch) {
        return Rows.gather(ofRuns, runOfRow, rows, scratch);
    }

    private void number(long[] changes, int size, Scratch scratch) {
        int[] firsts = scratch.ints(size + 1);
        int[] runs = scratch.ints(size);
        int found = 0;
        for (int row = 0; row < size; row++) {
            firsts[found] = row;
            found += row == 0 ? 1 : (int) ((changes[row] | -changes[row]) >>> 63);
            runs[row] = found - 1;
        }
        firstRows = firsts;
        runOfRow = runs;
        count = found;
    }

    private static void noteChanges(Vector column, long[] changes) {
        int size = column.size();
        if (column instanceof LongVector longs) {
            noteChanges(longs.values(), size, changes);
        } else if (column instanceof DictionaryVector coded) {
            noteChanges(coded.ids(), size, changes);
        } else if (column instanceof BytesVector strings) {
            noteChanges(strings.starts(), size, changes);
            noteChanges(strings.ends(), size, changes);
        } else {
            Arrays.fill(changes, 0, size, 1);
        }
        boolean[] nulls = column.nulls();
        for (int row = 1; nulls != null && row < size; row++) {
            changes[row] |= nulls[row] ^ nulls[row - 1] ? 1 : 0;
        }
    }

    private static void noteChanges(long[] values, int size, long[] changes) {
        for (int row = 1; row < size; row++) {
            changes[row] |= values[row] ^ values[row - 1];
        }
    }

    private static void noteChanges(int[] values, int size, long[] changes) {
        for (int row = 1; row < size; row++) {
            changes[row] |= values[row] ^ values[row - 1];
        }
    }
}
