package dev.tenon.bind.expression;

import dev.tenon.bind.scope.BindErrors;
import dev.tenon.expression.Call;
import dev.tenon.expression.Cast;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.function.scalar.StringFunctions;
import dev.tenon.sql.tree.SqlExpression;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * Rejects MySQL and Hive idioms that would mean something else here, and that can be recognized only from types or
 * values. The purely syntactic ones are in {@code ForeignSyntaxCheck}.
 */
final class ForeignSemanticsCheck {
    /**
     * An escaped wildcard or a doubly escaped backslash. {@code dir\%} is not matched, as it is more likely a path
     * prefix.
     */
    private static final Pattern LIKE_ESCAPE =
            Pattern.compile("\\\\_|\\\\%.|(?<![\\p{L}:])\\\\%|\\\\{4}", Pattern.DOTALL);

    /** A Windows path: a drive letter, or a single backslash before a name. */
    private static final Pattern PATH =
            Pattern.compile("^[a-zA-Z]:\\\\(?!\\\\)|(?<!\\\\)\\\\[\\p{L}\\d]|^\\\\\\\\\\p{L}");

    /** For each bound chain of {@code ||}, the types of its operands before the cast to VARCHAR. */
    private final IdentityHashMap<SqlExpression, List<Type>> chains = new IdentityHashMap<>(0);

    /** Checks an expression and its bound {@code value}, and returns that value. */
    Expression check(SqlExpression syntax, Expression value) {
        if (!chains.isEmpty()) {
            checkConcatenations(sidesOf(syntax));
        }
        if (syntax instanceof SqlExpression.OperatorCall operation
                && operation.operands().size() == 2) {
            switch (operation.function()) {
                case "||" -> recordChain(operation, value);
                case "like", "ilike" -> checkLike(operation, value.children().get(1));
                case "+", "-" -> checkUnit(operation.operands().get(1), value);
                default -> {}
            }
        } else if (syntax instanceof SqlExpression.FunctionCall call
                && call.arguments().size() == 2
                && (call.name().matches("date_add") || call.name().matches("date_sub"))) {
            checkQuotedAmount(call.arguments().get(1), value);
        }
        return value;
    }

    private void recordChain(SqlExpression.OperatorCall chain, Expression value) {
        if (value instanceof Call call && call.arguments().size() == 2) {
            List<Type> types = new ArrayList<>();
            for (int side = 0; side < 2; side++) {
                SqlExpression operandSyntax = chain.operands().get(side);
                Expression operand = call.arguments().get(side);
                Type type = operand instanceof Cast cast && !(operandSyntax instanceof SqlExpression.Cast)
                        ? cast.input().type()
                        : operand.type();
                types.addAll(Objects.requireNonNullElse(chains.remove(operandSyntax), List.of(type)));
            }
            chains.put(chain, types);
        }
    }

    /** The first operand of a predicate and, if it ends with one, the last. Empty for other expressions. */
    private static List<SqlExpression> sidesOf(SqlExpression syntax) {
        if (syntax instanceof SqlExpression.Comparison compare) {
            return List.of(compare.left(), compare.right());
        } else if (syntax instanceof SqlExpression.Between between) {
            return List.of(between.operand(), between.high());
        } else if (syntax instanceof SqlExpression.InList in) {
            return List.of(in.operand());
        } else if (syntax instanceof SqlExpression.QuantifiedComparison any) {
            return List.of(any.operand());
        } else if (syntax instanceof SqlExpression.NullTest test) {
            return List.of(test.operand());
        } else if (syntax instanceof SqlExpression.OperatorCall like
                && like.function().endsWith("like")) {
            return like.operands().subList(0, 2);
        }
        return syntax instanceof SqlExpression.FunctionCall call
                        && call.name().matches("regexp_matches")
                        && call.arguments().size() == 2
                ? call.arguments()
                : List.of();
    }

    /**
     * Rejects {@code ||} used as OR. In {@code flag || name = 'x'} and {@code n = 1 || flag}, MySQL compares only the
     * nearest operand of the chain, and treats the others as conditions. Its booleans are integers, so an integer
     * operand counts as one if the comparison is numeric too.
     */
    private void checkConcatenations(List<SqlExpression> sides) {
        for (int side = 0; side < sides.size(); side++) {
            List<Type> types = chains.get(sides.get(side));
            if (types == null) {
                continue;
            }
            List<Type> others = side == 0 ? types.subList(0, types.size() - 1) : types.subList(1, types.size());
            if (others.stream().allMatch(type -> type.equals(Type.BOOLEAN) || type.isInteger())
                    && (others.contains(Type.BOOLEAN) || testsNumbers(sides, side))) {
                throw BindErrors.invalid(
                        StringFunctions.CONCATENATION_IS_NOT_OR, sides.get(side).position());
            }
        }
    }

    /**
     * Whether the comparison is numeric, as in {@code n = 2 || flag}; or {@code flag || n = 2}, where a concatenation
     * could never equal one digit.
     */
    private static boolean testsNumbers(List<SqlExpression> sides, int chain) {
        if (sides.size() < 2) {
            return false;
        }
        SqlExpression nearest = sides.get(chain);
        while (chain == 1
                && nearest instanceof SqlExpression.OperatorCall joined
                && joined.function().equals("||")) {
            nearest = joined.operands().get(0);
        }
        return nearest instanceof SqlExpression.NumberLiteral
                || (sides.get(1 - chain) instanceof SqlExpression.NumberLiteral number
                        && number.text().length() == 1);
    }

    /** A quoted number added to a timestamp would be cast to an interval of seconds, whereas Hive counts days. */
    private static void checkQuotedAmount(SqlExpression amount, Expression sum) {
        if (amount instanceof SqlExpression.StringLiteral text
                && text.value().matches("-?\\d+")
                && sum.children().stream().anyMatch(operand -> operand.type().equals(Type.INTERVAL))
                && !sum.type().equals(Type.INTERVAL)) {
            throw BindErrors.invalid(
                    "The amount has no unit; write INTERVAL " + text.value() + " DAY, or another unit",
                    text.position());
        }
    }

    private static void checkLike(SqlExpression like, Expression pattern) {
        if (Expressions.anyNode(
                pattern,
                part -> part instanceof Literal literal
                        && literal.value() instanceof String text
                        && LIKE_ESCAPE.matcher(text).find()
                        && !PATH.matcher(text).find())) {
            throw BindErrors.invalid(
                    "LIKE has no escape character here, unlike in MySQL and Hive; write ESCAPE '\\' after the pattern for a backslash that escapes, or ESCAPE '' for one that is text",
                    like.position());
        }
    }

    /**
     * In {@code SELECT day + 1 month}, Hive adds a month. Here it would add one day, with {@code month} as the alias.
     */
    private static void checkUnit(SqlExpression amount, Expression sum) {
        if (amount instanceof SqlExpression.NumberLiteral number
                && number.unit() != null
                && sum.type().equals(Type.DATE)
                && !number.unit().toLowerCase(Locale.ROOT).startsWith("day")) {
            throw BindErrors.invalid(
                    "A number that is added to a date counts days; write INTERVAL %s %s, or AS before an alias"
                            .formatted(number.text(), number.unit()),
                    number.position());
        }
    }
}
