package dev.tenon.execute.join.match;

import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;

/** A batch of candidate matches, each a row number in the probe batch and a row number in the build side. */
public final class Pairs {
    public final int[] probeRows;
    public final int[] buildRows;
    public int count;

    public Pairs(int capacity) {
        probeRows = new int[capacity];
        buildRows = new int[capacity];
    }

    public int capacity() {
        return probeRows.length;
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
}
