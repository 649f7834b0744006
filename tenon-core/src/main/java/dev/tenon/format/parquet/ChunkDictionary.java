package dev.tenon.format.parquet;

import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesInterner;
import dev.tenon.vector.DoubleVector;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.WideVector;
import java.util.Arrays;
import java.util.Optional;

/** The dictionary of a column chunk that is being written: its distinct values, and the id of each value. */
record ChunkDictionary(Vector entries, int[] ids) {
    /** With fewer uses per entry, looking values up costs the reader more than the smaller file saves. */
    private static final int MIN_USES_PER_ENTRY = 5;

    /** Strings are interned in steps, so that a column of distinct strings is abandoned early. */
    private static final int STRINGS_PER_STEP = 2048;

    /** The dictionary of values that are not NULL and take {@code width} bytes each, unless it would be too large. */
    static Optional<ChunkDictionary> of(Vector values, int width, int maxBytes) {
        int maxEntries = Math.min(values.size() / MIN_USES_PER_ENTRY, maxBytes / Math.max(1, width));
        if (maxEntries == 0 || values instanceof WideVector) {
            return Optional.empty();
        } else if (values instanceof LongVector longs) {
            return ofWords(values, longs.values(), maxEntries);
        } else if (values instanceof DoubleVector doubles) {
            long[] bits = new long[values.size()];
            Arrays.setAll(bits, row -> Double.doubleToLongBits(doubles.values()[row]));
            return ofWords(values, bits, maxEntries);
        }
        return ofStrings(values, maxEntries, maxBytes);
    }

    private static Optional<ChunkDictionary> ofWords(Vector values, long[] words, int maxEntries) {
        int bits = Integer.SIZE - Integer.numberOfLeadingZeros(maxEntries) + 1;
        // A slot holds the number of an entry plus one.
        int[] slots = new int[1 << bits];
        long[] entries = new long[maxEntries + 1];
        int[] firstRows = new int[maxEntries];
        int[] ids = new int[values.size()];
        int size = 0;
        for (int row = 0; row < ids.length; row++) {
            int slot = (int) ((words[row] * Hashing.GOLDEN) >>> -bits);
            while (slots[slot] != 0 && entries[slots[slot]] != words[row]) {
                slot = (slot + 1) & (slots.length - 1);
            }
            if (slots[slot] == 0) {
                if (size == maxEntries) {
                    return Optional.empty();
                }
                firstRows[size++] = row;
                entries[size] = words[row];
                slots[slot] = size;
            }
            ids[row] = slots[slot] - 1;
        }
        return Optional.of(new ChunkDictionary(values.gather(firstRows, size, Scratch.HEAP), ids));
    }

    private static Optional<ChunkDictionary> ofStrings(Vector values, int maxEntries, int maxBytes) {
        BytesInterner entries = new BytesInterner();
        Scratch scratch = new Scratch();
        int[] ids = new int[values.size()];
        int[] step = new int[STRINGS_PER_STEP];
        // Long strings take short steps, so that the interner never copies much more than a dictionary may hold.
        int stepRows = Math.min(STRINGS_PER_STEP, Batch.rowsThatFit(ids.length, values.stringBytes()));
        for (int first = 0; first < ids.length; first += stepRows) {
            scratch.reset();
            int count = Math.min(stepRows, ids.length - first);
            entries.internAll(values.gather(Rows.range(first, count, scratch), count, scratch), step);
            System.arraycopy(step, 0, ids, first, count);
            if (entries.size() > maxEntries
                    || entries.stringBytes() + (long) Integer.BYTES * entries.size() > maxBytes) {
                return Optional.empty();
            }
        }
        return Optional.of(new ChunkDictionary(entries.snapshot(), ids));
    }
}
