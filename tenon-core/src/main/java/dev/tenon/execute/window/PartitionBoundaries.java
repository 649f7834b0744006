package dev.tenon.execute.window;

import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.Morsels;
import dev.tenon.execute.pipeline.Parallel;
import dev.tenon.execute.pipeline.RandomAccessRows;
import dev.tenon.expression.Column;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.physical.PhysicalWindow;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Equality;
import dev.tenon.vector.Keys;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.BitSet;

/**
 * Bitmaps over the positions of a window's sorted rows: where each partition starts, and where each peer group starts.
 */
record PartitionBoundaries(BitSet partitions, BitSet peers) {
    /** Reads {@code step} rows at a time. The length of a morsel is a multiple of 64, so no two threads write to one word. */
    static PartitionBoundaries of(
            PhysicalWindow window, RandomAccessRows sorted, int step, Reservation memory, Parallel parallel) {
        int words = sorted.size() / Long.SIZE + 1;
        memory.grow(2L * Long.BYTES * words);
        long[] partitions = new long[words];
        long[] peers = new long[words];
        parallel.forRanges(sorted.size(), Morsels.ROWS, (from, to) -> {
            RandomAccessRows.Cursor cursor = sorted.newCursor();
            Scratch scratch = new Scratch();
            for (int first = from; first < to; first += step) {
                scratch.reset();
                int before = Math.max(0, first - 1);
                Batch rows = cursor.read(before, Math.min(to, first + step) - before, scratch);
                boolean[] equal = scratch.booleans(rows.size(), true);
                window.partition().forEach(key -> compareWithNext(window, key, rows, equal, scratch));
                flagUnequal(equal, rows.size() - 1, partitions, before + 1);
                window.order().forEach(key -> compareWithNext(window, key.column(), rows, equal, scratch));
                flagUnequal(equal, rows.size() - 1, peers, before + 1);
            }
        });
        return new PartitionBoundaries(withEnds(partitions, sorted.size()), withEnds(peers, sorted.size()));
    }

    private static void compareWithNext(
            PhysicalWindow window, Column key, Batch rows, boolean[] equal, Scratch scratch) {
        Vector values = Keys.canonical(
                key.type(), rows.column(Layouts.position(key, window.input().columns())), scratch);
        int pairs = rows.size() - 1;
        Vector next = values.gather(Rows.range(1, pairs, scratch), pairs, scratch);
        Equality.clearUnequal(next, values, equal, scratch);
    }

    private static void flagUnequal(boolean[] equal, int count, long[] words, int first) {
        for (int i = 0; i < count; i++) {
            words[(first + i) / Long.SIZE] |= (equal[i] ? 0L : 1L) << (first + i);
        }
    }

    /** The position past the last row is flagged too, so a search for the next start always finds one. */
    private static BitSet withEnds(long[] words, int size) {
        BitSet flags = BitSet.valueOf(words);
        flags.set(0);
        flags.set(size);
        return flags;
    }
}
