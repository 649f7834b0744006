package dev.tenon.optimize.reduce;

import dev.tenon.expression.Call;
import dev.tenon.expression.Case;
import dev.tenon.expression.Coalesce;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.ExpressionPrinter;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.IsNull;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Not;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.function.AggregateFunction;
import dev.tenon.function.MomentStates;
import dev.tenon.function.arithmetic.PartialSumArithmetic;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.Lists;
import dev.tenon.type.Type;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * An aggregate in a form that can be computed along a join tree: a function of the product of some factors, over the rows
 * that pass some conditions. The partial aggregation of a subtree takes in the factors and conditions that read only its
 * relations. Its result is a factor of the next one, even if it took in none: it is then the number of rows.
 *
 * <pre>sum(a.x * b.y) FILTER (b.c)   =   sum(sum(a.x) * sum(b.y) FILTER (b.c) * count(*) of c)</pre>
 *
 * NULL acts as the zero of this algebra. A product with it is NULL, a sum skips it, and a sum of nothing is NULL.
 *
 * @param function COUNT; PARTIAL_SUM of exact factors; SUM of one double; MOMENTS of one state; or a function of one
 *     value that ignores duplicates
 * @param ofPairs for MOMENTS, whether the state is that of two variables
 */
record Measure(AggregateFunction function, List<Factor> factors, List<Factor> conditions, boolean ofPairs) {
    /** The relations of a factor that only the final aggregation may evaluate. No subtree has them all. */
    static final long FINAL = -1;

    static final Measure ROWS = new Measure(AggregateFunction.COUNT, List.of(), List.of(), false);

    private static final Literal ONE = new Literal(Type.BIGINT, 1L);

    /** A factor or condition, which the first aggregation that has all of {@code relations} evaluates. */
    record Factor(Expression value, long relations) {
        boolean isWithin(long set) {
            return (relations & ~set) == 0;
        }
    }

    /** An aggregate call that has no output column yet, so that equal ones can be shared. */
    record Step(AggregateFunction function, List<Expression> arguments, Expression filter) {
        Type type() {
            return function.resultType(Lists.map(arguments, Expression::type));
        }

        AggregateCall into(Column column) {
            return new AggregateCall(column, function, arguments, false, filter);
        }
    }

    boolean ignoresDuplicates() {
        return function.ignoresDuplicates();
    }

    boolean isExact() {
        return function == AggregateFunction.COUNT || function == AggregateFunction.PARTIAL_SUM;
    }

    /** What a plan calls its result. Without factors, that is a count of the rows that pass the conditions. */
    String name() {
        if (!factors.isEmpty()) {
            return function.sqlName() + "(" + print(factors, " * ") + ")";
        }
        return conditions.isEmpty() ? "count(*)" : "count_if(" + print(conditions, " AND ") + ")";
    }

    /** The factors and the conditions. */
    List<Factor> parts() {
        return Lists.concat(factors, conditions);
    }

    /** The measure with only some of its factors and conditions. */
    Measure only(Predicate<Factor> kept) {
        return new Measure(function, Lists.filter(factors, kept), Lists.filter(conditions, kept), ofPairs);
    }

    Measure within(long relations) {
        return only(part -> part.isWithin(relations));
    }

    /** The count of the rows that contribute a value. */
    Measure contributingRows() {
        List<Factor> present = Lists.map(
                Lists.filter(
                        factors, factor -> !(factor.value() instanceof Literal literal && literal.value() != null)),
                factor -> new Factor(new Not(new IsNull(factor.value())), factor.relations()));
        return new Measure(AggregateFunction.COUNT, List.of(), Lists.union(conditions, present), false);
    }

    /**
     * The call that aggregates this measure's factors times some partial results. It is empty if there is nothing to
     * compute.
     *
     * @param rewrite expresses a factor or condition in the columns of the aggregation's input
     * @param fewRows whether the rows are certain to be fewer than a BIGINT can count
     */
    Optional<Step> step(List<Expression> partials, UnaryOperator<Expression> rewrite, boolean fewRows) {
        List<Expression> values = Lists.concat(Lists.map(factors, factor -> rewrite.apply(factor.value())), partials);
        Expression filter = Expressions.and(Lists.map(conditions, condition -> rewrite.apply(condition.value())));
        if (ignoresDuplicates()) {
            return values.isEmpty() ? Optional.empty() : Optional.of(new Step(function, values, filter));
        } else if (values.isEmpty() && fewRows && (function == AggregateFunction.COUNT || conditions.isEmpty())) {
            return Optional.of(
                    filter instanceof Not not && not.input() instanceof IsNull test
                            ? new Step(AggregateFunction.COUNT, List.of(test.input()), Literal.TRUE)
                            : new Step(AggregateFunction.COUNT_ROWS, List.of(), filter));
        }
        Expression product = product(values);
        if (product.type().equals(Type.BLOB)) {
            return Optional.of(new Step(function, Collections.nCopies(ofPairs ? 2 : 1, product), filter));
        }
        return Optional.of(
                new Step(isExact() ? AggregateFunction.PARTIAL_SUM : AggregateFunction.SUM, List.of(product), filter));
    }

    /**
     * This measure's partial result on the padded side of an outer join. A padded row stands for one row of NULLs, which
     * {@code count(*)} counts, and for which {@code coalesce(x, 1)} has a value.
     *
     * @param count gives a partial count of the same groups, which is NULL only in a padded row
     */
    Expression afterPadding(Expression partial, Supplier<Expression> count) {
        if (parts().isEmpty()) {
            return new Coalesce(List.of(partial, ofPaddedRow(partial.type())));
        }
        boolean skipsNulls = contributingRows().conditions().stream()
                .anyMatch(test -> Conditions.rejectsNulls(test.value(), Expressions.columnsOf(test.value())));
        return skipsNulls
                ? partial
                : new Case(List.of(new Case.When(new IsNull(count.get()), ofPaddedRow(partial.type()))), partial);
    }

    /** The partial result, of this type, for one row in which all columns are NULL. */
    Expression ofPaddedRow(Type type) {
        if (parts().isEmpty()) {
            return type.equals(Type.HUGEINT)
                    ? new Literal(type, BigInteger.ONE)
                    : type.equals(Type.DOUBLE) ? new Literal(type, 1.0) : ONE;
        }
        Expression value = TypedExpressions.cast(product(Lists.map(factors, Factor::value)), type, false);
        return Expressions.rewrite(
                conditions.isEmpty() ? value : onlyIf(Expressions.and(Lists.map(conditions, Factor::value)), value),
                node -> node instanceof Column ? Literal.nullOf(node.type()) : node);
    }

    static Expression onlyIf(Expression condition, Expression value) {
        return new Case(List.of(new Case.When(condition, value)), Literal.nullOf(value.type()));
    }

    static Expression exactProduct(Expression left, Expression right) {
        return new Call(PartialSumArithmetic.product(left.type(), right.type()), List.of(left, right));
    }

    private static String print(List<Factor> parts, String separator) {
        return String.join(separator, Lists.map(parts, part -> ExpressionPrinter.print(part.value())));
    }

    /** A sum of doubles counts rows in doubles too, where no number of them overflows. */
    private Expression product(List<Expression> values) {
        if (ignoresDuplicates()) {
            return values.get(0);
        } else if (isExact()) {
            return values.stream().reduce(Measure::exactProduct).orElse(ONE);
        }
        Optional<Expression> number = values.stream()
                .filter(value -> !value.type().equals(Type.BLOB))
                .map(value -> TypedExpressions.cast(value, Type.DOUBLE, false))
                .reduce((left, right) -> TypedExpressions.call("*", List.of(left, right)));
        return values.stream()
                .filter(value -> value.type().equals(Type.BLOB))
                .findFirst()
                .map(state -> number.<Expression>map(times -> new Call(MomentStates.REPEATED, List.of(state, times)))
                        .orElse(state))
                .orElse(number.orElse(new Literal(Type.DOUBLE, 1.0)));
    }
}
