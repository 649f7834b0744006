package dev.tenon.execute.join.probe;

import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.vector.Batch;
import org.jspecify.annotations.Nullable;

/**
 * Makes a join's kind out of matching pairs, whichever algorithm found them. One thread's.
 *
 * <pre>for each piece of the build side: start, then next until null;   at last: finish</pre>
 *
 * No value is copied: an output only says which rows of the two sides it is made of, and is valid until the next call.
 * Build rows that the kind owes come from {@link DeferredBuildRows}, once all probing is over.
 */
public sealed interface Prober permits PairProber, MarkProber {
    static Prober of(PhysicalJoin join, OperatorContext context) {
        return join.kind() == JoinKind.MARK ? new MarkProber(join, context) : new PairProber(join, context);
    }

    /** Begins on one piece. If it is the {@code only} one, {@link #finish} follows with no other batch in between. */
    void start(BuildSide piece, ProbeRows rows, boolean only);

    /** As {@link Operator#next}. */
    @Nullable
    Batch next();

    /** Whether another piece could change the result for these rows. */
    boolean needsMore(ProbeRows rows);

    /** The probe rows that the kind owes once they have met every piece. There may be none. */
    Batch finish(ProbeRows rows);

    /** Lets go of the last piece. */
    void forget();

    long comparisons();
}
