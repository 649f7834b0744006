package dev.tenon.bind.context;

import dev.tenon.catalog.Sequence;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.vector.Batch;
import java.util.List;

/** What binding needs of its session beside names and files. */
public interface SessionServices {
    /** Runs a query whose rows decide how the statement is bound, such as the values that a pivot makes columns of. */
    List<Batch> fetch(LogicalPlan plan);

    Sequences sequences();

    /** The counters of sequences, as one session sees them. Any thread may call it. */
    interface Sequences {
        /** Fills the array with so many next values. */
        void next(Sequence sequence, long[] values, int count);

        /** The value that the session drew last. */
        long current(Sequence sequence);
    }
}
