package dev.tenon.plan;

import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import java.io.Serializable;

/** {@code probe < build}, or the same with another inequality, between columns of one type. */
public record JoinInequality(Column probe, Comparison.Operator operator, Column build) implements Serializable {
    /** Whether matching build values are greater than the probe value. */
    public boolean wantsGreaterBuild() {
        return operator.isUpperBound();
    }

    public boolean isStrict() {
        return operator == Comparison.Operator.LESS || operator == Comparison.Operator.GREATER;
    }
}
