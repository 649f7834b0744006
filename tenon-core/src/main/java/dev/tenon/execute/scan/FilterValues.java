package dev.tenon.execute.scan;

import dev.tenon.type.ValueRange;
import dev.tenon.vector.Batch;
import dev.tenon.vector.LongRange;
import dev.tenon.vector.Scratch;
import java.util.List;

/** What the producer of a runtime filter has published, against which scans test their keys. Thread-safe. */
public sealed interface FilterValues permits BuildKeys, SortBound {
    /** Its description in EXPLAIN ANALYZE. */
    String kinds();

    /** Whether {@link #select} can reject any row at the moment. */
    boolean testsRows();

    /** Writes the numbers of the rows that may pass, ascending, and counts them. The batch has one column for each key. */
    int select(Batch keys, int[] selected, Scratch scratch);

    /** The cost of testing a row, relative to 1 for comparing a number. */
    double costPerRow();

    /** Whether the rows that pass may be shuffled, which makes filtering them more valuable. */
    boolean precedesExchange();

    /** False only if no row passes whose keys are within these ranges. */
    boolean mayPass(List<ValueRange> keys);

    /** False only if no row passes whose first key is NULL or in this range. */
    boolean mayPassWithin(LongRange firstKey);
}
