package dev.tenon.execute.pipeline;

/** Divides materialized rows into morsels, the units of work that threads take. */
public final class Morsels {
    /** Large enough that scheduling a morsel costs nothing, and small enough that threads finish together. */
    public static final int ROWS = 1 << 15;

    private Morsels() {}

    /** The number of ranges of {@code length} rows that cover {@code rows}. */
    public static int count(int rows, int length) {
        return (int) (((long) rows + length - 1) / length);
    }
}
