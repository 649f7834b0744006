package dev.tenon.optimize.join.graph;

import dev.tenon.expression.And;
import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Or;
import dev.tenon.optimize.pattern.PatternConditions;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.plan.Bands;
import dev.tenon.plan.JoinArm;
import dev.tenon.plan.JoinPattern;
import dev.tenon.plan.Lists;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The ORs that a join can search by, among the conjuncts that are not its keys. An OR qualifies if each of its arms compares
 * the two sides, or selects rows of one.
 *
 * <pre>
 * x.t >= y.since AND (y.until IS NULL OR x.t &lt; y.until AND f(x, y))
 *     =>  (x.t >= y.since)  and  (y.until IS NULL) or (x.t &lt; y.until);  the second conjunct stays in the residual
 * </pre>
 *
 * Only whether a condition is TRUE matters, and AND and OR distribute for that in three-valued logic too. What cannot be
 * searched is left out of its arm, which then holds for more pairs, never for fewer. A volatile conjunct is left out whole.
 * An operand that can fail is computed only for the rows that pass the conditions before it on its side; and if it fails all
 * the same, the index pairs its row with every other.
 *
 * @param ors each as its arms. The plain conjuncts come first, as an OR of one arm.
 * @param residual the conjuncts that a pair which the ORs find may still fail
 */
record JoinAlternatives(List<List<JoinArm>> ors, List<Expression> residual) {
    /** Each combination of arms is a search for every probe row. This many serve six columns with wildcards. */
    static final int MAX_COMBINATIONS = 64;

    /** Nested CASEs multiply, so one conjunct is expanded only this often. */
    private static final int MAX_EXPANSIONS = 100;

    /** An OR that a conjunct implies. */
    private record Factor(Expression conjunct, List<JoinArm> arms) {
        boolean isHashed() {
            return arms.stream().anyMatch(JoinArm::isHashed);
        }
    }

    static JoinAlternatives of(JoinCondition condition) {
        List<Expression> conjuncts = condition.residual();
        List<Expression> inexact = new ArrayList<>();
        List<Factor> factors = new ArrayList<>();
        for (int index = 0; index < conjuncts.size(); index++) {
            Expression conjunct = conjuncts.get(index);
            Normalizer normalizer = new Normalizer(condition.isProbe(), condition.needsOneMatch());
            normalizer
                    .ors(conjunct, conjuncts.subList(0, index))
                    .forEach(arms -> factors.add(new Factor(conjunct, arms)));
            if (!normalizer.isExact) {
                inexact.add(conjunct);
            }
        }
        JoinArm plain = factors.stream()
                .filter(factor -> factor.arms().size() == 1)
                .map(factor -> factor.arms().get(0))
                .reduce(JoinArm.ALWAYS, JoinArm::and);
        List<List<JoinArm>> ors = new ArrayList<>(plain.equals(JoinArm.ALWAYS) ? List.of() : List.of(List.of(plain)));
        for (Factor factor :
                bestFirst(Lists.filter(factors, other -> other.arms().size() != 1))) {
            // A band leaves few pairs as it is, and an index can use no third inequality.
            boolean helps = factor.isHashed() || !Bands.isAmong(plain.inequalities());
            if (helps
                    && !factor.arms().isEmpty()
                    && JoinArm.combinations(ors) * factor.arms().size() <= MAX_COMBINATIONS) {
                ors.add(factor.arms());
            } else {
                inexact.add(factor.conjunct());
            }
        }
        // Within equal keys, guards alone are worth a search: a row that fails one is spared all rows of its key.
        if (!plain.comparesSides()
                && JoinArm.combinations(ors) == 1
                && condition.keys().isEmpty()) {
            return new JoinAlternatives(List.of(), conjuncts);
        }
        boolean canFail = ors.stream().flatMap(List::stream).anyMatch(arm -> Expressions.canFail(arm.condition()));
        return new JoinAlternatives(List.copyOf(ors), canFail ? conjuncts : Lists.filter(conjuncts, inexact::contains));
    }

    List<JoinArm> arms() {
        return ors.stream().flatMap(List::stream).toList();
    }

    private static List<Factor> bestFirst(List<Factor> factors) {
        return factors.stream()
                .sorted(Comparator.comparing(factor -> !factor.isHashed()))
                .toList();
    }

    /** Brings one conjunct into the form of an AND of ORs of arms. */
    private static final class Normalizer {
        private final Predicate<Column> isProbe;
        private final ConditionExpansion expansion;
        private int expansions;

        /** Whether the ORs are equivalent to the conjunct, and not just implied by it. */
        private boolean isExact = true;

        Normalizer(Predicate<Column> isProbe, boolean needsOneMatch) {
            this.isProbe = isProbe;
            this.expansion = new ConditionExpansion(isProbe, needsOneMatch);
        }

        /** {@code earlier} has the conditions that hold wherever this one is evaluated. */
        List<List<JoinArm>> ors(Expression condition, List<Expression> earlier) {
            Set<Column> read = Expressions.columnsOf(condition);
            if (!Expressions.isDeterministic(condition)) {
                return leaveOut();
            } else if (condition instanceof Literal) {
                return condition.equals(Literal.TRUE) ? List.of() : List.of(List.of());
            } else if (read.stream().noneMatch(isProbe)) {
                return only(JoinArm.ALWAYS.withGuards(Literal.TRUE, guardedOnBuild(condition, earlier)));
            } else if (read.stream().allMatch(isProbe)) {
                return only(JoinArm.ALWAYS.withGuards(guardedOnProbe(condition, earlier), Literal.TRUE));
            } else if (condition instanceof And) {
                return ofAnd(condition.children(), earlier);
            } else if (condition instanceof Or) {
                return ofOr(condition.children(), earlier);
            }
            Optional<JoinArm> arm = searchable(condition).or(() -> pattern(condition));
            if (arm.isPresent()) {
                return only(arm.get()
                        .mapOperands(
                                operand -> guardedOnProbe(operand, earlier),
                                operand -> guardedOnBuild(operand, earlier)));
            }
            isExact = false;
            return ++expansions > MAX_EXPANSIONS
                    ? List.of()
                    : expansion
                            .of(condition)
                            .map(implied -> ors(implied, earlier))
                            .orElse(List.of());
        }

        private Optional<JoinArm> searchable(Expression condition) {
            return Conditions.acrossJoin(condition, isProbe)
                    .filter(comparison -> comparison.operator() != Comparison.Operator.NOT_EQUAL
                            && comparison.operator() != Comparison.Operator.DISTINCT)
                    .map(JoinArm::of);
        }

        private Optional<JoinArm> pattern(Expression condition) {
            Optional<JoinPattern> pattern = PatternConditions.of(condition, isProbe);
            pattern.ifPresent(implied -> isExact &= implied.condition().equals(condition));
            return pattern.map(JoinArm::of);
        }

        private List<List<JoinArm>> ofAnd(List<Expression> conjuncts, List<Expression> earlier) {
            List<List<JoinArm>> ors = new ArrayList<>();
            for (int index = 0; index < conjuncts.size(); index++) {
                ors.addAll(ors(conjuncts.get(index), Lists.concat(earlier, conjuncts.subList(0, index))));
            }
            return ors;
        }

        private List<List<JoinArm>> ofOr(List<Expression> disjuncts, List<Expression> earlier) {
            List<JoinArm> arms = new ArrayList<>();
            List<Expression> reached = new ArrayList<>(earlier);
            for (Expression disjunct : disjuncts) {
                multiplied(ors(disjunct, reached)).forEach(arm -> add(arm, arms));
                if (arms.contains(JoinArm.ALWAYS) || arms.size() > MAX_COMBINATIONS) {
                    return leaveOut();
                }
                reached.add(JoinArm.notTrue(disjunct));
            }
            return List.of(List.copyOf(arms));
        }

        /** Arms that read the same side alone become one, which is one search. */
        private static void add(JoinArm arm, List<JoinArm> arms) {
            for (int index = 0; index < arms.size() && !arm.equals(JoinArm.ALWAYS); index++) {
                JoinArm other = arms.get(index);
                if (arm.equals(other)) {
                    return;
                } else if (arm.readsOnlyProbe() && other.readsOnlyProbe()) {
                    arms.set(index, arm.withGuards(either(other.probeGuard(), arm.probeGuard()), Literal.TRUE));
                    return;
                } else if (arm.readsOnlyBuild() && other.readsOnlyBuild()) {
                    arms.set(index, arm.withGuards(Literal.TRUE, either(other.buildGuard(), arm.buildGuard())));
                    return;
                }
            }
            arms.add(arm);
        }

        /** The arms of the AND of some ORs. An OR that would make them too many is left out. */
        private List<JoinArm> multiplied(Collection<List<JoinArm>> ors) {
            List<JoinArm> product = List.of(JoinArm.ALWAYS);
            for (List<JoinArm> arms : ors) {
                if (product.size() * arms.size() > MAX_COMBINATIONS) {
                    isExact = false;
                } else {
                    product = product.stream()
                            .flatMap(first -> arms.stream().map(first::and))
                            .toList();
                }
            }
            return product;
        }

        private Expression guardedOnProbe(Expression operand, List<Expression> earlier) {
            return JoinCondition.guarded(operand, earlier, isProbe);
        }

        private Expression guardedOnBuild(Expression operand, List<Expression> earlier) {
            return JoinCondition.guarded(operand, earlier, isProbe.negate());
        }

        private List<List<JoinArm>> leaveOut() {
            isExact = false;
            return List.of();
        }

        private static List<List<JoinArm>> only(JoinArm arm) {
            return List.of(List.of(arm));
        }

        private static Expression either(Expression one, Expression other) {
            return Expressions.or(List.of(one, other));
        }
    }
}
