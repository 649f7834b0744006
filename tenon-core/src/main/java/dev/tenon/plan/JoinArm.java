package dev.tenon.plan;

import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.IsNull;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Not;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * One arm of an OR that a join searches by: the AND of its parts. All are deterministic.
 *
 * @param probeGuard a condition on the probe row alone, or TRUE
 * @param buildGuard a condition on the build row alone, or TRUE
 * @param comparisons equalities and inequalities, each with the probe side's operand on the left
 */
public record JoinArm(
        Expression probeGuard, Expression buildGuard, List<Comparison> comparisons, List<JoinPattern> patterns)
        implements Serializable {
    /** The arm that holds for every pair. */
    public static final JoinArm ALWAYS = new JoinArm(Literal.TRUE, Literal.TRUE, List.of(), List.of());

    public static JoinArm of(Comparison comparison) {
        return new JoinArm(Literal.TRUE, Literal.TRUE, List.of(comparison), List.of());
    }

    public static JoinArm of(JoinPattern pattern) {
        return new JoinArm(Literal.TRUE, Literal.TRUE, List.of(), List.of(pattern));
    }

    /** The number of ways to pick one arm from each OR. */
    public static int combinations(List<List<JoinArm>> ors) {
        return ors.stream().mapToInt(List::size).reduce(1, (product, arms) -> product * arms);
    }

    /** At most how many of the {@link #combinations} one build row is in. */
    public static int combinationsPerBuildRow(List<List<JoinArm>> ors) {
        return ors.stream().mapToInt(JoinArm::armsPerBuildRow).reduce(1, (product, arms) -> product * arms);
    }

    /** Divides the arms into sets that each take a build row at most once, and counts those. */
    private static int armsPerBuildRow(List<JoinArm> arms) {
        List<List<BuildRows>> sets = new ArrayList<>();
        for (BuildRows rows : Lists.map(arms, BuildRows::of)) {
            sets.stream()
                    .filter(set -> set.stream().allMatch(rows::areDisjoint))
                    .findFirst()
                    .ifPresentOrElse(set -> set.add(rows), () -> sets.add(new ArrayList<>(List.of(rows))));
        }
        return sets.size();
    }

    /** The guard that passes the rows which this one does not. */
    public static Expression notTrue(Expression guard) {
        if (guard instanceof IsNull) {
            return new Not(guard);
        }
        return guard instanceof Not not && not.input() instanceof IsNull
                ? not.input()
                : new Comparison(Comparison.Operator.DISTINCT, guard, Literal.TRUE);
    }

    public JoinArm withGuards(Expression ofProbe, Expression ofBuild) {
        return new JoinArm(ofProbe, ofBuild, comparisons, patterns);
    }

    public JoinArm withoutEqualities() {
        return new JoinArm(probeGuard, buildGuard, inequalities(), patterns);
    }

    /** The guard and the operands that read the probe side. */
    public List<Expression> probeOperands() {
        return Lists.concat(
                List.of(probeGuard),
                Lists.concat(Lists.map(comparisons, Comparison::left), Lists.map(patterns, JoinPattern::probe)));
    }

    /** The same arm with the guard and the operands of each side replaced. */
    public JoinArm mapOperands(UnaryOperator<Expression> ofProbe, UnaryOperator<Expression> ofBuild) {
        return new JoinArm(
                ofProbe.apply(probeGuard),
                ofBuild.apply(buildGuard),
                Lists.map(
                        comparisons,
                        each -> new Comparison(
                                each.operator(), ofProbe.apply(each.left()), ofBuild.apply(each.right()))),
                Lists.map(patterns, each -> each.over(ofProbe.apply(each.probe()), ofBuild.apply(each.build()))));
    }

    public JoinArm and(JoinArm other) {
        return new JoinArm(
                Expressions.and(List.of(probeGuard, other.probeGuard)),
                Expressions.and(List.of(buildGuard, other.buildGuard)),
                Lists.union(comparisons, other.comparisons),
                Lists.union(patterns, other.patterns));
    }

    /** The same arm in a join whose sides are swapped. */
    public JoinArm mirrored() {
        return new JoinArm(
                /* probeGuard= */ buildGuard,
                /* buildGuard= */ probeGuard,
                Lists.map(comparisons, Comparison::mirrored),
                Lists.map(patterns, JoinPattern::mirrored));
    }

    /** Whether it relates the two rows, which guards do not. */
    public boolean comparesSides() {
        return !comparisons.isEmpty() || !patterns.isEmpty();
    }

    /** Whether it is searched by hashing, as an equality or a pattern is. */
    public boolean isHashed() {
        return !equalities().isEmpty() || !patterns.isEmpty();
    }

    public boolean hasBuildGuard() {
        return !buildGuard.equals(Literal.TRUE);
    }

    public boolean readsOnlyProbe() {
        return !comparesSides() && !hasBuildGuard();
    }

    public boolean readsOnlyBuild() {
        return !comparesSides() && probeGuard.equals(Literal.TRUE);
    }

    public List<Comparison> equalities() {
        return Lists.filter(comparisons, comparison -> !comparison.operator().isInequality());
    }

    public List<Comparison> inequalities() {
        return Lists.filter(comparisons, comparison -> comparison.operator().isInequality());
    }

    public Expression condition() {
        return Expressions.and(Lists.concat(
                List.of(probeGuard, buildGuard),
                Lists.<Expression>concat(comparisons, Lists.map(patterns, JoinPattern::condition))));
    }

    /** The build rows that an arm takes: the conjuncts of its guard, and the opposite of each. */
    private record BuildRows(boolean readsOnlyBuild, Set<Expression> guards, List<Expression> opposites) {
        static BuildRows of(JoinArm arm) {
            List<Expression> guards = Expressions.conjuncts(arm.buildGuard);
            return new BuildRows(arm.readsOnlyBuild(), Set.copyOf(guards), Lists.map(guards, JoinArm::notTrue));
        }

        /** A build row that satisfies an arm alone is kept out of the others. The branches of a CASE have opposite guards. */
        boolean areDisjoint(BuildRows other) {
            return readsOnlyBuild
                    || other.readsOnlyBuild
                    || !Collections.disjoint(guards, other.opposites)
                    || !Collections.disjoint(other.guards, opposites);
        }
    }
}
