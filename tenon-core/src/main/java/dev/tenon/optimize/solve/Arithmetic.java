package dev.tenon.optimize.solve;

import static dev.tenon.expression.Expressions.functionOf;

import dev.tenon.expression.ConstantFolder;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.function.cast.Casts;
import dev.tenon.function.datetime.DatePart;
import dev.tenon.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds and matches calls of the built-in functions. */
final class Arithmetic {
    private Arithmetic() {}

    /** A call, or its value if that depends on no row and no time zone. */
    static Expression call(String function, Expression... arguments) {
        Expression call = TypedExpressions.call(function, List.of(arguments));
        boolean isConstant = call.children().stream()
                .allMatch(argument ->
                        argument instanceof Literal && !argument.type().hasTimeZone());
        return isConstant ? ConstantFolder.fold(call, Casts.UTC_ENVIRONMENT) : call;
    }

    static Literal constant(double value) {
        return new Literal(Type.DOUBLE, value);
    }

    static Expression toDouble(Expression number) {
        return number instanceof Literal
                ? constant(valueOf(number))
                : TypedExpressions.cast(number, Type.DOUBLE, false);
    }

    /** The value of a numeric literal; NaN for any other expression. */
    static double valueOf(Expression expression) {
        return expression instanceof Literal literal && literal.value() instanceof Number number
                ? number.doubleValue()
                : Double.NaN;
    }

    static boolean isPositive(Expression constant) {
        double value = valueOf(constant);
        return value > 0 && Double.isFinite(value);
    }

    /** The unit of a {@code date_diff} or the part of a {@code date_part}; null if the call names none. */
    static @Nullable DatePart unitOf(Expression call) {
        return call.children().get(0) instanceof Literal unit && unit.value() instanceof String name
                ? DatePart.named(name)
                : null;
    }

    static boolean isTimestampDifference(Expression expression) {
        return functionOf(expression).equals("-")
                && expression.children().stream()
                        .allMatch(operand -> operand.type().isTimestamp());
    }
}
