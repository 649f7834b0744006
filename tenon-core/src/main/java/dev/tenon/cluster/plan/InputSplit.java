package dev.tenon.cluster.plan;

/** The least that a task can be given to read at a leaf. Two parts of one leaf are equal or share no row. */
public sealed interface InputSplit {
    InputSplit WHOLE = new Whole();

    record Whole() implements InputSplit {}

    /** Of a scan: the rows of a split from {@code from} up to, and not including, {@code to}. */
    record RowRange(int split, long from, long to) implements InputSplit {}

    /** Of the inner side of an index join. */
    record Bucket(int number) implements InputSplit {}

    /** Of an exchange: what one task wrote to one lane. Either may be {@link #ALL}. */
    record Shuffled(int task, int partition) implements InputSplit {
        public static final int ALL = -1;
    }
}
