package dev.tenon.expression;

import static dev.tenon.type.Type.DATE;
import static dev.tenon.type.Type.TIMESTAMP;

import dev.tenon.function.Casts;
import dev.tenon.function.ExactRange;
import dev.tenon.type.Type;
import dev.tenon.type.Values;
import org.jspecify.annotations.Nullable;

/**
 * Moves a widening cast from the value in a comparison to the constant, which leaves a column bare for the scan.
 *
 * <pre>
 * CAST(day AS TIMESTAMP) &lt; TIMESTAMP '2020-01-01 00:00'   =&gt;   day &lt; DATE '2020-01-01'
 * CAST(size AS DECIMAL(11,1)) &lt; 2.5                       =&gt;   size &lt; 3
 * </pre>
 *
 * The cast must lose nothing: two BIGINTs can become the same DOUBLE.
 */
final class CastUnwrapper {
    private CastUnwrapper() {}

    static Comparison unwrap(Comparison comparison) {
        if (comparison.left() instanceof Literal && comparison.right() instanceof Cast) {
            return unwrap(comparison.mirrored()).mirrored();
        }
        if (!(comparison.left() instanceof Cast cast)
                || !(comparison.right() instanceof Literal literal)
                || literal.value() == null
                || !losesNothing(cast.input().type(), cast.type())) {
            return comparison;
        }
        Type narrow = cast.input().type();
        Object nearest = Casts.tryValue(literal.value(), cast.type(), narrow);
        Object widened = nearest == null ? null : Casts.tryValue(nearest, narrow, cast.type());
        if (widened == null) {
            return comparison;
        }
        Comparison.Operator operator =
                adjusted(comparison.operator(), Values.compare(cast.type(), widened, literal.value()));
        return operator == null
                ? comparison
                : unwrap(new Comparison(operator, cast.input(), new Literal(narrow, nearest)));
    }

    /** The operator for a constant that rounding moved up (positive) or down, past no value of the narrow type. */
    private static Comparison.@Nullable Operator adjusted(Comparison.Operator operator, int moved) {
        if (moved == 0) {
            return operator;
        }
        return switch (operator) {
            case LESS, LESS_OR_EQUAL -> moved > 0 ? Comparison.Operator.LESS : Comparison.Operator.LESS_OR_EQUAL;
            case GREATER, GREATER_OR_EQUAL ->
                moved > 0 ? Comparison.Operator.GREATER_OR_EQUAL : Comparison.Operator.GREATER;
            default -> null;
        };
    }

    private static boolean losesNothing(Type from, Type to) {
        if (ExactRange.isExact(from) && ExactRange.isExact(to)) {
            return to.scale() >= from.scale() && !Casts.canFail(from, to);
        }
        return from.equals(DATE) && to.equals(TIMESTAMP);
    }
}
