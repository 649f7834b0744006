package dev.tenon.execute.join;

import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;

/** Up to a batch of pairs of row numbers: a row of the probe batch, and a row of the build side. */
final class Pairs {
    final int[] probeRows;
    final int[] buildRows;
    int count;

    Pairs(int capacity) {
        probeRows = new int[capacity];
        buildRows = new int[capacity];
    }

    int capacity() {
        return probeRows.length;
    }

    /** Keeps the pairs at the given ascending positions. */
    void keep(int[] positions, int kept) {
        if (kept == count) {
            return;
        }
        for (int i = 0; i < kept; i++) {
            probeRows[i] = probeRows[positions[i]];
            buildRows[i] = buildRows[positions[i]];
        }
        count = kept;
    }

    /** The pairs as rows: the probe columns, then the build columns. */
    Batch rows(Batch probe, Batch build, Scratch scratch) {
        return probe.select(probeRows, count, scratch).beside(build.select(buildRows, count, scratch));
    }
}
