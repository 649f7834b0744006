package dev.tenon.expression;

import static dev.tenon.type.Type.BOOLEAN;

import dev.tenon.function.cast.Casts;
import dev.tenon.type.Type;
import dev.tenon.type.ValueRange;
import dev.tenon.type.Values;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Min/max pruning: proves from column ranges that a condition is TRUE for no row, so that the rows need not be read.
 */
public final class RangePruner {
    /** An instant within this many seconds of 1970 can be moved by a day without overflow. */
    private static final long MAX_SECONDS = Long.MAX_VALUE / 2_000_000;

    private final Function<Column, ValueRange> ranges;

    private RangePruner(Function<Column, ValueRange> ranges) {
        this.ranges = ranges;
    }

    /** False only if no row within the ranges can make the condition TRUE. */
    public static boolean mayMatch(Expression condition, Function<Column, ValueRange> ranges) {
        return new RangePruner(ranges).mayBe(true, condition);
    }

    private boolean mayBe(boolean truth, Expression condition) {
        if (condition instanceof Not not) {
            return mayBe(!truth, not.input());
        }
        if (condition instanceof And || condition instanceof Or) {
            return condition instanceof And == truth
                    ? condition.children().stream().allMatch(operand -> mayBe(truth, operand))
                    : condition.children().stream().anyMatch(operand -> mayBe(truth, operand));
        }
        if (condition instanceof IsNull isNull) {
            ValueRange range = rangeOf(isNull.input());
            return truth ? range.mayHaveNulls() : range.mayHaveValues();
        }
        if (condition instanceof Comparison comparison) {
            return mayHold(
                    truth ? comparison.operator() : comparison.operator().negated(),
                    comparison.left().type(),
                    rangeOf(comparison.left()),
                    rangeOf(comparison.right()));
        }
        if (condition instanceof InList in) {
            Type type = in.input().type();
            ValueRange range = rangeOf(in.input());
            return truth
                    ? in.constants().stream()
                            .anyMatch(constant -> mayHold(Comparison.Operator.EQUAL, type, range, rangeOf(constant)))
                    : in.constants().stream()
                            .allMatch(
                                    constant -> mayHold(Comparison.Operator.NOT_EQUAL, type, range, rangeOf(constant)));
        }
        if (condition instanceof Call call && truth) {
            return mayStartWith(call);
        }
        return mayHold(Comparison.Operator.EQUAL, BOOLEAN, rangeOf(condition), rangeOf(new Literal(BOOLEAN, truth)));
    }

    private static boolean mayHold(Comparison.Operator operator, Type type, ValueRange left, ValueRange right) {
        boolean bothValues = left.mayHaveValues() && right.mayHaveValues();
        return switch (operator) {
            case LESS -> bothValues && order(type, left.min(), right.max()) < 0;
            case LESS_OR_EQUAL -> bothValues && order(type, left.min(), right.max()) <= 0;
            case GREATER, GREATER_OR_EQUAL -> mayHold(operator.mirrored(), type, right, left);
            case EQUAL ->
                bothValues && order(type, left.min(), right.max()) <= 0 && order(type, right.min(), left.max()) <= 0;
            case NOT_EQUAL ->
                bothValues && (order(type, left.min(), right.max()) < 0 || order(type, right.min(), left.max()) < 0);
            case NOT_DISTINCT ->
                (left.mayHaveNulls() && right.mayHaveNulls()) || mayHold(Comparison.Operator.EQUAL, type, left, right);
            case DISTINCT ->
                (left.mayHaveNulls() && right.mayHaveValues())
                        || (left.mayHaveValues() && right.mayHaveNulls())
                        || mayHold(Comparison.Operator.NOT_EQUAL, type, left, right);
        };
    }

    /** Compares a lower bound with an upper bound. An unknown bound is infinite. */
    private static int order(Type type, @Nullable Object lower, @Nullable Object upper) {
        return lower == null || upper == null ? -1 : Values.compare(type, lower, upper);
    }

    private boolean mayStartWith(Call call) {
        List<Expression> arguments = call.arguments();
        if (arguments.size() != 2
                || !(arguments.get(1) instanceof Literal literal && literal.value() instanceof String text)) {
            return true;
        }
        byte[] prefix = Values.toBytes(
                switch (call.function().name()) {
                    case "like" -> text.split("[%_]", 2)[0];
                    case "starts_with" -> text;
                    default -> "";
                });
        if (prefix.length == 0) {
            return true;
        }
        ValueRange range = rangeOf(arguments.get(0));
        return range.mayHaveValues()
                && (range.min() == null || compareStart(range.min(), prefix) <= 0)
                && (range.max() == null || compareStart(range.max(), prefix) >= 0);
    }

    private static int compareStart(Object bound, byte[] prefix) {
        byte[] bytes = Values.toBytes(bound);
        return Arrays.compareUnsigned(bytes, 0, Math.min(bytes.length, prefix.length), prefix, 0, prefix.length);
    }

    private ValueRange rangeOf(Expression expression) {
        if (expression instanceof Column column) {
            return ranges.apply(column);
        }
        if (expression instanceof Literal literal) {
            Object value = literal.value();
            return value == null ? ValueRange.ONLY_NULLS : new ValueRange(value, value, false, true);
        }
        if (expression instanceof Cast cast && Casts.isMonotonic(cast.input().type(), cast.type())) {
            ValueRange range = rangeOf(cast.input());
            return new ValueRange(
                    convert(range.min(), cast, -1),
                    convert(range.max(), cast, 1),
                    range.mayHaveNulls(),
                    range.mayHaveValues());
        }
        return ValueRange.UNKNOWN;
    }

    /**
     * Casts a bound. The time zone is unknown here, so a bound that becomes an instant is widened by a day, which
     * exceeds every offset.
     */
    private static @Nullable Object convert(@Nullable Object bound, Cast cast, int outward) {
        Object converted =
                bound == null ? null : Casts.tryValue(bound, cast.input().type(), cast.type());
        if (converted instanceof Instant instant && !cast.input().type().hasTimeZone()) {
            return Math.abs(instant.getEpochSecond()) < MAX_SECONDS ? instant.plus(outward, ChronoUnit.DAYS) : null;
        }
        return converted;
    }
}
