package dev.tenon.optimize.rewrite;

import dev.tenon.expression.And;
import dev.tenon.expression.Call;
import dev.tenon.expression.Case;
import dev.tenon.expression.Cast;
import dev.tenon.expression.Coalesce;
import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Comparison.Operator;
import dev.tenon.expression.ConstantFolder;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.IsNull;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Or;
import dev.tenon.function.cast.Casts;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Finds a null-safe equality that is written out, so that it can be a hash key.
 *
 * <pre>
 * a = b OR (a IS NULL AND b IS NULL)                    =&gt;   a IS NOT DISTINCT FROM b
 * CASE WHEN a IS NULL THEN b IS NULL ELSE a = b END     =&gt;   a IS NOT DISTINCT FROM b
 * (a = b) IS TRUE                                       =&gt;   a = b
 * </pre>
 *
 * The rule matches no spelling. A condition that only asks whether two operands are equal or NULL has a truth table of
 * five rows, and is replaced by the comparison with the same TRUE rows. That may turn NULL into FALSE, so it is done only
 * in the ANDs and ORs at the top of a filter or join condition, where both drop the row. Volatile operands are skipped.
 * So are those that can fail, since a test for NULL may be their guard.
 */
public final class RecognizeNullSafeEquality {
    /** The functions that are NULL exactly if their one argument is. */
    private static final Set<String> NULL_PRESERVING = Set.of("lower", "upper", "trim", "ltrim", "rtrim");

    /** The rows of the truth table, each with sample values of the operands. */
    private enum Values {
        EQUAL(Literal.TRUE, Literal.TRUE),
        DIFFERENT(Literal.TRUE, Literal.FALSE),
        LEFT_NULL(Literal.nullOf(Type.BOOLEAN), Literal.TRUE),
        RIGHT_NULL(Literal.TRUE, Literal.nullOf(Type.BOOLEAN)),
        BOTH_NULL(Literal.nullOf(Type.BOOLEAN), Literal.nullOf(Type.BOOLEAN));

        @SuppressWarnings("ImmutableEnumChecker") // A literal is immutable.
        private final List<Literal> operands;

        Values(Literal left, Literal right) {
            this.operands = List.of(left, right);
        }
    }

    private RecognizeNullSafeEquality() {}

    public static LogicalPlan apply(LogicalPlan plan) {
        return Plans.rewrite(plan, node -> {
            if (node instanceof LogicalFilter filter && mayHideEquality(filter.condition())) {
                return new LogicalFilter(filter.input(), rewrite(filter.condition()));
            } else if (node instanceof LogicalJoin join && mayHideEquality(join.condition())) {
                return new LogicalJoin(
                        join.kind(),
                        join.left(),
                        join.right(),
                        rewrite(join.condition()),
                        join.mark(),
                        join.fixedOrder());
            }
            return node;
        });
    }

    private static boolean mayHideEquality(Expression condition) {
        return Expressions.anyNode(
                condition,
                part -> part instanceof IsNull
                        || part instanceof Case
                        || part instanceof Coalesce
                        || (part instanceof Comparison test && test.operator().isNullSafe()));
    }

    private static Expression rewrite(Expression condition) {
        if (!isConnective(condition)) {
            return equalitiesIn(condition).stream()
                    .filter(equality -> !equality.equals(condition) && isOnlyAbout(condition, equality))
                    .flatMap(equality -> plainForm(condition, equality).stream())
                    .findFirst()
                    .orElse(condition);
        }
        List<Expression> operands = Lists.map(condition.children(), RecognizeNullSafeEquality::rewrite);
        for (Comparison equality : mayHideEquality(condition) ? equalitiesIn(condition) : Set.<Comparison>of()) {
            operands = merged(condition, operands, equality);
        }
        return connected(condition, operands);
    }

    /**
     * Replaces those operands of an AND or OR that together are one comparison by it. It takes the place of the first, so that
     * it still guards all that they did.
     */
    private static List<Expression> merged(Expression connective, List<Expression> operands, Comparison equality) {
        Set<Column> read = Expressions.columnsOf(equality);
        List<Expression> related = Lists.filter(
                operands, operand -> Conditions.readsOnly(operand, read) && isOnlyAbout(operand, equality));
        Optional<Expression> plain =
                related.size() > 1 && related.stream().anyMatch(RecognizeNullSafeEquality::mayHideEquality)
                        ? plainForm(connected(connective, related), equality)
                        : Optional.empty();
        if (plain.isEmpty()) {
            return operands;
        }
        List<Expression> result = new ArrayList<>(operands);
        result.removeAll(related);
        result.add(operands.indexOf(related.get(0)), plain.get());
        return result;
    }

    /** The comparison that is TRUE for the same values of the equality's operands, if there is one. */
    private static Optional<Expression> plainForm(Expression condition, Comparison equality) {
        Set<Values> passing = EnumSet.noneOf(Values.class);
        for (Values values : Values.values()) {
            Expression result = ConstantFolder.fold(withValues(condition, equality, values), Casts.UTC_ENVIRONMENT);
            if (!(result instanceof Literal)) {
                return Optional.empty();
            } else if (result.equals(Literal.TRUE)) {
                passing.add(values);
            }
        }
        Operator operator = passing.remove(Values.BOTH_NULL) ? Operator.NOT_DISTINCT : Operator.EQUAL;
        return passing.equals(Set.of(Values.EQUAL))
                ? Optional.of(new Comparison(operator, equality.left(), equality.right()))
                : Optional.empty();
    }

    private static boolean isOnlyAbout(Expression condition, Comparison equality) {
        return !Expressions.anyNode(
                withValues(condition, equality, Values.EQUAL),
                // A call might read the clock or the time zone.
                part -> part instanceof Column
                        || part instanceof Call
                        || part.type().hasTimeZone());
    }

    /** Puts the sample values in place of the operands, wherever those are compared for equality or tested for NULL. */
    private static Expression withValues(Expression part, Comparison equality, Values values) {
        if (part instanceof Comparison test
                && !test.operator().isInequality()
                && (test.children().equals(equality.children())
                        || test.mirrored().children().equals(equality.children()))) {
            return test.withChildren(List.copyOf(values.operands));
        } else if (part instanceof IsNull test) {
            Expression tested = sourceOfNull(test.input());
            int operand = Lists.map(equality.children(), RecognizeNullSafeEquality::sourceOfNull)
                    .indexOf(tested);
            if (operand >= 0) {
                return new IsNull(values.operands.get(operand));
            } else if (tested instanceof Coalesce) {
                return withValues(Expressions.and(Lists.map(tested.children(), IsNull::new)), equality, values);
            }
        }
        return part.withChildren(Lists.map(part.children(), child -> withValues(child, equality, values)));
    }

    /** The innermost expression that is NULL exactly if the value is. */
    private static Expression sourceOfNull(Expression value) {
        boolean preservesNull = (value instanceof Cast cast && !cast.orNull())
                || (value instanceof Call call
                        && call.arguments().size() == 1
                        && NULL_PRESERVING.contains(call.function().name()));
        return preservesNull ? sourceOfNull(value.children().get(0)) : value;
    }

    /** The tests for equality or its negation between two expressions that read columns, innermost first. */
    private static Set<Comparison> equalitiesIn(Expression condition) {
        Set<Comparison> found = new LinkedHashSet<>();
        condition.children().forEach(child -> found.addAll(equalitiesIn(child)));
        if (condition instanceof Comparison test
                && !test.operator().isInequality()
                && test.children().stream().allMatch(side -> Expressions.anyNode(side, Column.class::isInstance))
                && Expressions.isDeterministic(test)
                && !Expressions.canFail(test)) {
            found.add(test);
        }
        return found;
    }

    private static boolean isConnective(Expression condition) {
        return condition instanceof And || condition instanceof Or;
    }

    private static Expression connected(Expression connective, List<Expression> operands) {
        return connective instanceof And ? Expressions.and(operands) : Expressions.or(operands);
    }
}
