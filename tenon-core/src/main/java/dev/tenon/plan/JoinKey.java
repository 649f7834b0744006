package dev.tenon.plan;

import dev.tenon.expression.Column;
import java.io.Serializable;

/** An equality between a column of each side of a join. The two have one type. */
public record JoinKey(Column probe, Column build, NullRule nulls) implements Serializable {
    /** What a NULL on either side means. */
    public enum NullRule {
        /** {@code =} in the condition: the pair is no match. */
        NO_MATCH,
        /** {@code IS NOT DISTINCT FROM} in the condition: NULL matches NULL. */
        MATCHES_NULL,
        /** {@code =} in a mark's test, as for IN: the pair's test is unknown, unless another part makes it false. */
        UNKNOWN
    }
}
