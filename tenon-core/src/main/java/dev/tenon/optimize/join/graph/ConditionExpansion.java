package dev.tenon.optimize.join.graph;

import dev.tenon.expression.Call;
import dev.tenon.expression.Case;
import dev.tenon.expression.Coalesce;
import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Comparison.Operator;
import dev.tenon.expression.ConstantFolder;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.IsNull;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Not;
import dev.tenon.function.cast.Casts;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.EquiCondition;
import dev.tenon.plan.JoinArm;
import dev.tenon.plan.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Spells out the AND or OR that a deterministic join condition hides. The result is TRUE wherever the condition is.
 *
 * <pre>
 * x.k = coalesce(y.k, x.k)            =>  (y.k IS NOT NULL AND x.k = y.k) OR (y.k IS NULL AND x.k = x.k)
 * CASE WHEN c THEN p ELSE q END       =>  (c AND p) OR (c IS NOT TRUE AND q)
 * (x.k = y.k) IS NOT FALSE            =>  x.k = y.k OR x.k IS NULL OR y.k IS NULL
 * greatest(x.a, y.a) &lt; v              =>  (x.a IS NULL OR x.a &lt; v) AND (y.a IS NULL OR y.a &lt; v)
 * x.k &lt;> y.k                          =>  x.k &lt; y.k OR x.k > y.k
 * </pre>
 *
 * @param splitsNotEqual whether to apply the last. It pays only in a join that stops at a row's first match, since nearly all
 *     pairs satisfy it.
 */
record ConditionExpansion(Predicate<Column> isProbe, boolean splitsNotEqual) {
    /** One step of the expansion of a condition that reads both sides. */
    Optional<Expression> of(Expression condition) {
        Optional<Expression> direct = Optional.empty();
        if (condition instanceof Comparison comparison) {
            direct = ofTruthTest(comparison)
                    .or(() -> ofNotEqual(comparison))
                    .or(() -> ofExtreme(comparison))
                    .or(() -> ofExtreme(comparison.mirrored()));
        } else if (condition instanceof Not not && not.input() instanceof Comparison comparison) {
            direct = Optional.of(comparison.negated());
        } else if (condition instanceof IsNull test && isStrictComparison(test.input())) {
            direct = Optional.of(Expressions.or(Lists.map(test.input().children(), IsNull::new)));
        }
        return direct.or(() -> firstChoice(condition)
                .filter(choice -> branches(choice).size() <= JoinAlternatives.MAX_COMBINATIONS)
                .map(choice -> ofChoice(condition, choice)));
    }

    /** A comparison of a condition with TRUE or FALSE. */
    private static Optional<Expression> ofTruthTest(Comparison test) {
        if (!(test.right() instanceof Literal literal && literal.value() instanceof Boolean truth)
                || test.operator().isInequality()) {
            return Optional.empty();
        }
        boolean asserts = test.operator() == Operator.EQUAL || test.operator() == Operator.NOT_DISTINCT;
        Expression known = truth == asserts ? test.left() : new Not(test.left());
        return Optional.of(test.operator() == Operator.DISTINCT ? or(known, new IsNull(test.left())) : known);
    }

    private Optional<Expression> ofNotEqual(Comparison comparison) {
        if (!splitsNotEqual || Conditions.acrossJoin(comparison, isProbe).isEmpty()) {
            return Optional.empty();
        }
        Expression left = comparison.left();
        Expression right = comparison.right();
        Expression differs =
                or(new Comparison(Operator.LESS, left, right), new Comparison(Operator.GREATER, left, right));
        return switch (comparison.operator()) {
            case NOT_EQUAL -> Optional.of(differs);
            case DISTINCT -> Optional.of(or(differs, or(onlyNull(left, right), onlyNull(right, left))));
            default -> Optional.empty();
        };
    }

    /** An inequality whose left operand is a {@code greatest} or {@code least}, which skip NULLs. */
    private Optional<Expression> ofExtreme(Comparison bound) {
        if (!(bound.left() instanceof Call call)
                || !bound.operator().isInequality()
                || !Set.of("greatest", "least").contains(call.function().name())
                || !readsBothSides(call)
                || !call.arguments().stream()
                        .allMatch(argument -> argument.type().equals(call.type()))) {
            return Optional.empty();
        }
        List<Expression> bounds =
                Lists.map(call.arguments(), argument -> new Comparison(bound.operator(), argument, bound.right()));
        boolean boundsAll =
                call.function().name().equals("greatest") == bound.operator().isUpperBound();
        return Optional.of(
                boundsAll
                        ? Expressions.and(Lists.map(
                                bounds, each -> or(new IsNull(each.children().get(0)), each)))
                        : Expressions.or(bounds));
    }

    /** The outermost CASE or COALESCE that reads both sides. */
    private Optional<Expression> firstChoice(Expression expression) {
        if (!readsBothSides(expression)) {
            return Optional.empty();
        } else if (expression instanceof Case || expression instanceof Coalesce) {
            return Optional.of(expression);
        }
        return expression.children().stream()
                .flatMap(child -> firstChoice(child).stream())
                .findFirst();
    }

    /** One arm for each value that the choice can take. */
    private Expression ofChoice(Expression condition, Expression choice) {
        List<Expression> arms = new ArrayList<>();
        List<Expression> reached = new ArrayList<>();
        for (Case.When branch : branches(choice)) {
            Expression taken = Expressions.rewrite(
                    condition, part -> part.equals(choice) ? branch.result() : foldedIfConstant(part));
            arms.add(Expressions.and(Lists.concat(reached, List.of(branch.condition(), taken))));
            // That two keys differ rules out next to no pair.
            if (EquiCondition.of(branch.condition(), isProbe).isEmpty()) {
                reached.add(JoinArm.notTrue(branch.condition()));
            }
        }
        return Expressions.or(arms);
    }

    private static List<Case.When> branches(Expression choice) {
        List<Expression> parts = choice.children();
        Case.When otherwise = new Case.When(Literal.TRUE, parts.get(parts.size() - 1));
        return Lists.concat(
                choice instanceof Case searched
                        ? searched.branches()
                        : Lists.map(
                                parts.subList(0, parts.size() - 1),
                                value -> new Case.When(new Not(new IsNull(value)), value)),
                List.of(otherwise));
    }

    /** Only comparisons are folded, since they do not depend on the time zone. */
    private static Expression foldedIfConstant(Expression part) {
        boolean isConstant = (part instanceof Comparison || part instanceof Not || part instanceof IsNull)
                && part.children().stream().allMatch(Literal.class::isInstance);
        return isConstant ? ConstantFolder.fold(part, Casts.UTC_ENVIRONMENT) : part;
    }

    private boolean readsBothSides(Expression expression) {
        Set<Column> read = Expressions.columnsOf(expression);
        return read.stream().anyMatch(isProbe) && !read.stream().allMatch(isProbe);
    }

    private static boolean isStrictComparison(Expression expression) {
        return expression instanceof Comparison comparison
                && !comparison.operator().isNullSafe();
    }

    private static Expression onlyNull(Expression one, Expression other) {
        return Expressions.and(List.of(new IsNull(one), new Not(new IsNull(other))));
    }

    private static Expression or(Expression one, Expression other) {
        return Expressions.or(List.of(one, other));
    }
}
