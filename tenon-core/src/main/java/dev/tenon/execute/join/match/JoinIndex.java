package dev.tenon.execute.join.match;

import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.vector.Batch;
import org.jspecify.annotations.Nullable;

/**
 * The build rows of a join, indexed by one join algorithm in order to find candidate matches for probe rows. Read-only,
 * and shared by threads.
 */
public interface JoinIndex {
    /** Whether each probe row has at most one match. Then all pairs of a batch come in one call, in probe order. */
    boolean isUnique();

    Finder newFinder();

    /** A finder that may evaluate expressions, for an operator of any of the queries that share the index. */
    default Finder newFinder(OperatorContext context) {
        return newFinder();
    }

    /** One thread's probe state. Probe rows with equal keys get their matches in the same order. */
    interface Finder {
        /** Begins on a probe batch, which has at most as many rows as {@link Pairs} hold. */
        void start(Batch probe);

        /**
         * Finds the next pairs whose keys match, which may be none; false when there are no more.
         *
         * @param settled flags the probe rows that need no more matches. When it is given, few pairs are tried for each
         *     row at a time.
         */
        boolean next(Pairs pairs, boolean @Nullable [] settled);

        /** Frees the memory that it has reserved. */
        default void close() {}
    }
}
