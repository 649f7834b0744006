package dev.tenon.execute.join.match;

import dev.tenon.vector.Batch;
import org.jspecify.annotations.Nullable;

/** A build side, arranged by one algorithm for finding the partners of probe rows. Read-only, and shared by threads. */
public interface JoinIndex {
    /** Whether no probe row can have two partners. Then pairs come in the order of the probe rows, all at once. */
    boolean isUnique();

    Finder newFinder();

    /** One thread's search. All probe rows with equal keys meet their partners in the same order. */
    interface Finder {
        /** Begins on a probe batch, which has at most as many rows as {@link Pairs} hold. */
        void start(Batch probe);

        /**
         * Finds the next pairs whose keys match, which may be none; false when there are no more.
         *
         * @param settled flags the probe rows that need no more partners. When it is given, few pairs are tried for each
         *     row at a time.
         */
        boolean next(Pairs pairs, boolean @Nullable [] settled);
    }
}
