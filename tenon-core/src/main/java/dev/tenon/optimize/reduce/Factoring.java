package dev.tenon.optimize.reduce;

import dev.tenon.expression.Call;
import dev.tenon.expression.Case;
import dev.tenon.expression.Cast;
import dev.tenon.expression.Coalesce;
import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.function.AggregateFunction;
import dev.tenon.function.MomentStates;
import dev.tenon.function.arithmetic.PartialSumArithmetic;
import dev.tenon.function.cast.Casts;
import dev.tenon.optimize.reduce.Measure.Factor;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.Lists;
import dev.tenon.type.ExactRange;
import dev.tenon.type.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/**
 * Expresses aggregate calls as {@link Measure}s, whose factors each read as few relations as can be.
 *
 * <pre>
 * avg(a.x)                                  =&gt;  sum(a.x) / count(a.x)
 * sum(CASE WHEN b.c THEN a.x ELSE a.y END)  =&gt;  sum(a.x) FILTER (b.c) + sum(a.y) FILTER (b.c IS NOT TRUE)
 * sum(a.x - b.y)                            =&gt;  sum(a.x) FILTER (b.y IS NOT NULL) + sum(-1 * b.y) FILTER (a.x IS NOT NULL)
 * </pre>
 *
 * A partial aggregation also sees rows that a join will drop, so an argument that can fail stays whole in the final one.
 * Exact arithmetic is an exception, as it is redone in 128 bits without errors. Floating-point arithmetic is never split:
 * it is not distributive over infinities, and a difference of two sums would lose digits.
 */
final class Factoring {
    /** Each term is a column in every partial aggregation, and multiplying out can make very many. */
    private static final int MAX_TERMS = 16;

    /** The terms of a sum may cancel, and must not overflow apart. With this many digits, that takes 10^12 rows. */
    static final int MAX_TERM_DIGITS = 26;

    private static final Literal MINUS_ONE = new Literal(Type.TINYINT, -1L);

    private final ToLongFunction<Column> relationOf;
    private final boolean splitsJoint;

    /** A call whose result is the sum of {@code terms}; for an average, that over the sum of {@code counts}. */
    record Factored(AggregateCall call, List<Measure> terms, List<Measure> counts) {
        List<Measure> measures() {
            return Lists.concat(terms, counts);
        }

        /** The call's result, given that of each measure. */
        Expression result(Function<Measure, Expression> totals) {
            Expression total = sum(Lists.map(terms, totals));
            Type type = call.column().type();
            if (call.function() == AggregateFunction.AVG) {
                return new Call(
                        PartialSumArithmetic.average(total.type()), List.of(total, sum(Lists.map(counts, totals))));
            } else if (!terms.get(0).isExact() || call.function() == AggregateFunction.PARTIAL_SUM) {
                return total;
            }
            Expression checked = new Call(PartialSumArithmetic.checkRange(type), List.of(total));
            return call.isCount() ? Nodes.zeroIfNull(checked) : checked;
        }

        private static Expression sum(List<Expression> totals) {
            return totals.stream()
                    .reduce((left, right) -> left.type().isFloatingPoint()
                            ? new Coalesce(List.of(TypedExpressions.call("+", List.of(left, right)), left, right))
                            : new Call(PartialSumArithmetic.add(left.type()), List.of(left, right)))
                    .orElseThrow();
        }
    }

    /** A value, and the conditions on which an argument has it. */
    private record Branch(Expression value, List<Expression> conditions) {}

    /** {@code splitsJoint} says whether to split an argument that an aggregation of several relations could evaluate. */
    Factoring(ToLongFunction<Column> relationOf, boolean splitsJoint) {
        this.splitsJoint = splitsJoint;
        this.relationOf = relationOf;
    }

    /** A holistic function needs every value as often as it occurs, and a volatile call is drawn for each row. */
    static boolean applies(AggregateCall call) {
        return !call.function().isHolistic()
                && call.function() != AggregateFunction.MERGED_AVG
                && call.expressions().stream().allMatch(Expressions::isDeterministic);
    }

    Factored of(AggregateCall call) {
        AggregateFunction function = call.function();
        if (function.ignoresDuplicates()) {
            return new Factored(call, List.of(extreme(call)), List.of());
        } else if (function.isStatistical() || function == AggregateFunction.MOMENTS) {
            return new Factored(call, List.of(moments(call)), List.of());
        } else if (function == AggregateFunction.COUNT_ROWS) {
            return new Factored(call, List.of(whole(AggregateFunction.COUNT, List.of(), call.filter())), List.of());
        }
        List<Measure> terms = new ArrayList<>();
        List<Measure> counts = new ArrayList<>();
        Expression argument = call.arguments().get(0);
        AggregateFunction sum =
                argument.type().isFloatingPoint() ? AggregateFunction.SUM : AggregateFunction.PARTIAL_SUM;
        for (Branch branch : branches(argument, call.filter())) {
            Expression filter = Expressions.and(branch.conditions());
            List<Measure> products = polynomial(branch.value())
                    .map(expanded -> Lists.map(expanded, factors -> term(factors, expanded, filter)))
                    .orElseGet(() -> List.of(whole(sum, List.of(branch.value()), filter)));
            terms.addAll(products);
            counts.add(products.get(0).contributingRows());
        }
        return call.isCount()
                ? new Factored(call, counts, List.of())
                : new Factored(call, terms, function == AggregateFunction.AVG ? counts : List.of());
    }

    /** A partial minimum cannot record a condition without a value, so one on other relations waits for the final step. */
    private Measure extreme(AggregateCall call) {
        List<Branch> branches = branches(call.arguments().get(0), call.filter());
        Branch only = branches.size() == 1
                ? branches.get(0)
                : new Branch(call.arguments().get(0), List.of(call.filter()));
        Measure measure = whole(call.function(), List.of(only.value()), Expressions.and(only.conditions()));
        long relations = measure.factors().get(0).relations();
        return new Measure(
                call.function(),
                measure.factors(),
                Lists.map(
                        measure.conditions(),
                        test -> new Factor(test.value(), test.isWithin(relations) ? relations : Measure.FINAL)),
                false);
    }

    private Measure moments(AggregateCall call) {
        Expression first = call.arguments().get(0);
        Expression state = first.type().equals(Type.BLOB) ? first : new Call(MomentStates.OF_ROW, call.arguments());
        Measure measure = whole(AggregateFunction.MOMENTS, List.of(state), call.filter());
        boolean ofPairs = call.function().arity() == 2 || call.arguments().size() == 2;
        return new Measure(AggregateFunction.MOMENTS, measure.factors(), measure.conditions(), ofPairs);
    }

    /** The measure with these factors as they are. A filter stays with a factor that it may be guarding. */
    private Measure whole(AggregateFunction function, List<Expression> values, Expression filter) {
        boolean guards = !Conditions.isHarmless(filter) || !values.stream().allMatch(Conditions::isHarmless);
        return new Measure(
                function,
                Lists.map(values, this::factor),
                Lists.map(
                        Expressions.conjuncts(filter), test -> guards ? new Factor(test, Measure.FINAL) : factor(test)),
                false);
    }

    /** One term of a polynomial. The polynomial is NULL if a factor of any of its terms is. */
    private Measure term(List<Expression> factors, List<List<Expression>> all, Expression filter) {
        Measure measure = whole(AggregateFunction.PARTIAL_SUM, factors, filter);
        List<Expression> others = all.stream()
                .flatMap(List::stream)
                .filter(other -> !factors.contains(other))
                .toList();
        List<Factor> present = whole(AggregateFunction.COUNT, others, Literal.TRUE)
                .contributingRows()
                .conditions();
        return new Measure(measure.function(), measure.factors(), Lists.union(measure.conditions(), present), false);
    }

    /** Splits a CASE that no single relation can evaluate early. A branch that gives NULL adds nothing. */
    private List<Branch> branches(Expression argument, Expression filter) {
        List<Branch> found = new ArrayList<>();
        addBranches(argument, List.of(filter), found);
        // The conditions of a CASE are not evaluated on the rows that a filter rejects, nor is one value on another's.
        return found.isEmpty() || found.size() > MAX_TERMS || !Conditions.isHarmless(filter)
                ? List.of(new Branch(argument, List.of(filter)))
                : found;
    }

    private void addBranches(Expression value, List<Expression> conditions, List<Branch> found) {
        if (value instanceof Case choice
                && !staysWhole(choice)
                && choice.branches().stream().allMatch(when -> Conditions.isHarmless(when.condition()))) {
            List<Expression> reached = conditions;
            for (Case.When when : choice.branches()) {
                addBranches(when.result(), Lists.concat(reached, List.of(when.condition())), found);
                reached = Lists.concat(
                        reached, List.of(new Comparison(Comparison.Operator.DISTINCT, when.condition(), Literal.TRUE)));
            }
            addBranches(choice.otherwise(), reached, found);
        } else if (!(value instanceof Literal literal && literal.value() == null)) {
            found.add(new Branch(value, conditions));
        }
    }

    /** An exact expression as a sum of products of factors that cannot fail, whose scales add up to its own. */
    private Optional<List<List<Expression>>> polynomial(Expression value) {
        if (!ExactRange.isExact(value.type())) {
            return Optional.empty();
        }
        Optional<List<List<Expression>>> itself =
                Conditions.isHarmless(value) ? Optional.of(List.of(List.of(value))) : Optional.empty();
        return staysWhole(value)
                ? itself
                : expanded(value).filter(Factoring::isSafe).or(() -> itself);
    }

    private Optional<List<List<Expression>>> expanded(Expression value) {
        if (value instanceof Cast cast
                && ExactRange.isExact(cast.input().type())
                && !Casts.canFail(cast.input().type(), cast.type())
                && cast.type().scale() >= cast.input().type().scale()) {
            int places = cast.type().scale() - cast.input().type().scale();
            return polynomial(cast.input()).map(terms -> places == 0 ? terms : times(terms, constant(one(places))));
        }
        if (!(value instanceof Call call) || call.arguments().size() != 2) {
            return Optional.empty();
        }
        Expression left = call.arguments().get(0);
        Expression right = call.arguments().get(1);
        BinaryOperator<List<List<Expression>>> operator = switch (call.function()
                .name()) {
            case "+" -> Lists::concat;
            case "-" -> (one, other) -> Lists.concat(one, times(other, constant(MINUS_ONE)));
            // A product that drops decimal places rounds each row.
            case "*" ->
                left.type().scale() + right.type().scale() == value.type().scale() ? Factoring::times : null;
            default -> null;
        };
        return operator == null
                ? Optional.empty()
                : polynomial(left).flatMap(one -> polynomial(right).map(other -> operator.apply(one, other)));
    }

    private static boolean isSafe(List<List<Expression>> terms) {
        return terms.size() == 1
                || (terms.size() <= MAX_TERMS
                        && terms.stream()
                                .allMatch(term -> term.stream()
                                                .mapToInt(Factoring::digits)
                                                .sum()
                                        <= MAX_TERM_DIGITS));
    }

    private static int digits(Expression factor) {
        if (factor instanceof Literal literal && literal.value() != null) {
            return new BigDecimal(literal.value().toString()).precision();
        }
        int digits = ExactRange.digits(factor.type());
        return factor instanceof Cast cast && ExactRange.isExact(cast.input().type())
                ? Math.min(
                        digits,
                        digits(cast.input())
                                + Math.max(
                                        0,
                                        cast.type().scale()
                                                - cast.input().type().scale()))
                : digits;
    }

    private static List<List<Expression>> times(List<List<Expression>> left, List<List<Expression>> right) {
        return left.stream()
                .flatMap(one -> right.stream().map(other -> Lists.<Expression>concat(one, other)))
                .toList();
    }

    private static List<List<Expression>> constant(Literal value) {
        return List.of(List.of(value));
    }

    private static Literal one(int places) {
        return new Literal(Type.decimal(places + 1, places), BigDecimal.ONE.setScale(places));
    }

    private boolean staysWhole(Expression value) {
        return Conditions.isHarmless(value) && (!splitsJoint || Long.bitCount(relationsOf(value)) <= 1);
    }

    private Factor factor(Expression value) {
        long relations = relationsOf(value);
        return new Factor(value, relations != 0 && Conditions.isHarmless(value) ? relations : Measure.FINAL);
    }

    private long relationsOf(Expression value) {
        return Expressions.columnsOf(value).stream().mapToLong(relationOf).reduce(0, (one, other) -> one | other);
    }
}
