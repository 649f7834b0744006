package dev.tenon.plan;

import dev.tenon.expression.Expression;
import dev.tenon.expression.TypedExpressions;
import java.io.Serializable;
import java.util.List;

/**
 * A match between a text of one side of a join and a pattern of the other.
 *
 * @param buildsPatterns whether the pattern is the build side's, which is much the cheaper unless the texts are few
 */
public record JoinPattern(Kind kind, Expression text, Expression pattern, boolean buildsPatterns)
        implements Serializable {
    public enum Kind {
        PREFIX("starts_with"),
        SUFFIX("ends_with"),
        SUBSTRING("contains"),
        /** Has no escape character. */
        LIKE("like");

        private final String function;

        Kind(String function) {
            this.function = function;
        }
    }

    public Expression probe() {
        return buildsPatterns ? text : pattern;
    }

    public Expression build() {
        return buildsPatterns ? pattern : text;
    }

    /** The same match in a join whose sides are swapped. */
    public JoinPattern mirrored() {
        return new JoinPattern(kind, text, pattern, !buildsPatterns);
    }

    /** The same match between other operands. */
    public JoinPattern over(Expression probe, Expression build) {
        return new JoinPattern(kind, buildsPatterns ? probe : build, buildsPatterns ? build : probe, buildsPatterns);
    }

    public Expression condition() {
        return TypedExpressions.call(kind.function, List.of(text, pattern));
    }
}
