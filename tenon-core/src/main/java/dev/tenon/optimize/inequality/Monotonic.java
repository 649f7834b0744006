package dev.tenon.optimize.inequality;

import dev.tenon.expression.Call;
import dev.tenon.expression.Cast;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.type.ExactRange;
import dev.tenon.type.Interval;
import dev.tenon.type.Type;
import java.util.Set;
import java.util.function.Predicate;

/** An expression as a strictly increasing or decreasing function of {@code root}, so that both sort rows alike, ties too. */
record Monotonic(Expression root, boolean increasing) {
    private static final Set<String> SUMS = Set.of("+", "date_add");
    private static final Set<String> DIFFERENCES = Set.of("-", "date_sub", "date_diff");

    /** Looks through exact casts, and through sums and differences with an operand that is constant and not NULL. */
    static Monotonic of(Expression value, Predicate<Expression> isConstant) {
        if (value instanceof Cast cast
                && !cast.orNull()
                && keepsOrder(cast.input().type(), cast.type())) {
            return of(cast.input(), isConstant);
        } else if (value instanceof Call call && isShift(call)) {
            Expression first = call.arguments().get(0);
            Expression second = call.arguments().get(1);
            if (isConstant.test(second)) {
                return of(first, isConstant);
            } else if (isConstant.test(first)) {
                Monotonic inner = of(second, isConstant);
                boolean adds = SUMS.contains(call.function().name());
                return new Monotonic(inner.root, inner.increasing == adds);
            }
        }
        return new Monotonic(value, true);
    }

    private static boolean keepsOrder(Type from, Type to) {
        if (ExactRange.isExact(from)) {
            return to.equals(Type.DECFLOAT) || (ExactRange.isExact(to) && to.scale() >= from.scale());
        }
        return (from.equals(Type.DATE) && to.equals(Type.TIMESTAMP))
                || (isLocalTime(from) && to.equals(Type.TIMESTAMP_NS));
    }

    /**
     * Floats round, an interval drops nanoseconds, a time of day wraps, and months and time zones map several days to one.
     */
    private static boolean isShift(Call call) {
        String name = call.function().name();
        return (SUMS.contains(name) || DIFFERENCES.contains(name))
                && call.arguments().size() == 2
                && !(call.type().equals(Type.INTERVAL)
                        && call.arguments().get(0).type().equals(Type.TIMESTAMP_NS))
                && call.arguments().stream()
                        .allMatch(operand -> ExactRange.isExact(operand.type())
                                || isLocalTime(operand.type())
                                || (operand instanceof Literal literal
                                        && literal.value() instanceof Interval interval
                                        && interval.months() == 0));
    }

    private static boolean isLocalTime(Type type) {
        return type.equals(Type.DATE) || (type.isTimestamp() && !type.hasTimeZone());
    }
}
