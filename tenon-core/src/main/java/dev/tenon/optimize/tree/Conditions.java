package dev.tenon.optimize.tree;

import dev.tenon.expression.And;
import dev.tenon.expression.Call;
import dev.tenon.expression.Cast;
import dev.tenon.expression.Coalesce;
import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.IsNull;
import dev.tenon.expression.Not;
import dev.tenon.expression.Or;
import dev.tenon.plan.Lists;
import dev.tenon.type.Type;
import dev.tenon.vector.Keys;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Properties of expressions that decide whether a rule may move them without changing a query's rows or errors. */
public final class Conditions {
    /**
     * Each projection that an expression is pushed through can double its size, so substitution stops at this many
     * nodes.
     */
    private static final int MAX_SUBSTITUTED_PARTS = 200;

    private static final Set<String> OVERFLOWING_OPERATORS = Set.of("+", "-", "*");

    /** The functions of floats whose results for 0.0 and -0.0 are equal. */
    private static final Set<String> IGNORING_SIGN_OF_ZERO = Set.of("+", "-", "*", "abs");

    private Conditions() {}

    /**
     * Whether the expression is deterministic and cannot fail, and so may be evaluated on any rows, any number of
     * times.
     */
    public static boolean isHarmless(Expression expression) {
        return Expressions.isDeterministic(expression) && !Expressions.canFail(expression);
    }

    /**
     * Whether the expression can fail other than by overflow, as a division or a cast from text can. Queries guard
     * those with earlier conditions on purpose. Plain arithmetic is allowed into hash keys and grouped subqueries, or
     * {@code a.n + 1 = b.n} would take quadratic time.
     */
    public static boolean needsGuard(Expression expression) {
        return Expressions.anyNode(expression, part -> {
            if (part instanceof Cast cast) {
                Type from = cast.input().type();
                return !(from.isNumeric() && cast.type().isNumeric())
                        && Expressions.canFail(cast.withChildren(List.of(new Column(-1, "any", from))));
            }
            return part instanceof Call call
                    && call.function().canFail()
                    && !OVERFLOWING_OPERATORS.contains(call.function().name());
        });
    }

    /**
     * The columns whose equal values the expression may tell apart, as {@code 1 / x} does 0.0 and -0.0, and {@code day + x} a
     * month and 30 days. No rule may group rows by such a column before the expression has read it.
     */
    public static Set<Column> columnsToldApart(Expression expression) {
        Set<Column> found = new HashSet<>();
        if (expression instanceof Cast || expression instanceof Call) {
            boolean ignoresSign = expression.type().isFloatingPoint()
                    && (!(expression instanceof Call call)
                            || IGNORING_SIGN_OF_ZERO.contains(call.function().name()));
            found.addAll(Lists.filter(
                    Expressions.columnsOf(expression),
                    column -> !Keys.equalValuesAreIdentical(column.type())
                            && !(ignoresSign && column.type().isFloatingPoint())));
        }
        expression.children().forEach(child -> found.addAll(columnsToldApart(child)));
        return found;
    }

    /** The AND of the conditions, without duplicates. */
    public static Expression allOf(Collection<Expression> conditions) {
        return Expressions.and(new LinkedHashSet<>(conditions));
    }

    public static boolean readsAny(Expression expression, Collection<Column> columns) {
        return Expressions.anyNode(expression, part -> part instanceof Column && columns.contains(part));
    }

    public static boolean readsOnly(Expression expression, Collection<Column> columns) {
        return !Expressions.anyNode(expression, part -> part instanceof Column && !columns.contains(part));
    }

    /**
     * Matches a deterministic comparison between the two sides of a join, and orients it so that its left operand reads
     * the left side. Each operand must read at least one column. A column that is not the left side's counts as the
     * right side's.
     */
    public static Optional<Comparison> acrossJoin(Expression condition, Predicate<Column> isLeft) {
        if (!(condition instanceof Comparison written) || !Expressions.isDeterministic(condition)) {
            return Optional.empty();
        }
        if (isWithin(written.left(), isLeft) && isWithin(written.right(), isLeft.negate())) {
            return Optional.of(written);
        }
        return isWithin(written.right(), isLeft) && isWithin(written.left(), isLeft.negate())
                ? Optional.of(written.mirrored())
                : Optional.empty();
    }
    /**
     * Rewrites a condition in terms of a projection's input, unless that would copy a volatile call or grow too large.
     */
    public static Optional<Expression> belowProjection(Expression condition, Map<Column, Expression> definitions) {
        Expression substituted = Expressions.substitute(condition, definitions);
        int parts = parts(substituted);
        boolean small = parts <= MAX_SUBSTITUTED_PARTS || parts <= parts(condition);
        return small && Expressions.isDeterministic(substituted) ? Optional.of(substituted) : Optional.empty();
    }

    /** Whether the condition cannot be true of a row in which all these columns are NULL. */
    public static boolean rejectsNulls(Expression condition, Collection<Column> nulls) {
        if (condition instanceof And) {
            return condition.children().stream().anyMatch(child -> rejectsNulls(child, nulls));
        } else if (condition instanceof Or) {
            return condition.children().stream().allMatch(child -> rejectsNulls(child, nulls));
        } else if (condition instanceof Not not && not.input() instanceof IsNull test) {
            return isNull(test.input(), nulls);
        }
        return isNull(condition, nulls);
    }

    private static boolean isNull(Expression expression, Collection<Column> nulls) {
        if (Expressions.propagatesNull(expression)) {
            return expression.children().stream().anyMatch(child -> isNull(child, nulls));
        } else if (expression instanceof Coalesce || expression instanceof And || expression instanceof Or) {
            return expression.children().stream().allMatch(child -> isNull(child, nulls));
        }
        return expression instanceof Column && nulls.contains(expression);
    }

    private static int parts(Expression expression) {
        int parts = 1;
        for (Expression child : expression.children()) {
            parts += parts(child);
        }
        return parts;
    }

    private static boolean isWithin(Expression operand, Predicate<Column> side) {
        if (operand instanceof Column column) {
            return side.test(column);
        }
        Set<Column> read = Expressions.columnsOf(operand);
        return !read.isEmpty() && read.stream().allMatch(side);
    }
}
