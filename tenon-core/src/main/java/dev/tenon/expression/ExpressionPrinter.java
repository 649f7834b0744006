package dev.tenon.expression;

import static dev.tenon.type.Type.BOOLEAN;
import static dev.tenon.type.Type.VARCHAR;

import dev.tenon.function.ValueText;
import dev.tenon.type.Type;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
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

    private ExpressionPrinter(Function<Column, String> names) {
        this.names = names;
    }

    public static String print(Expression expression) {
        return print(expression, Column::name);
    }

    public static String print(Expression expression, Function<Column, String> names) {
        return new ExpressionPrinter(names).text(expression);
    }

    /** SQL for the same value of the same type, which can stand as an operand anywhere. */
    public static String constant(Literal literal) {
        Object value = literal.value();
        Type type = literal.type();
        if (value == null || type.equals(VARCHAR) || type.equals(BOOLEAN)) {
            return literal(literal);
        }
        String text = ValueText.format(type, value, ZoneOffset.UTC);
        return type.equals(Type.INTEGER) && !text.startsWith("-")
                ? text
                : "CAST('" + text.replace("'", "''") + "' AS " + type + ")";
    }

    /** Whether {@link #print} leaves nothing out. */
    public static boolean printsWhole(Expression expression) {
        return !Expressions.anyPart(
                expression, part -> part instanceof InList in && in.constants().size() > MAX_LISTED_CONSTANTS);
    }

    private String text(Expression expression) {
        if (expression instanceof Column column) {
            return names.apply(column);
        }
        if (expression instanceof Literal literal) {
            return literal(literal);
        }
        if (expression instanceof Call call) {
            return call(call, "");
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
            return "coalesce(" + joined(expression.children(), ", ", Binding.OR) + ")";
        }
        if (expression instanceof Comparison comparison) {
            return joined(comparison.children(), " " + comparison.operator().symbol() + " ", Binding.CONCATENATION);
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
            int unlisted = in.constants().size() - MAX_LISTED_CONSTANTS;
            String constants = in.constants().stream()
                    .limit(MAX_LISTED_CONSTANTS)
                    .map(ExpressionPrinter::literal)
                    .collect(Collectors.joining(", ", "(", unlisted > 0 ? ", ... " + unlisted + " more)" : ")"));
            return operand(in.input(), Binding.CONCATENATION) + " " + not + "IN " + constants;
        }
        if (condition instanceof Call call && bindingOf(call) == Binding.COMPARISON) {
            return call(call, not);
        }
        return not + operand(condition, Binding.CONCATENATION);
    }

    private String call(Call call, String not) {
        String name = call.function().name();
        List<Expression> arguments = call.arguments();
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
                case "||" -> Binding.CONCATENATION;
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
