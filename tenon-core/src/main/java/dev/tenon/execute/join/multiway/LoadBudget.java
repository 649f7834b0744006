package dev.tenon.execute.join.multiway;

import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.memory.Reservation;

/**
 * The memory for building tries. Their size depends on the number of distinct keys, which only building them tells, so it is
 * reserved step by step, and any step may be refused.
 */
record LoadBudget(Reservation memory, long limit, OperatorContext context) {
    /** The limit of a load that has no alternative: no step is refused, and one that does not fit is an error. */
    static final long REQUIRED = Long.MAX_VALUE;

    boolean isRequired() {
        return limit == REQUIRED;
    }

    /** Reserves so much more, or gives back a negative amount. */
    boolean tryGrow(long bytes) {
        long total = memory.bytes() + bytes;
        if (bytes > 0 && !isRequired() && (total > limit || (total > context.bufferBytes() && !memory.tryPin(bytes)))) {
            return false;
        }
        memory.grow(bytes);
        return true;
    }
}
