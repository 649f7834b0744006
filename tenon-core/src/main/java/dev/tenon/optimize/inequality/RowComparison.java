package dev.tenon.optimize.inequality;

import dev.tenon.expression.Case;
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
 */
final class RowComparison {
    private static final Literal PRESENT = new Literal(Type.INTEGER, 1L);

    private RowComparison() {}

    /** The inequality, with the left side's key on the left. */
    static Optional<Comparison> asInequality(Expression condition, Predicate<Column> isLeft) {
        List<Comparison> fields = fields(condition, isLeft);
        if (fields.size() < 2) {
            return Optional.empty();
        }
        Operator operator = fields.get(fields.size() - 1).operator();
        return Optional.of(new Comparison(
                operator,
                sortKey(Lists.map(fields, Comparison::left), operator.isUpperBound()),
                sortKey(Lists.map(fields, Comparison::right), !operator.isUpperBound())));
    }

    static Expression sortKey(List<Expression> fields, boolean ofLesserSide) {
        List<Expression> keys = new ArrayList<>(fields.subList(0, 1));
        for (Expression field : fields.subList(1, fields.size())) {
            Literal absent = new Literal(Type.INTEGER, ofLesserSide ? 2L : 0L);
            keys.add(new Case(List.of(new Case.When(new IsNull(field), absent)), PRESENT));
            keys.add(field);
        }
        Expression value = Case.orNull(new Not(new IsNull(fields.get(0))), Literal.TRUE);
        String directions =
                String.valueOf(SortKeyEncoding.direction(false, false)).repeat(keys.size());
        return TypedExpressions.call(
                SortKeyEncoding.ENTRY, Lists.concat(List.of(value, new Literal(Type.VARCHAR, directions)), keys));
    }

    /** The inequality of each field, all in one direction; empty if the condition has another form. */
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
            if (first != null
                    && !rest.isEmpty()
                    && rest.get(0).operator().isUpperBound() == first.operator().isUpperBound()) {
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
