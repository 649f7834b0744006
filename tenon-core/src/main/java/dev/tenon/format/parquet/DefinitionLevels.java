package dev.tenon.format.parquet;

import dev.tenon.memory.Reservation;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;

/**
 * Which rows of a page are NULL, and so which value belongs to each of the others.
 *
 * <p>A NULL row is given the value of a neighbour. Decoders then fill every row alike, and nothing is spread out later.
 */
final class DefinitionLevels implements AutoCloseable {
    private final Reservation memory;

    /** For each row, how many rows up to and including it have a value. Unused when all do. */
    private int[] valuesThrough = {};

    DefinitionLevels(Reservation memory) {
        this.memory = memory;
    }

    /** Reads the levels of a page of {@code rowCount} rows, and returns how many have a value. */
    int load(Cursor encoded, int rowCount) {
        HybridDecoder decoder = new HybridDecoder(encoded, 1);
        if (decoder.startsWith(1, rowCount)) {
            return rowCount;
        }
        if (valuesThrough.length < rowCount) {
            memory.grow((long) Integer.BYTES * (Capacity.checked(rowCount) - valuesThrough.length));
            valuesThrough = new int[rowCount];
        }
        int[] counts = valuesThrough;
        decoder.range(0, rowCount, counts);
        int total = 0;
        for (int row = 0; row < rowCount; row++) {
            total += counts[row];
            counts[row] = total;
        }
        return total;
    }

    /** Reads the rows {@code base + rows[i]} of a page that has both NULLs and values. */
    Vector read(PageValues values, int base, int[] rows, int count, Scratch scratch) {
        int[] counts = valuesThrough;
        int[] numbers = scratch.ints(count);
        boolean[] nulls = scratch.booleans(count);
        int present = 0;
        for (int i = 0; i < count; i++) {
            int row = base + rows[i];
            int through = counts[row];
            int level = through - (row == 0 ? 0 : counts[row - 1]);
            numbers[i] = Math.max(0, through - 1);
            nulls[i] = level == 0;
            present += level;
        }
        Vector vector = values.gather(0, numbers, count, scratch);
        return present == count ? vector : vector.withNulls(nulls);
    }

    @Override
    public void close() {
        memory.shrink((long) Integer.BYTES * valuesThrough.length);
        valuesThrough = new int[0];
    }
}
