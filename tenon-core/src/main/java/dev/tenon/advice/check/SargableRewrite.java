package dev.tenon.advice.check;

import dev.tenon.error.TenonException;
import dev.tenon.expression.Call;
import dev.tenon.expression.Cast;
import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.ConstantFolder;
import dev.tenon.expression.Expression;
import dev.tenon.expression.ExpressionPrinter;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.function.Environment;
import dev.tenon.plan.Lists;
import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import dev.tenon.type.Values;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a predicate on a function of a column into an equivalent one on the column itself, which can prune and use
 * an index.
 *
 * <pre>
 * year(d) = 2024              =>  d >= DATE '2024-01-01' AND d < DATE '2025-01-01'
 * left(s, 2) = 'ab'           =>  s >= 'ab' AND s < 'ac'
 * CAST(n AS VARCHAR) = '7'    =>  n = 7
 * </pre>
 */
record SargableRewrite(Column column, Environment environment) {
    private static final LocalDate FIRST_DAY = LocalDate.of(1, 1, 1);
    private static final LocalDate LAST_DAY = LocalDate.of(9999, 12, 31);

    Optional<Expression> of(Expression condition, Expression wrapped) {
        Expression folded = ConstantFolder.fold(condition, environment);
        if (isMonotonic(wrapped)) {
            return range(Expressions.conjuncts(folded));
        }
        if (!(folded instanceof Comparison original) || original.operator() != Comparison.Operator.EQUAL) {
            return Optional.empty();
        }
        Comparison test = original.left() instanceof Literal ? original.mirrored() : original;
        if (!test.left().equals(wrapped)
                || !(test.right() instanceof Literal constant)
                || !(constant.value() instanceof String text)) {
            return Optional.empty();
        }
        return wrapped instanceof Cast cast && cast.input().equals(column)
                ? equalityOnColumn(constant)
                : prefix(wrapped, text);
    }

    /** Whether the expression is a non-decreasing function of the column. */
    private boolean isMonotonic(Expression value) {
        if (value instanceof Cast cast) {
            Type from = cast.input().type();
            return ((from.isNumeric() && cast.type().isNumeric())
                            || (isDateOrTimestamp(from) && isDateOrTimestamp(cast.type())))
                    && isMonotonic(cast.input());
        } else if (value instanceof Call call) {
            List<Expression> arguments =
                    Lists.map(call.arguments(), argument -> ConstantFolder.fold(argument, environment));
            List<Expression> varying = Lists.filter(arguments, argument -> !(argument instanceof Literal));
            return varying.size() == 1
                    && isMonotonic(varying.get(0))
                    && preservesOrder(call.function().name(), arguments);
        }
        return value.equals(column)
                && (isDateOrTimestamp(column.type())
                        || (column.type().storage() == Storage.LONG
                                && column.type().isNumeric()));
    }

    private static boolean preservesOrder(String function, List<Expression> arguments) {
        Object first = arguments.get(0) instanceof Literal constant ? constant.value() : null;
        Object last = arguments.get(arguments.size() - 1) instanceof Literal constant ? constant.value() : null;
        return switch (function) {
            case "year", "date_trunc", "floor", "ceil", "round", "+" -> true;
            case "date_part", "extract" -> "year".equals(first);
            case "-" -> arguments.size() == 2 && last != null;
            case "*" -> isPositive(first) || isPositive(last);
            case "/", "//" -> isPositive(last);
            case "strftime", "date_format" ->
                last != null
                        && Set.of("%Y", "%Y-%m", "%Y-%m-%d", "%Y%m", "%Y%m%d").contains(last);
            default -> false;
        };
    }

    /** Turns comparisons of a monotonic function into bounds on the column, each found by bisection. */
    private Optional<Expression> range(List<Expression> tests) {
        List<Expression> bounds = new ArrayList<>();
        for (Expression test : tests) {
            if (!(test instanceof Comparison original)) {
                return Optional.empty();
            }
            Comparison comparison = original.left() instanceof Literal ? original.mirrored() : original;
            List<Comparison.Operator> sides = comparison.operator() == Comparison.Operator.EQUAL
                    ? List.of(Comparison.Operator.GREATER_OR_EQUAL, Comparison.Operator.LESS_OR_EQUAL)
                    : List.of(comparison.operator());
            for (Comparison.Operator side : sides) {
                Comparison rising = new Comparison(
                        side.isUpperBound() ? side.negated() : side, comparison.left(), comparison.right());
                Literal point =
                        side.isInequality() && comparison.right() instanceof Literal ? firstThatPasses(rising) : null;
                if (point == null) {
                    return Optional.empty();
                }
                bounds.add(new Comparison(
                        side.isUpperBound() ? Comparison.Operator.LESS : Comparison.Operator.GREATER_OR_EQUAL,
                        column,
                        point));
            }
        }
        return Optional.of(Expressions.and(bounds));
    }

    /**
     * The smallest column value that passes. Null if it is outside the searched range, which leaves room against
     * overflow.
     */
    private @Nullable Literal firstThatPasses(Comparison test) {
        long high = isDateOrTimestamp(column.type())
                ? stored(LAST_DAY)
                : column.type().isDecimal() ? (long) Math.pow(10, column.type().precision() - 1) : 1L << 30;
        long low = isDateOrTimestamp(column.type()) ? stored(FIRST_DAY) : -high;
        try {
            if (passes(test, low) || !passes(test, high)) {
                return null;
            }
            while (high - low > 1) {
                long middle = low + (high - low) / 2;
                if (passes(test, middle)) {
                    high = middle;
                } else {
                    low = middle;
                }
            }
        } catch (TenonException overflow) {
            return null;
        }
        return literal(high);
    }

    private boolean passes(Comparison test, long stored) {
        return ConstantFolder.evaluate(Expressions.substitute(test, Map.of(column, literal(stored))), environment)
                .equals(Literal.TRUE);
    }

    private long stored(LocalDate day) {
        return Values.toLong(column.type(), column.type().equals(Type.DATE) ? day : day.atStartOfDay());
    }

    private Literal literal(long stored) {
        return new Literal(column.type(), Values.fromLong(column.type(), stored));
    }

    private Optional<Expression> equalityOnColumn(Literal text) {
        Literal value = ConstantFolder.evaluate(new Cast(text, column.type(), true), environment);
        boolean exact = !column.type().isFloatingPoint()
                && ConstantFolder.evaluate(new Cast(value, Type.VARCHAR, true), environment)
                        .equals(text);
        return exact ? Optional.of(new Comparison(Comparison.Operator.EQUAL, column, value)) : Optional.empty();
    }

    private Optional<Expression> prefix(Expression wrapped, String text) {
        if (!(wrapped instanceof Call call)
                || !call.arguments().get(0).equals(column)
                || !text.matches("(?s).*[ -}]")) {
            return Optional.empty();
        }
        List<String> counts = call.arguments().stream()
                .skip(1)
                .map(argument -> ExpressionPrinter.print(ConstantFolder.fold(argument, environment)))
                .toList();
        String length = Integer.toString(text.codePointCount(0, text.length()));
        boolean takesStart = call.function().name().equals("left")
                ? counts.equals(List.of(length))
                : call.function().name().startsWith("substr") && counts.equals(List.of("1", length));
        String next = text.substring(0, text.length() - 1) + (char) (text.charAt(text.length() - 1) + 1);
        return !takesStart
                ? Optional.empty()
                : Optional.of(Expressions.and(List.of(
                        new Comparison(Comparison.Operator.GREATER_OR_EQUAL, column, new Literal(Type.VARCHAR, text)),
                        new Comparison(Comparison.Operator.LESS, column, new Literal(Type.VARCHAR, next)))));
    }

    private static boolean isPositive(@Nullable Object value) {
        return value instanceof Number number && number.doubleValue() > 0;
    }

    private static boolean isDateOrTimestamp(Type type) {
        return type.equals(Type.DATE) || type.equals(Type.TIMESTAMP);
    }
}
