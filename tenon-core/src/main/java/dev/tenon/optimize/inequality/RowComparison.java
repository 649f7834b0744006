package dev.tenon.optimize.inequality;

import dev.tenon.expression.Case;
import dev.tenon.expression.Cast;
import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Comparison.Operator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.IsNull;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Not;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.function.scalar.SortKeyEncoding;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.plan.Lists;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Turns a comparison of rows, {@code (a, b) <= (x, y)} or {@code a < x OR (a = x AND b <= y)}, into one inequality between
 * {@linkplain SortKeyEncoding sort keys}. That is true exactly when the comparison is. A NULL in the first field makes a key
 * NULL. A later one sorts last on the lesser side and first on the greater, so it fails only where the fields before it tie.
 * A field that is compared the other way, as in {@code a < x OR (a = x AND b > y)}, is encoded in descending order.
 */
final class RowComparison {
    private static final Literal PRESENT = new Literal(Type.INTEGER, 0L);

    private RowComparison() {}

    /** The inequality, with the left side's key on the left. */
    static Optional<Comparison> asInequality(Expression condition, Predicate<Column> isLeft) {
        List<Comparison> fields = fields(condition, isLeft);
        if (fields.size() < 2) {
            return Optional.empty();
        }
        Operator first = fields.get(0).operator();
        Operator last = fields.get(fields.size() - 1).operator();
        return Optional.of(new Comparison(
                last.isUpperBound() == first.isUpperBound() ? last : last.mirrored(),
                sortKey(Lists.map(fields, RowComparison::nearestFirst)),
                sortKey(Lists.map(fields, field -> nearestFirst(field.mirrored())))));
    }

    /**
     * The same for an open end, {@code a < x OR x IS NULL}. Its NULL sorts beyond all values. A NULL of the other
     * operand sorts between the two, so that only an open end passes it.
     */
    static Optional<Comparison> withOpenEnd(Expression condition, Predicate<Column> isLeft) {
        List<Expression> arms = Expressions.disjuncts(condition);
        for (int index = 0; arms.size() == 2 && index < 2; index++) {
            Comparison bound = inequality(arms.get(index), isLeft).orElse(null);
            if (bound != null && arms.get(1 - index) instanceof IsNull open) {
                return openOnRight(bound, open)
                        .or(() -> openOnRight(bound.mirrored(), open).map(Comparison::mirrored));
            }
        }
        return Optional.empty();
    }

    private static Optional<Comparison> openOnRight(Comparison bound, IsNull open) {
        Expression end = bound.right();
        if (!open.equals(new IsNull(end))
                && !(end instanceof Cast cast && !cast.orNull() && open.equals(new IsNull(cast.input())))) {
            return Optional.empty();
        }
        int beyond = bound.operator().isUpperBound() ? 1 : -1;
        return Optional.of(new Comparison(
                bound.operator(),
                encoded(Literal.TRUE, List.of(nullRank(bound.left(), beyond), ascending(bound.left()))),
                encoded(Literal.TRUE, List.of(nullRank(end, 2L * beyond), ascending(end)))));
    }

    /** The key of one side's rows, given the order in which those that are nearest to the other side come first. */
    static Expression sortKey(List<OrderKey> fields) {
        OrderKey first = fields.get(0);
        boolean isLesserSide = first.descending();
        List<OrderKey> keys = new ArrayList<>(List.of(ascending(first.value())));
        for (OrderKey field : fields.subList(1, fields.size())) {
            keys.add(nullRank(field.value(), isLesserSide ? 1 : -1));
            keys.add(new OrderKey(field.value(), field.descending() != first.descending(), false));
        }
        return encoded(Case.orNull(new Not(new IsNull(first.value())), Literal.TRUE), keys);
    }

    /** The left operand, which descends if it is the lesser. */
    private static OrderKey nearestFirst(Comparison field) {
        return new OrderKey(field.left(), field.operator().isUpperBound(), false);
    }

    private static OrderKey ascending(Expression value) {
        return new OrderKey(value, false, false);
    }

    /** A key that is {@code rank} for NULL, and 0 for any other value. */
    private static OrderKey nullRank(Expression value, long rank) {
        return ascending(new Case(List.of(new Case.When(new IsNull(value), new Literal(Type.INTEGER, rank))), PRESENT));
    }

    /** A BLOB that compares as the keys do, or NULL if {@code presence} is. */
    private static Expression encoded(Expression presence, List<OrderKey> keys) {
        StringBuilder directions = new StringBuilder();
        keys.forEach(key -> directions.append(SortKeyEncoding.direction(key.descending(), key.nullsFirst())));
        return TypedExpressions.call(
                SortKeyEncoding.ENTRY,
                Lists.concat(
                        List.of(presence, new Literal(Type.VARCHAR, directions.toString())),
                        Lists.map(keys, OrderKey::value)));
    }

    /** The inequality of each field; empty if the condition has another form. */
    private static List<Comparison> fields(Expression condition, Predicate<Column> isLeft) {
        Optional<Comparison> last = inequality(condition, isLeft);
        List<Expression> arms = Expressions.disjuncts(condition);
        for (int index = 0; last.isEmpty() && arms.size() > 1 && index < arms.size(); index++) {
            Expression arm = arms.get(index);
            Comparison first = inequality(arm, isLeft)
                    .filter(test -> test.operator() == Operator.LESS || test.operator() == Operator.GREATER)
                    .orElse(null);
            List<Comparison> rest = first == null
                    ? List.of()
                    : fields(afterTie(Lists.filter(arms, other -> !other.equals(arm)), first), isLeft);
            if (first != null && !rest.isEmpty()) {
                return Lists.concat(List.of(first), rest);
            }
        }
        return last.stream().toList();
    }

    /** The OR of the arms without the equality of the field, which each must have; otherwise FALSE. */
    private static Expression afterTie(List<Expression> arms, Comparison field) {
        Comparison tie = new Comparison(Operator.EQUAL, field.left(), field.right());
        List<Expression> rests = new ArrayList<>();
        for (Expression arm : arms) {
            List<Expression> conjuncts = new ArrayList<>(Expressions.conjuncts(arm));
            if (!conjuncts.removeAll(List.of(tie, tie.mirrored()))) {
                return Literal.FALSE;
            }
            rests.add(Expressions.and(conjuncts));
        }
        return Expressions.or(rests);
    }

    private static Optional<Comparison> inequality(Expression condition, Predicate<Column> isLeft) {
        return Conditions.acrossJoin(condition, isLeft)
                .filter(test -> test.operator().isInequality());
    }
}
