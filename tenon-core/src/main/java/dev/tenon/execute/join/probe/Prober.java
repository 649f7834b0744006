package dev.tenon.execute.join.probe;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.vector.Batch;
import org.jspecify.annotations.Nullable;

/**
 * Applies the join kind to the matching pairs that any join algorithm finds. One thread uses it.
 *
 * <pre>for each block of the build side: start, then next until null;   at last: finish</pre>
 *
 * No value is copied: an output is a selection of rows from the two sides, and is valid until the next call.
 * Unmatched build rows come from {@link DeferredBuildRows}, once all probing is over.
 */
public sealed interface Prober permits PairProber, MarkProber {
    static Prober of(PhysicalJoin join, OperatorContext context) {
        return join.kind() == JoinKind.MARK ? new MarkProber(join, context) : new PairProber(join, context);
    }

    /** The error of a single join in which a probe row has two matches. */
    static TenonException secondMatch() {
        return new TenonException(
                ErrorCode.TOO_MANY_ROWS,
                "More than one row came from a subquery that is used as a value; add an aggregate or LIMIT 1");
    }

    /**
     * Starts to probe one build block. If it is the {@code only} one, {@link #finish} follows with no other batch in
     * between.
     */
    void start(BuildSide buildBlock, ProbeRows rows, boolean only);

    /** As {@link Operator#next}. */
    @Nullable
    Batch next();

    /** Whether another build block could change the result for these rows. */
    boolean needsMore(ProbeRows rows);

    /**
     * The output that is known only after all build blocks, such as the unmatched rows of a left join. It may be empty.
     */
    Batch finish(ProbeRows rows);

    /** Drops the references to the last build block, and frees the memory of its conditions. */
    void releaseBuildBlock();

    long comparisons();
}
