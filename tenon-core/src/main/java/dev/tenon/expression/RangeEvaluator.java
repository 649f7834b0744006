package dev.tenon.expression;

import dev.tenon.error.TenonException;
import dev.tenon.function.Environment;
import dev.tenon.function.cast.Casts;
import dev.tenon.type.Interval;
import dev.tenon.type.Type;
import dev.tenon.type.ValueRange;
import dev.tenon.vector.Keys;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Derives bounds on an expression from bounds on its columns, so that a runtime filter on a computed key can skip row groups
 * and partitions. Any function is evaluated where each operand has a single value, as a folder's column does, and a monotonic
 * one at both ends of its operand's range. The range of anything else, or of a call that fails, is unknown.
 *
 * <p>The expression must be deterministic.
 */
public record RangeEvaluator(Function<Column, ValueRange> ranges, Environment environment) {
    public ValueRange rangeOf(Expression expression) {
        if (expression instanceof Column column) {
            return ranges.apply(column);
        } else if (expression instanceof Literal literal) {
            return only(literal.value());
        }
        List<Expression> operands = new ArrayList<>(expression.children());
        int varying = -1;
        ValueRange range = ValueRange.UNKNOWN;
        for (int index = 0; index < operands.size(); index++) {
            Expression operand = operands.get(index);
            if (operand instanceof Literal) {
                continue;
            }
            ValueRange values = rangeOf(operand);
            if (isSingleValue(operand.type(), values)) {
                operands.set(index, new Literal(operand.type(), values.mayHaveValues() ? values.min() : null));
            } else if (varying >= 0) {
                return ValueRange.UNKNOWN;
            } else {
                varying = index;
                range = values;
            }
        }
        Expression node = expression.withChildren(List.copyOf(operands));
        try {
            return varying < 0 ? only(evaluate(node)) : atEnds(node, varying, range);
        } catch (TenonException failsForSomeRow) {
            return ValueRange.UNKNOWN;
        }
    }

    /** Whether all rows have one and the same value, or all are NULL. */
    public static boolean isSingleValue(Type type, ValueRange range) {
        return !range.mayHaveValues() || (range.isConstant() && Keys.equalValuesAreIdentical(type));
    }

    private ValueRange atEnds(Expression node, int varying, ValueRange range) {
        int direction = direction(node, varying);
        if (direction == 0) {
            return ValueRange.UNKNOWN;
        }
        Object atMin = evaluateAt(node, varying, range.min());
        Object atMax = evaluateAt(node, varying, range.max());
        // The year of an infinite date is NULL.
        boolean mayHaveNulls = range.mayHaveNulls() || atMin == null || atMax == null;
        return direction > 0
                ? new ValueRange(atMin, atMax, mayHaveNulls, range.mayHaveValues())
                : new ValueRange(atMax, atMin, mayHaveNulls, range.mayHaveValues());
    }

    /**
     * 1 if the node never falls as one operand rises, -1 if it never rises, and otherwise 0. The other operands are literals.
     * Arithmetic on floats can give NaN, that on times wraps around, and that in a time zone can step back, so all are left out.
     */
    private static int direction(Expression node, int varying) {
        Type from = node.children().get(varying).type();
        if (node instanceof Cast cast) {
            boolean rounds = from.isNumeric() && cast.type().isNumeric() && !cast.orNull();
            return rounds || Casts.isMonotonic(from, cast.type()) ? 1 : 0;
        }
        if (!(node instanceof Call call) || !isOrdinal(from) || !isOrdinal(call.type())) {
            return 0;
        }
        List<Expression> arguments = call.arguments();
        Object other = arguments.size() == 2 ? ((Literal) arguments.get(1 - varying)).value() : null;
        // Adding months can swap the order of the last days of a long month.
        boolean shifts = other != null && !(other instanceof Interval interval && interval.months() != 0);
        int sign = other instanceof Number number ? (int) Math.signum(number.doubleValue()) : 0;
        return switch (call.function().name()) {
            case "+", "date_add" -> shifts ? 1 : 0;
            case "-", "date_sub" -> !shifts ? 0 : varying == 0 ? 1 : -1;
            case "*" -> sign;
            case "//" -> varying == 0 ? sign : 0;
            case "date_trunc", "year" -> 1;
            case "date_part" -> other instanceof String part && part.equalsIgnoreCase("year") ? 1 : 0;
            default -> 0;
        };
    }

    /** An exact number, or a date or timestamp without a time zone. */
    private static boolean isOrdinal(Type type) {
        return type.isInteger()
                || type.isDecimal()
                || type.equals(Type.DATE)
                || (type.isTimestamp() && !type.hasTimeZone());
    }

    /** An unknown bound stays unknown. */
    private @Nullable Object evaluateAt(Expression node, int varying, @Nullable Object bound) {
        if (bound == null) {
            return null;
        }
        List<Expression> operands = new ArrayList<>(node.children());
        operands.set(varying, new Literal(operands.get(varying).type(), bound));
        return evaluate(node.withChildren(List.copyOf(operands)));
    }

    private @Nullable Object evaluate(Expression constant) {
        return ConstantFolder.evaluate(constant, environment).value();
    }

    private static ValueRange only(@Nullable Object value) {
        return value == null ? ValueRange.ONLY_NULLS : new ValueRange(value, value, false, true);
    }
}
