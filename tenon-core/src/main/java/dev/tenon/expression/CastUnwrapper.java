package dev.tenon.expression;

import dev.tenon.function.ValueText;
import dev.tenon.function.cast.Casts;
import dev.tenon.type.Type;
import dev.tenon.type.Values;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Moves a widening cast from the column side of a comparison to the constant, so that a scan can prune by the bare
 * column.
 *
 * <pre>
 * CAST(day AS TIMESTAMP) &lt; TIMESTAMP '2020-01-01 00:00'   =&gt;   day &lt; DATE '2020-01-01'
 * CAST(size AS DECIMAL(11,1)) &lt; 2.5                       =&gt;   size &lt; 3
 * CAST(size AS DECIMAL(11,1)) IN (1.0, 2.5)               =&gt;   size IN (1)
 * </pre>
 *
 * <p>The cast must be lossless: two different BIGINTs can become the same DOUBLE.
 */
public final class CastUnwrapper {
    private CastUnwrapper() {}

    public static Comparison unwrap(Comparison comparison) {
        if (comparison.left() instanceof Literal && comparison.right() instanceof Cast) {
            return unwrap(comparison.mirrored()).mirrored();
        }
        if (!(comparison.left() instanceof Cast cast)
                || !(comparison.right() instanceof Literal literal)
                || literal.value() == null
                || !Casts.isLossless(cast.input().type(), cast.type())) {
            return comparison;
        }
        Neighbor neighbor = neighbor(literal.value(), cast);
        if (neighbor == null || (neighbor.order() != 0 && Expressions.isProvisional(cast.input()))) {
            return comparison;
        }
        Comparison.Operator operator = adjusted(comparison.operator(), neighbor.order());
        return operator == null ? comparison : unwrap(new Comparison(operator, cast.input(), neighbor.value()));
    }

    /** Drops the constants that no value of the narrow type equals, unless that would leave none. */
    static InList unwrap(InList in) {
        if (!(in.input() instanceof Cast cast) || !Casts.isLossless(cast.input().type(), cast.type())) {
            return in;
        }
        List<Literal> constants = new ArrayList<>();
        for (Literal constant : in.constants()) {
            Neighbor neighbor = constant.value() == null
                    ? new Neighbor(Literal.nullOf(cast.input().type()), 0)
                    : neighbor(constant.value(), cast);
            if (neighbor != null && neighbor.order() == 0) {
                constants.add(neighbor.value());
            } else if (Expressions.isProvisional(cast.input())) {
                return in;
            }
        }
        return constants.isEmpty() ? in : unwrap(new InList(cast.input(), List.copyOf(constants)));
    }

    /**
     * The value of the narrow type that is adjacent or equal to a constant, and the sign of that value minus the
     * constant.
     */
    private record Neighbor(Literal value, int order) {}

    /** Null if the constant is out of the narrow type's range. */
    private static @Nullable Neighbor neighbor(Object constant, Cast cast) {
        Type wide = cast.type();
        Type narrow = cast.input().type();
        // A cast from DECFLOAT does not round, but one from its text does.
        Object nearest = wide.equals(Type.DECFLOAT)
                ? Casts.tryValue(ValueText.format(wide, constant, ZoneOffset.UTC), Type.VARCHAR, narrow)
                : Casts.tryValue(constant, wide, narrow);
        Object widened = nearest == null ? null : Casts.tryValue(nearest, narrow, wide);
        return widened == null
                ? null
                : new Neighbor(new Literal(narrow, nearest), Values.compare(wide, widened, constant));
    }

    /**
     * The equivalent operator after the constant was rounded up ({@code moved > 0}) or down to its neighbor; null if
     * there is none.
     */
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
}
