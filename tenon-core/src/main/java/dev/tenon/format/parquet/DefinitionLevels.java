package dev.tenon.format.parquet;

import dev.tenon.memory.Reservation;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.Arrays;

/**
 * The decoded definition levels of a page: which rows are NULL, and so which stored value belongs to each other row.
 *
 * <p>A NULL row is given the value of a neighbour. Decoders then fill every row alike.
 */
final class DefinitionLevels implements AutoCloseable {
    private static final long BYTES_PER_WORD = Long.BYTES + Integer.BYTES;

    private final Reservation memory;

    /** A bit for each row that has a value. Unused when all do. */
    private long[] present = {};

    /** For each word of those bits, how many are set in the words before it. */
    private int[] valuesBefore = {};

    DefinitionLevels(Reservation memory) {
        this.memory = memory;
    }

    /** Reads the levels of a page of {@code rowCount} rows, and returns how many have a value, as those of {@code fullLevel} do. */
    int load(Cursor encoded, int fullLevel, int rowCount) {
        HybridDecoder decoder = new HybridDecoder(encoded, Integer.SIZE - Integer.numberOfLeadingZeros(fullLevel));
        if (decoder.startsWith(fullLevel, rowCount)) {
            return rowCount;
        }
        int words = Capacity.checked(rowCount) / Long.SIZE + 2;
        if (present.length < words) {
            memory.grow(BYTES_PER_WORD * (words - present.length));
            present = new long[words];
            valuesBefore = new int[words];
        }
        Arrays.fill(present, 0, words, 0);
        if (fullLevel == 1) {
            decoder.bits(rowCount, present);
        } else {
            markFull(decoder, fullLevel, rowCount);
        }
        int total = 0;
        for (int word = 0; word < words; word++) {
            valuesBefore[word] = total;
            total += Long.bitCount(present[word]);
        }
        return total;
    }

    /** Reads the rows {@code base + rows[i]} of a page that has both NULLs and values. */
    Vector read(PageValues values, int base, int[] rows, int count, Scratch scratch) {
        int[] numbers = scratch.ints(count);
        boolean[] nulls = scratch.booleans(count);
        int start = base + rows[0];
        if (rows[count - 1] - rows[0] != count - 1) {
            boolean any = number(base, rows, count, numbers, nulls);
            return values.gather(0, numbers, count, scratch).withNulls(any ? nulls : null);
        }
        int first = valuesBefore(start);
        int found = valuesBefore(start + count) - first;
        if (found == count) {
            return values.range(first, count, scratch);
        }
        // Decoding a range of values and scattering them is faster than picking each.
        int lowest = Math.max(0, valuesBefore(start + 1) - 1);
        numberRange(start, count, first - 1 - lowest, numbers, nulls);
        return values.spread(lowest, Math.max(1, first + found - lowest), numbers, count, scratch)
                .withNulls(nulls);
    }

    /** The ids of consecutive rows of a page that has both NULLs and values. That of a NULL is one past the dictionary's. */
    int[] readIds(DictionaryValues values, int start, int count, Scratch scratch) {
        int first = valuesBefore(start);
        int[] stored = values.ids(first, valuesBefore(start + count) - first, scratch);
        int[] ids = scratch.ints(count);
        int ofNull = values.entryCount();
        int next = 0;
        for (int done = 0; done < count; ) {
            int row = start + done;
            long word = present[row >>> 6] >>> row;
            for (int end = Math.min(count, done + Long.SIZE - (row & 63)); done < end; done++, word >>>= 1) {
                int level = (int) word & 1;
                ids[done] = ofNull ^ ((stored[next] ^ ofNull) & -level);
                next += level;
            }
        }
        return ids;
    }

    @Override
    public void close() {
        memory.shrink(BYTES_PER_WORD * present.length);
        present = new long[0];
        valuesBefore = new int[0];
    }

    /** A lower level tells which structure around the field is NULL, which is all the same here. */
    private void markFull(HybridDecoder decoder, int fullLevel, int rowCount) {
        int[] levels = new int[Long.SIZE];
        for (int first = 0; first < rowCount; first += Long.SIZE) {
            int count = Math.min(Long.SIZE, rowCount - first);
            decoder.range(first, count, levels);
            for (int row = 0; row < count; row++) {
                present[first >>> 6] |= (levels[row] == fullLevel ? 1L : 0L) << row;
            }
        }
    }

    /** The number of non-NULL rows before a row, in a page that has NULLs. */
    int valuesBefore(int row) {
        return valuesBefore[row >>> 6] + Long.bitCount(present[row >>> 6] & ((1L << row) - 1));
    }

    /** Returns whether any is NULL. */
    private boolean number(int base, int[] rows, int count, int[] numbers, boolean[] nulls) {
        long all = 1;
        for (int i = 0; i < count; i++) {
            int row = base + rows[i];
            long level = (present[row >>> 6] >>> row) & 1;
            numbers[i] = Math.max(0, valuesBefore(row) + (int) level - 1);
            nulls[i] = level == 0;
            all &= level;
        }
        return all == 0;
    }

    /** Numbers the values of consecutive rows. {@code before} is the number of the last value before them. */
    private void numberRange(int start, int count, int before, int[] numbers, boolean[] nulls) {
        int number = before;
        for (int done = 0; done < count; ) {
            int row = start + done;
            long word = present[row >>> 6] >>> row;
            for (int end = Math.min(count, done + Long.SIZE - (row & 63)); done < end; done++, word >>>= 1) {
                number += (int) word & 1;
                numbers[done] = number;
                nulls[done] = (word & 1) == 0;
            }
        }
        // NULLs at the start of a page have no value before them.
        for (int i = 0; i < count && numbers[i] < 0; i++) {
            numbers[i] = 0;
        }
    }
}
