package dev.tenon.expression;

import static dev.tenon.type.Type.BOOLEAN;
import static dev.tenon.type.Type.VARCHAR;

import dev.tenon.error.TenonException;
import dev.tenon.function.text.ValueText;
import dev.tenon.type.Type;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Writes expressions as SQL, with only the parentheses that they need. */
public final class ExpressionPrinter {
    /** A longer IN list is cut short, so that a plan stays readable. */
    private static final int MAX_LISTED_CONSTANTS = 20;

    /** How tightly an expression holds its operands, loosest first. */
    private enum Binding {
        OR,
        AND,
        NOT,
        COMPARISON,
        CONCATENATION,
        SUM,
        PRODUCT,
        SIGN,
        ATOM
    }

    private final Function<Column, String> names;

    /** Whether the text is to be run, and so must have every constant, each with its type. */
    private final boolean isExact;

    private ExpressionPrinter(Function<Column, String> names, boolean isExact) {
        this.names = names;
        this.isExact = isExact;
    }

    public static String print(Expression expression) {
        return print(expression, Column::name);
    }

    /** For people: the types of numbers and the ends of long lists are left out. */
    public static String print(Expression expression, Function<Column, String> names) {
        return new ExpressionPrinter(names, false).text(expression);
    }

    /** SQL that gives the same values of the same type. */
    public static String sql(Expression expression, Function<Column, String> names) {
        return new ExpressionPrinter(names, true).text(expression);
    }

    /** SQL for the same value of the same type, which can stand as an operand anywhere. */
    public static String constant(Literal literal) {
        Object value = literal.value();
        Type type = literal.type();
        if (value == null) {
            return type.equals(Type.NULL) ? "NULL" : "CAST(NULL AS " + type + ")";
        } else if (type.equals(VARCHAR) || type.equals(BOOLEAN)) {
            return literal(literal);
        }
        String text = ValueText.format(type, value, ZoneOffset.UTC);
        return type.equals(Type.INTEGER) && !text.startsWith("-")
                ? text
                : "CAST('" + text.replace("'", "''") + "' AS " + type + ")";
    }

    /** SQL for a constant that is compared with a value of its type, where an exact number needs no cast. */
    public static String comparand(Literal literal) {
        Object value = literal.value();
        if (value != null && isDecFloat(literal)) {
            String text = ValueText.format(literal.type(), value, ZoneOffset.UTC);
            return text.matches("-?[\\d.]+") ? text : "CAST('" + text + "' AS DOUBLE)";
        }
        return literal.type().isFloatingPoint() ? constant(literal) : literal(literal);
    }

    /** Whether {@link #sql} can write it. DECFLOAT has no name in SQL, and arises only where a number is compared. */
    public static boolean hasSql(Expression expression) {
        return !isDecFloat(expression)
                && !Expressions.anyPart(
                        expression,
                        part -> part.children().stream().anyMatch(ExpressionPrinter::isDecFloat)
                                && (!(part instanceof Comparison || part instanceof InList)
                                        || (part instanceof Comparison
                                                && part.children().stream()
                                                        .allMatch(side -> uncast(side)
                                                                .type()
                                                                .equals(VARCHAR)))));
    }

    private static boolean isDecFloat(Expression expression) {
        return expression.type().equals(Type.DECFLOAT);
    }

    private static Expression uncast(Expression side) {
        return side instanceof Cast cast && isDecFloat(cast) ? cast.input() : side;
    }

    private String text(Expression expression) {
        if (expression instanceof Column column) {
            return names.apply(column);
        }
        if (expression instanceof Literal literal) {
            return isExact && (literal.value() == null || !literal.type().equals(Type.INTEGER))
                    ? constant(literal)
                    : literal(literal);
        }
        if (expression instanceof Call call) {
            // Casts that were implied are now written out, which can widen the type of the result.
            boolean changesType = isExact
                    && rebound(call.function().name(), call.arguments())
                            .filter(other -> !other.type().equals(call.type()))
                            .isPresent();
            return changesType ? "CAST(" + call(call, "") + " AS " + call.type() + ")" : call(call, "");
        }
        if (expression instanceof Cast cast) {
            return (cast.orNull() ? "TRY_CAST(" : "CAST(") + text(cast.input()) + " AS " + cast.type() + ")";
        }
        if (expression instanceof Case choice) {
            return choice.branches().stream()
                    .map(when -> "WHEN " + text(when.condition()) + " THEN " + text(when.result()))
                    .collect(Collectors.joining(" ", "CASE ", " ELSE " + text(choice.otherwise()) + " END"));
        }
        if (expression instanceof Coalesce) {
            return "coalesce(" + joined(arguments("coalesce", expression), ", ", Binding.OR) + ")";
        }
        if (expression instanceof Comparison comparison) {
            return compared(comparison.left(), comparison.right()) + " "
                    + comparison.operator().symbol() + " " + compared(comparison.right(), comparison.left());
        }
        if (expression instanceof And || expression instanceof Or) {
            return joined(expression.children(), expression instanceof And ? " AND " : " OR ", Binding.NOT);
        }
        return expression instanceof Not not ? test(not.input(), "NOT ") : test(expression, "");
    }

    /** The conditions that SQL negates with a NOT in their middle. */
    private String test(Expression condition, String not) {
        if (condition instanceof IsNull isNull) {
            return operand(isNull.input(), Binding.CONCATENATION) + " IS " + not + "NULL";
        }
        if (condition instanceof InList in) {
            int listed = isExact ? in.constants().size() : MAX_LISTED_CONSTANTS;
            int unlisted = in.constants().size() - listed;
            String constants = in.constants().stream()
                    .limit(listed)
                    .map(constant -> compared(constant, in.input()))
                    .collect(Collectors.joining(", ", "(", unlisted > 0 ? ", ... " + unlisted + " more)" : ")"));
            return compared(in.input(), in.constants().get(0)) + " " + not + "IN " + constants;
        }
        if (condition instanceof Call call && bindingOf(call) == Binding.COMPARISON) {
            return call(call, not);
        }
        return not + operand(condition, Binding.CONCATENATION);
    }

    private String call(Call call, String not) {
        String name = call.function().name();
        List<Expression> arguments = arguments(name, call);
        Binding binding = bindingOf(call);
        return switch (binding) {
            case ATOM -> name + "(" + joined(arguments, ", ", Binding.OR) + ")";
            case SIGN -> name + operand(arguments.get(0), Binding.ATOM);
            case COMPARISON ->
                operand(arguments.get(0), Binding.CONCATENATION) + " " + not + name.toUpperCase(Locale.ROOT) + " "
                        + joined(arguments.subList(1, arguments.size()), " ESCAPE ", Binding.CONCATENATION);
            default -> operand(arguments.get(0), binding) + " " + name + " " + rightOperand(arguments.get(1), binding);
        };
    }

    /** One side of a comparison. A DECFLOAT constant is text against a number and a number against text, so that it is one again. */
    private String compared(Expression side, Expression other) {
        if (!isExact || !(side instanceof Literal literal)) {
            return operand(isExact ? uncast(side) : side, Binding.CONCATENATION);
        }
        Object value = literal.value();
        if (value != null && isDecFloat(literal) && uncast(other).type().isNumeric()) {
            return "'" + ValueText.format(literal.type(), value, ZoneOffset.UTC) + "'";
        }
        return comparand(literal);
    }

    /** The arguments of a call. Whole numbers become plain INTEGERs if the call gives them their types again. */
    private List<Expression> arguments(String function, Expression call) {
        List<Expression> plain = call.children().stream()
                .map(argument -> argument instanceof Literal literal
                                && literal.type().isInteger()
                                && literal.value() instanceof Long number
                                && number == number.intValue()
                        ? new Literal(Type.INTEGER, number)
                        : argument)
                .toList();
        return isExact && rebound(function, plain).equals(Optional.of(call)) ? plain : call.children();
    }

    /** What the binder makes of a call. Empty for a function of the program's own. */
    private static Optional<Expression> rebound(String function, List<Expression> arguments) {
        try {
            return Optional.of(TypedExpressions.call(function, arguments));
        } catch (TenonException unknown) {
            return Optional.empty();
        }
    }

    private String joined(List<Expression> parts, String separator, Binding loosest) {
        return parts.stream().map(part -> operand(part, loosest)).collect(Collectors.joining(separator));
    }

    private String operand(Expression expression, Binding loosest) {
        return bindingOf(expression).compareTo(loosest) < 0 ? "(" + text(expression) + ")" : text(expression);
    }

    /** Operators group from the left, so on the right an equal one needs parentheses too. */
    private String rightOperand(Expression expression, Binding operator) {
        return bindingOf(expression) == operator ? "(" + text(expression) + ")" : operand(expression, operator);
    }

    private static Binding bindingOf(Expression expression) {
        if (expression instanceof Call call) {
            return switch (call.function().name()) {
                case "+", "-" -> call.arguments().size() == 1 ? Binding.SIGN : Binding.SUM;
                case "*", "/", "//", "%" -> Binding.PRODUCT;
                case "||", "&", "|", "<<", ">>" -> Binding.CONCATENATION;
                case "like", "ilike" -> Binding.COMPARISON;
                default -> Binding.ATOM;
            };
        }
        if (expression instanceof Comparison || expression instanceof IsNull || expression instanceof InList) {
            return Binding.COMPARISON;
        }
        if (expression instanceof And || expression instanceof Or) {
            return expression instanceof And ? Binding.AND : Binding.OR;
        }
        if (expression instanceof Literal literal && literal.value() instanceof Number) {
            return Binding.SIGN;
        }
        return expression instanceof Not ? Binding.NOT : Binding.ATOM;
    }

    private static String literal(Literal literal) {
        Object value = literal.value();
        if (value == null) {
            return "NULL";
        }
        Type type = literal.type();
        String text = ValueText.format(type, value, ZoneOffset.UTC);
        if (type.equals(BOOLEAN)) {
            return text.toUpperCase(Locale.ROOT);
        }
        if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
            return value instanceof BigDecimal decimal ? decimal.toPlainString() : text;
        }
        String quoted = "'" + text.replace("'", "''") + "'";
        return type.equals(VARCHAR) ? quoted : type + " " + quoted;
    }
}
