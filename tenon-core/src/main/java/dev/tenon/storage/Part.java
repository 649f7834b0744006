package dev.tenon.storage;

import dev.tenon.catalog.layout.Tablet;

/** Some rows of one tablet of a table, which never change: a file, or a segment in memory. */
public interface Part {
    /** The most that {@link #fullness} should be. */
    double FULL = 1;

    static long address(int part, long row) {
        return (long) part << Integer.SIZE | row;
    }

    /** No other part of the table has it. */
    int number();

    Tablet tablet();

    long rowCount();

    /** Its size, as a share of that at which a writer starts another. */
    double fullness();
}
