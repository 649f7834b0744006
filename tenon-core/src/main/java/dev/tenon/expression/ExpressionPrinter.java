package dev.tenon.expression;

import static dev.tenon.type.Type.BOOLEAN;
import static dev.tenon.type.Type.VARCHAR;

import dev.tenon.error.TenonException;
import dev.tenon.function.ValueText;
import dev.tenon.function.nested.StructFunctions;
import dev.tenon.type.Type;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Prints expressions as SQL with minimal parentheses, either for display or as exact SQL that can be run. */
public final class ExpressionPrinter {
    /** A longer IN list is cut short, so that a plan stays readable. */
    private static final int MAX_LISTED_CONSTANTS = 20;

    /** Operator precedence, lowest first. */
    private enum Precedence {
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

    private final NodePrinter printer = new NodePrinter();
    private final Set<Column> lambdaNames = new HashSet<>();
    private final Function<Column, String> names;

    /** Whether the text must be runnable: every constant is then printed, with its type. */
    private final boolean isExact;

    private ExpressionPrinter(Function<Column, String> names, boolean isExact) {
        this.names = column -> lambdaNames.contains(column) ? column.name() : names.apply(column);
        this.isExact = isExact;
    }

    public static String print(Expression expression) {
        return print(expression, Column::name);
    }

    /** Prints for display, leaving out the types of numbers and the end of a long IN list. */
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

    /**
     * Whether {@link #sql} can print the expression. DECFLOAT has no name in SQL, so it can only be implied by a
     * comparison with a number.
     */
    public static boolean hasSql(Expression expression) {
        return !isDecFloat(expression)
                && !Expressions.anyNode(
                        expression,
                        node -> node.children().stream().anyMatch(ExpressionPrinter::isDecFloat)
                                && (!(node instanceof Comparison || node instanceof InList)
                                        || (node instanceof Comparison
                                                && node.children().stream()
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
        return expression.accept(printer).text();
    }

    /** The SQL of an expression, and the precedence of its outermost operator. */
    private record Printed(String text, Precedence precedence) {
        String parenthesizedIf(boolean needed) {
            return needed ? "(" + text + ")" : text;
        }
    }

    private final class NodePrinter implements Expression.Visitor<Printed> {
        @Override
        public Printed visitColumn(Column column) {
            return new Printed(names.apply(column), Precedence.ATOM);
        }

        @Override
        public Printed visitLiteral(Literal literal) {
            boolean needsType =
                    isExact && (literal.value() == null || !literal.type().equals(Type.INTEGER));
            return new Printed(
                    needsType ? constant(literal) : literal(literal),
                    literal.value() instanceof Number ? Precedence.SIGN : Precedence.ATOM);
        }

        @Override
        public Printed visitParameter(Parameter parameter) {
            return new Printed("?", Precedence.ATOM);
        }

        @Override
        public Printed visitCall(Call call) {
            // Implicit casts are now written out, which can widen the type of the result.
            boolean changesType = isExact
                    && rebind(call.function().name(), call.arguments())
                            .filter(other -> !other.type().equals(call.type()))
                            .isPresent();
            String text = call(call, "");
            return new Printed(changesType ? "CAST(" + text + " AS " + call.type() + ")" : text, precedenceOf(call));
        }

        @Override
        public Printed visitCast(Cast cast) {
            return new Printed(
                    (cast.orNull() ? "TRY_CAST(" : "CAST(") + text(cast.input()) + " AS " + cast.type() + ")",
                    Precedence.ATOM);
        }

        @Override
        public Printed visitComparison(Comparison comparison) {
            String left = compared(comparison.left(), comparison.right());
            String right = compared(comparison.right(), comparison.left());
            return new Printed(left + " " + comparison.operator().symbol() + " " + right, Precedence.COMPARISON);
        }

        @Override
        public Printed visitAnd(And and) {
            return new Printed(joined(and.children(), " AND ", Precedence.NOT), Precedence.AND);
        }

        @Override
        public Printed visitOr(Or or) {
            return new Printed(joined(or.children(), " OR ", Precedence.NOT), Precedence.OR);
        }

        @Override
        public Printed visitNot(Not not) {
            return new Printed(negation(not.input()), Precedence.NOT);
        }

        @Override
        public Printed visitIsNull(IsNull isNull) {
            return new Printed(nullTest(isNull, ""), Precedence.COMPARISON);
        }

        @Override
        public Printed visitInList(InList in) {
            return new Printed(inList(in, ""), Precedence.COMPARISON);
        }

        @Override
        public Printed visitCase(Case choice) {
            String text = choice.branches().stream()
                    .map(when -> "WHEN " + text(when.condition()) + " THEN " + text(when.result()))
                    .collect(Collectors.joining(" ", "CASE ", " ELSE " + text(choice.otherwise()) + " END"));
            return new Printed(text, Precedence.ATOM);
        }

        @Override
        public Printed visitCoalesce(Coalesce coalesce) {
            return new Printed(
                    "coalesce(" + joined(arguments("coalesce", coalesce), ", ", Precedence.OR) + ")", Precedence.ATOM);
        }
    }

    /** Puts the NOT inside the predicates that have such a form: IS NOT NULL, NOT IN and NOT LIKE. */
    private String negation(Expression condition) {
        if (condition instanceof IsNull isNull) {
            return nullTest(isNull, "NOT ");
        }
        if (condition instanceof InList in) {
            return inList(in, "NOT ");
        }
        if (condition instanceof Call call && precedenceOf(call) == Precedence.COMPARISON) {
            return call(call, "NOT ");
        }
        return "NOT " + operand(condition, Precedence.CONCATENATION);
    }

    private String nullTest(IsNull isNull, String not) {
        return operand(isNull.input(), Precedence.CONCATENATION) + " IS " + not + "NULL";
    }

    private String inList(InList in, String not) {
        int listed = isExact ? in.constants().size() : MAX_LISTED_CONSTANTS;
        int unlisted = in.constants().size() - listed;
        String constants = in.constants().stream()
                .limit(listed)
                .map(constant -> compared(constant, in.input()))
                .collect(Collectors.joining(", ", "(", unlisted > 0 ? ", ... " + unlisted + " more)" : ")"));
        return compared(in.input(), in.constants().get(0)) + " " + not + "IN " + constants;
    }

    private String call(Call call, String not) {
        String name = call.function().name();
        if ((call.function() instanceof VolatileFunction identified ? identified.function() : call.function())
                instanceof LambdaFunction lambda) {
            return higherOrder(lambda, call);
        } else if (name.equals(StructFunctions.PACK)) {
            return struct(call);
        } else if (NestedExpressions.fieldIndex(call) >= 0
                && !isExact
                && call.arguments().get(1).type().equals(VARCHAR)) {
            return operand(call.arguments().get(0), Precedence.ATOM) + "."
                    + call.arguments()
                            .get(0)
                            .type()
                            .fields()
                            .get(NestedExpressions.fieldIndex(call))
                            .name();
        }
        List<Expression> arguments = arguments(name, call);
        Precedence precedence = precedenceOf(call);
        return switch (precedence) {
            case ATOM -> name + "(" + joined(arguments, ", ", Precedence.OR) + ")";
            case SIGN -> name + operand(arguments.get(0), Precedence.ATOM);
            case COMPARISON ->
                operand(arguments.get(0), Precedence.CONCATENATION) + " " + not + name.toUpperCase(Locale.ROOT) + " "
                        + joined(arguments.subList(1, arguments.size()), " ESCAPE ", Precedence.CONCATENATION);
            default ->
                operand(arguments.get(0), precedence) + " " + name + " " + rightOperand(arguments.get(1), precedence);
        };
    }

    /** The parameters get new names, which no column or enclosing lambda has. */
    private String higherOrder(LambdaFunction lambda, Call call) {
        Map<Column, Column> renamed = new LinkedHashMap<>();
        for (Column parameter : lambda.parameters()) {
            int number = lambdaNames.size() + renamed.size() + 1;
            renamed.put(parameter, new Column(Integer.MIN_VALUE + number, "_" + number, parameter.type()));
        }
        lambdaNames.addAll(renamed.values());
        String body = text(Expressions.substitute(lambda.bodyOf(call), renamed));
        return "%s(%s, (%s) -> %s%s)"
                .formatted(
                        lambda.name(),
                        text(call.arguments().get(0)),
                        joined(List.copyOf(renamed.values()), ", ", Precedence.OR),
                        body,
                        lambda.hasStart() ? ", " + text(call.arguments().get(1)) : "");
    }

    private String struct(Call call) {
        if (call.type().isUnnamedStruct()) {
            return "ROW(" + joined(call.arguments(), ", ", Precedence.OR) + ")";
        }
        return IntStream.range(0, call.arguments().size())
                .mapToObj(index -> literal(new Literal(
                                VARCHAR, call.type().fields().get(index).name())) + ": "
                        + text(call.arguments().get(index)))
                .collect(Collectors.joining(", ", "{", "}"));
    }

    /**
     * Prints one side of a comparison. A DECFLOAT constant is printed as text opposite a number, and as a number
     * opposite text, so that binding the SQL yields a DECFLOAT comparison again.
     */
    private String compared(Expression side, Expression other) {
        if (!isExact || !(side instanceof Literal literal)) {
            return operand(isExact ? uncast(side) : side, Precedence.CONCATENATION);
        }
        Object value = literal.value();
        if (value != null && isDecFloat(literal) && uncast(other).type().isNumeric()) {
            return "'" + ValueText.format(literal.type(), value, ZoneOffset.UTC) + "'";
        }
        return comparand(literal);
    }

    /** The arguments of a call, with integer constants as plain INTEGERs if binding the call restores their types. */
    private List<Expression> arguments(String function, Expression call) {
        List<Expression> plain = call.children().stream()
                .map(argument -> argument instanceof Literal literal
                                && literal.type().isInteger()
                                && literal.value() instanceof Long number
                                && number == number.intValue()
                        ? new Literal(Type.INTEGER, number)
                        : argument)
                .toList();
        return isExact && rebind(function, plain).equals(Optional.of(call)) ? plain : call.children();
    }

    /** The expression that the binder would build for this call. Empty for a user function. */
    private static Optional<Expression> rebind(String function, List<Expression> arguments) {
        try {
            return Optional.of(TypedExpressions.call(function, arguments));
        } catch (TenonException unknown) {
            return Optional.empty();
        }
    }

    private String joined(List<Expression> parts, String separator, Precedence loosest) {
        return parts.stream().map(node -> operand(node, loosest)).collect(Collectors.joining(separator));
    }

    private String operand(Expression expression, Precedence loosest) {
        Printed printed = expression.accept(printer);
        return printed.parenthesizedIf(printed.precedence().compareTo(loosest) < 0);
    }

    /** Operators are left-associative, so a right operand of equal precedence needs parentheses too. */
    private String rightOperand(Expression expression, Precedence operator) {
        Printed printed = expression.accept(printer);
        return printed.parenthesizedIf(printed.precedence().compareTo(operator) <= 0);
    }

    private static Precedence precedenceOf(Call call) {
        return switch (call.function().name()) {
            case "+", "-" -> call.arguments().size() == 1 ? Precedence.SIGN : Precedence.SUM;
            case "*", "/", "//", "%" -> Precedence.PRODUCT;
            case "||", "&", "|", "<<", ">>" -> Precedence.CONCATENATION;
            case "like", "ilike" -> Precedence.COMPARISON;
            default -> Precedence.ATOM;
        };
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
