package dev.tenon.cluster.plan;

/** The least that a task can be given to read at a leaf. Two parts of one leaf are equal or share no row. */
public sealed interface Portion {
    Portion WHOLE = new Whole();

    record Whole() implements Portion {}

    /** Of a scan: the rows of a split from {@code from} up to, and not including, {@code to}. */
    record Rows(int split, long from, long to) implements Portion {}

    /** Of the inner side of an index join. */
    record Bucket(int number) implements Portion {}

    /** Of an exchange: what one task wrote to one lane. Either may be {@link #ALL}. */
    record Written(int task, int lane) implements Portion {
        public static final int ALL = -1;
    }
}
