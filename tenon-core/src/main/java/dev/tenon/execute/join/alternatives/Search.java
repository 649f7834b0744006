package dev.tenon.execute.join.alternatives;

import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.plan.Bands;
import dev.tenon.plan.JoinArm;
import dev.tenon.plan.JoinInequality;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.JoinPattern;
import dev.tenon.plan.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * What one index searches for: the AND of one arm from each OR of a join, over the columns of its {@link Operands}.
 *
 * @param arms the comparisons of those arms
 * @param exclusions conditions on a pair that keep out what an earlier search has found
 */
public record Search(List<Guard> probeGuards, List<Guard> buildGuards, JoinArm arms, List<Expression> exclusions) {
    static Search of(List<Guard> probeGuards, List<Guard> buildGuards) {
        return new Search(probeGuards, buildGuards, JoinArm.ALWAYS, List.of());
    }

    /** The pairs of this search for which the arm holds. */
    Search with(JoinArm arm) {
        return new Search(
                guards(probeGuards, arm.probeGuard(), true),
                guards(buildGuards, arm.buildGuard(), true),
                arms.and(arm.withGuards(Literal.TRUE, Literal.TRUE)),
                exclusions);
    }

    /** The pairs of this search for which the arm does not hold. With {@code mayRepeat}, they may be among the others. */
    Search without(JoinArm arm, boolean mayRepeat) {
        if (arm.readsOnlyProbe() || arm.readsOnlyBuild()) {
            return new Search(
                    guards(probeGuards, arm.probeGuard(), false),
                    guards(buildGuards, arm.buildGuard(), false),
                    arms,
                    exclusions);
        }
        Expression fails = new Comparison(Comparison.Operator.DISTINCT, arm.condition(), Literal.TRUE);
        return mayRepeat ? this : new Search(probeGuards, buildGuards, arms, Lists.concat(exclusions, List.of(fails)));
    }

    public List<JoinKey> keys() {
        return Lists.map(
                arms.equalities(),
                key -> new JoinKey(
                        (Column) key.left(),
                        (Column) key.right(),
                        key.operator().isNullSafe() ? JoinKey.NullRule.MATCHES_NULL : JoinKey.NullRule.NO_MATCH));
    }

    /** The pattern that an index would search by, in preference to any inequalities. */
    public Optional<JoinPattern> pattern() {
        return arms.patterns().stream().min(Comparator.comparing(pattern -> !pattern.buildsPatterns()));
    }

    /** The inequalities that an index would search by: up to two, or more for a {@linkplain Bands#box box}. */
    public List<JoinInequality> bounds() {
        return Lists.map(
                searchedBounds(),
                bound -> new JoinInequality((Column) bound.left(), bound.operator(), (Column) bound.right()));
    }

    public boolean isBox() {
        return !Bands.box(searchedBounds()).isEmpty();
    }

    /**
     * What remains to be tested on a pair that has equal keys and, if {@code isSearched}, satisfies the {@link #pattern} and
     * the {@link #bounds}.
     */
    public List<Expression> residual(boolean isSearched) {
        List<Expression> residual = new ArrayList<>(arms.inequalities());
        residual.addAll(Lists.map(arms.patterns(), JoinPattern::condition));
        if (isSearched) {
            residual.removeAll(searchedBounds());
            pattern().ifPresent(searched -> residual.remove(searched.condition()));
        }
        return Lists.concat(residual, exclusions);
    }

    private List<Comparison> searchedBounds() {
        List<Comparison> bounds = arms.patterns().isEmpty() ? arms.inequalities() : List.of();
        List<Comparison> box = Bands.box(bounds);
        return box.isEmpty() ? Bands.narrowest(bounds) : box;
    }

    private static List<Guard> guards(List<Guard> earlier, Expression guard, boolean wanted) {
        return guard instanceof Column column ? Lists.union(earlier, List.of(new Guard(column, wanted))) : earlier;
    }
}
