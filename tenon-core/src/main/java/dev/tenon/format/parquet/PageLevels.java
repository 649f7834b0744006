package dev.tenon.format.parquet;

import dev.tenon.memory.Reservation;

/**
 * The repetition and definition levels of one page of a nested column's leaf (Melnik et al., "Dremel"). A value's repetition level is
 * that of the list in which it starts a new element, or 0 if it starts a row. Its definition level tells how far down its path is defined.
 */
final class PageLevels implements AutoCloseable {
    private final ParquetColumn leaf;
    private final Reservation memory;
    private int[] repetitions = {};
    private int[] definitions = {};
    private int count;

    PageLevels(ParquetColumn leaf, Reservation memory) {
        this.leaf = leaf;
        this.memory = memory;
    }

    /** The bits that levels up to this one take. */
    static int width(int maxLevel) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(maxLevel);
    }

    void load(Cursor encodedRepetitions, Cursor encodedDefinitions, int values) {
        if (values > repetitions.length) {
            memory.grow(2L * Integer.BYTES * (values - repetitions.length));
            repetitions = new int[values];
            definitions = new int[values];
        }
        count = values;
        if (leaf.repetition() > 0) {
            new HybridDecoder(encodedRepetitions, width(leaf.repetition())).range(0, values, repetitions);
        }
        if (leaf.level() > 0) {
            new HybridDecoder(encodedDefinitions, width(leaf.level())).range(0, values, definitions);
        }
    }

    void clear() {
        count = 0;
    }

    int count() {
        return count;
    }

    int[] repetitions() {
        return repetitions;
    }

    int[] definitions() {
        return definitions;
    }

    @Override
    public void close() {
        memory.shrink(2L * Integer.BYTES * repetitions.length);
        repetitions = new int[0];
        definitions = new int[0];
    }
}
