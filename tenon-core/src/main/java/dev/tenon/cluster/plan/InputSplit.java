package dev.tenon.cluster.plan;

/** The smallest unit of input that a task can be assigned at a leaf. Two splits of one leaf are equal or disjoint. */
public sealed interface InputSplit {
    InputSplit WHOLE = new Whole();

    record Whole() implements InputSplit {}

    /** For a scan: the rows of a table split from {@code from} inclusive to {@code to} exclusive. */
    record RowRange(int split, long from, long to) implements InputSplit {}

    /** For the inner side of an index join: one bucket. */
    record Bucket(int number) implements InputSplit {}

    /** For an exchange: what one task wrote to one partition. Either may be {@link #ALL}. */
    record Shuffled(int task, int partition) implements InputSplit {
        public static final int ALL = -1;
    }
}
