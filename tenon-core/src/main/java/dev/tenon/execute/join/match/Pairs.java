package dev.tenon.execute.join.match;

import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;

/** A batch of candidate matches, each a row number in the probe batch and a row number in the build side. */
public final class Pairs {
    public final int[] probeRows;
    public final int[] buildRows;
    public int count;

    /** How many pairs a finder has tested and dropped itself, in all its calls. They count as comparisons. */
    public long dropped;

    public Pairs(int capacity) {
        probeRows = new int[capacity];
        buildRows = new int[capacity];
    }

    public int capacity() {
        return probeRows.length;
    }

    /** Replaces each build row r by {@code numbers[r]}. */
    public void renumberBuildRows(int[] numbers) {
        renumber(buildRows, numbers);
    }

    public void renumberProbeRows(int[] numbers) {
        renumber(probeRows, numbers);
    }

    /** Keeps the pairs at the given ascending positions. */
    public void keep(int[] positions, int kept) {
        if (kept == count) {
            return;
        }
        for (int i = 0; i < kept; i++) {
            probeRows[i] = probeRows[positions[i]];
            buildRows[i] = buildRows[positions[i]];
        }
        count = kept;
    }

    /** Keeps the pairs whose flag is {@code wanted}. */
    public void keep(boolean[] flags, boolean wanted, Scratch scratch) {
        int[] positions = scratch.ints(count);
        keep(positions, Rows.keep(flags, wanted, Rows.ascending(count), count, positions));
    }

    private void renumber(int[] rows, int[] numbers) {
        for (int i = 0; i < count; i++) {
            rows[i] = numbers[rows[i]];
        }
    }
}
