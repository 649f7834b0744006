package dev.tenon.execute.pipeline;

/** Cuts rows in memory into pieces for threads. */
public final class Morsels {
    /** Long enough that taking one costs nothing, and short enough that threads finish together. */
    public static final int ROWS = 1 << 15;

    private Morsels() {}

    /** How many pieces of {@code length} cover {@code rows}. */
    public static int count(int rows, int length) {
        return (int) (((long) rows + length - 1) / length);
    }
}
