package dev.tenon.optimize.solve;

import static dev.tenon.expression.Expressions.functionOf;
import static dev.tenon.optimize.solve.Arithmetic.call;

import dev.tenon.expression.Comparison;
import dev.tenon.expression.Comparison.Operator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.plan.Lists;
import dev.tenon.type.Type;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Solves a comparison for one side of a join. It takes the comparison as a {@link LinearForm}, removes the functions around
 * the terms that read both sides, and moves each remaining term to the operand of its side.
 */
record ComparisonSolver(Sides sides, ZoneId zone) {
    /**
     * Conditions that hold wherever the comparison does. They compare an operand of one side with one of the other.
     *
     * @param isEquivalent whether the comparison also holds wherever all of them do
     */
    record Solution(List<Expression> conditions, boolean isEquivalent) {
        static final Solution NONE = new Solution(List.of(), false);

        Solution and(Solution other) {
            return new Solution(Lists.union(conditions, other.conditions), isEquivalent && other.isEquivalent);
        }

        Solution implied() {
            return new Solution(conditions, false);
        }
    }

    Solution solve(Comparison comparison) {
        Operator operator = comparison.operator();
        if (!sides.readsBoth(comparison.left()) && !sides.readsBoth(comparison.right())) {
            return Solution.NONE;
        } else if (operator.isInequality()) {
            Comparison ascending = operator.isUpperBound() ? comparison : comparison.mirrored();
            return solve(form(ascending.left(), ascending.right()), ascending.operator());
        } else if (operator != Operator.EQUAL) {
            return Solution.NONE;
        }
        LinearForm form = form(comparison.left(), comparison.right());
        Solution equalities = solveEquality(form);
        // A hash key is computed for all rows of its side, but a band that needs a guard is not.
        return equalities.conditions().stream().allMatch(Conditions::needsGuard)
                ? solve(form, Operator.LESS_OR_EQUAL)
                        .and(solve(form(comparison.right(), comparison.left()), Operator.LESS_OR_EQUAL))
                : equalities;
    }

    private LinearForm form(Expression lesser, Expression greater) {
        return LinearForm.of(lesser, greater, sides, zone);
    }

    /** {@code abs(x) = c} gives {@code x = c OR -x = c}, which also holds for a negative {@code c}. */
    private Solution solveEquality(LinearForm form) {
        List<Term> mixed = form.mixed();
        if (!form.isSolvable() || !isExact(form)) {
            return Solution.NONE;
        } else if (mixed.isEmpty()) {
            return separate(form, Operator.EQUAL);
        } else if (mixed.size() > 1 || Distances.signed(mixed.get(0).value()).isEmpty()) {
            return Solution.NONE;
        }
        List<LinearForm> signs = withBothSigns(form, mixed.get(0));
        List<Expression> arms = signs.stream()
                .filter(signed -> signed.mixed().isEmpty())
                .flatMap(signed -> solveEquality(signed).conditions().stream())
                .toList();
        return arms.size() == signs.size() ? new Solution(List.of(Expressions.or(arms)), false) : Solution.NONE;
    }

    /**
     * Solves {@code 0 < form} or {@code 0 <= form}. Several terms may read both sides if they are all subtracted and never
     * negative, as the squares in a distance are: the comparison then holds for each of them alone.
     */
    private Solution solve(LinearForm form, Operator operator) {
        List<Term> mixed = form.mixed();
        if (!form.isSolvable()) {
            return Solution.NONE;
        } else if (mixed.isEmpty()) {
            return separate(form, operator);
        } else if (mixed.size() == 1) {
            return solveFor(mixed.get(0), form, operator);
        }
        return mixed.stream()
                        .allMatch(term ->
                                term.isSubtracted() && !term.passesIfNaN() && Distances.isNeverNegative(term.value()))
                ? mixed.stream().map(term -> solveFor(term, form, operator)).reduce(Solution.NONE, Solution::and)
                : Solution.NONE;
    }

    /** Solves the form without its other terms that read both sides. */
    private Solution solveFor(Term term, LinearForm form, Operator operator) {
        Expression value = term.value();
        Expression argument = Distances.signed(value).orElse(null);
        if (argument != null && term.isSubtracted()) {
            if (functionOf(argument).equals("/")) {
                // This leaves a divisor that is positive for nearly all rows.
                List<Expression> magnitudes = Lists.map(argument.children(), operand -> call("abs", operand));
                return solve(form.withOnlyMixed(term.with(argument.withChildren(magnitudes))), operator);
            }
            List<LinearForm> signs = withBothSigns(form, term);
            return solve(signs.get(0), operator).and(solve(signs.get(1), operator));
        }
        boolean isUpper = term.isSubtracted();
        List<Term> rest = Lists.map(form.separated(), other -> isUpper ? other : other.negated());
        if (!value.type().isNumeric() || rest.isEmpty() || (isUpper && term.passesIfNaN()) || form.error() != 0) {
            return Solution.NONE;
        }
        boolean isFloat = Lists.concat(rest, List.of(term)).stream()
                .anyMatch(each -> each.value().type().equals(Type.FLOAT));
        Expression limit = RoundedSums.sum(rest, isUpper, isFloat);
        return new Bound(value, isUpper, limit)
                .ofArgument(sides)
                .filter(inner -> !sides.readsBoth(inner.limit()))
                .map(inner -> isUpper ? form(inner.value(), inner.limit()) : form(inner.limit(), inner.value()))
                .map(inner -> solve(inner, Operator.LESS_OR_EQUAL).implied())
                .orElse(Solution.NONE);
    }

    /** The form with the argument of {@code abs} in its place, and with that argument's negation. */
    private static List<LinearForm> withBothSigns(LinearForm form, Term abs) {
        Term argument = abs.with(Distances.signed(abs.value()).orElseThrow());
        return List.of(form.withOnlyMixed(argument), form.withOnlyMixed(argument.negated()));
    }

    /** Solves a form in which no term reads both sides, for a side that has a single term if there is one. */
    private Solution separate(LinearForm form, Operator operator) {
        List<Term> terms = new ArrayList<>(form.separated());
        List<Term> ofLeft = Lists.filter(terms, term -> sides.readsLeft(term.value()));
        List<Term> ofRight = Lists.filter(terms, term -> sides.readsRight(term.value()));
        if (ofLeft.isEmpty() || ofRight.isEmpty()) {
            return Solution.NONE;
        }
        boolean solvesLeft = ofLeft.size() == ofRight.size()
                ? terms.indexOf(ofLeft.get(0)) < terms.indexOf(ofRight.get(0))
                : ofLeft.size() < ofRight.size();
        List<Term> solved = solvesLeft ? ofLeft : ofRight;
        terms.removeAll(solved);
        if (form.error() != 0) {
            terms.add(new Term(new Literal(Type.BIGINT, form.error()), false, true));
        }
        boolean isUpperBound = solved.get(0).isSubtracted();
        List<Term> left = isUpperBound ? Lists.map(solved, Term::negated) : solved;
        List<Term> right = isUpperBound ? terms : Lists.map(terms, Term::negated);
        Optional<Comparison> exact = ExactSums.compare(left, isUpperBound ? operator : operator.mirrored(), right);
        if (exact.isPresent()) {
            return new Solution(List.of(exact.get()), isExact(form));
        }
        return operator == Operator.EQUAL
                ? Solution.NONE
                : new Solution(List.of(RoundedSums.compare(left, isUpperBound, right)), false);
    }

    private static boolean isExact(LinearForm form) {
        return form.error() == 0
                && form.separated().stream()
                        .noneMatch(term -> term.value().type().isFloatingPoint());
    }
}
