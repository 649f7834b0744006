package dev.tenon.plan;

import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import java.io.Serializable;

/** {@code probe < build}, or one of the three like it, between columns of one type. */
public record JoinInequality(Column probe, Comparison.Operator operator, Column build) implements Serializable {
    /** Whether the build rows that meet it are the greater ones. */
    public boolean wantsGreaterBuild() {
        return operator.isUpperBound();
    }

    public boolean isStrict() {
        return operator == Comparison.Operator.LESS || operator == Comparison.Operator.GREATER;
    }
}
