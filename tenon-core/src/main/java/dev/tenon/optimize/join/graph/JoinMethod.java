package dev.tenon.optimize.join.graph;

import static dev.tenon.expression.Expressions.disjuncts;

import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Or;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.EquiCondition;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.Lists;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * How one algorithm evaluates a {@link JoinCondition}: what it searches by, and the residual that it tests on each pair
 * found. Left operands are the probe side's.
 *
 * @param nullAwareKeys the equalities of a mark's test that are hashed
 * @param alternatives for a hash join on an OR, the keys of each arm
 * @param test what is left of a mark's test
 * @param lookup for an index nested loop
 */
public record JoinMethod(
        JoinAlgorithm algorithm,
        List<EquiCondition> keys,
        List<EquiCondition> nullAwareKeys,
        List<List<EquiCondition>> alternatives,
        List<Comparison> inequalities,
        List<Expression> residual,
        List<Expression> test,
        @Nullable IndexPath lookup) {
    /** Further inequalities are part of the residual. */
    private static final int MAX_INEQUALITIES = 2;

    private JoinMethod(
            JoinAlgorithm algorithm,
            List<EquiCondition> keys,
            List<EquiCondition> nullAwareKeys,
            List<List<EquiCondition>> alternatives,
            List<Comparison> inequalities,
            List<Expression> residual,
            List<Expression> test) {
        this(algorithm, keys, nullAwareKeys, alternatives, inequalities, residual, test, null);
    }

    /** The method, if the algorithm can evaluate the condition on any inputs. */
    public static Optional<JoinMethod> of(JoinAlgorithm algorithm, JoinCondition condition) {
        return switch (algorithm) {
            case HASH -> onKeys(algorithm, condition).or(() -> onAlternatives(condition));
            case GRACE_HASH, SORT_MERGE -> onKeys(algorithm, condition);
            case RANGE -> onInequalities(condition);
            case NESTED_LOOP, BLOCK_NESTED_LOOP ->
                Optional.of(new JoinMethod(
                        algorithm,
                        List.of(),
                        List.of(),
                        List.of(),
                        List.of(),
                        condition.conjuncts(),
                        condition.test()));
            case ASOF, INDEX_NESTED_LOOP -> Optional.empty();
        };
    }

    /** How an index nested loop would join the rows that it has fetched. */
    public static Optional<JoinMethod> ofFetchedRows(JoinCondition condition) {
        return onKeys(JoinAlgorithm.HASH, condition).or(() -> onInequalities(condition));
    }

    public JoinMethod through(IndexPath path) {
        return new JoinMethod(
                JoinAlgorithm.INDEX_NESTED_LOOP, keys, nullAwareKeys, alternatives, inequalities, residual, test, path);
    }

    public boolean hasKeys() {
        return !keys.isEmpty() || !nullAwareKeys.isEmpty();
    }

    /** A merge join cannot pair a NULL with every row, so it takes no null-aware keys from a mark's test. */
    private static Optional<JoinMethod> onKeys(JoinAlgorithm algorithm, JoinCondition condition) {
        List<EquiCondition> nullAware = new ArrayList<>();
        List<Expression> test = new ArrayList<>();
        for (Expression conjunct : condition.test()) {
            EquiCondition.of(conjunct, condition.isProbe())
                    .filter(key -> algorithm != JoinAlgorithm.SORT_MERGE && !key.matchesNull())
                    .filter(key -> condition.conjuncts().isEmpty() || !Conditions.needsGuard(conjunct))
                    .ifPresentOrElse(nullAware::add, () -> test.add(conjunct));
        }
        return Optional.of(new JoinMethod(
                        algorithm, condition.keys(), nullAware, List.of(), List.of(), condition.residual(), test))
                .filter(JoinMethod::hasKeys);
    }

    /**
     * Hashes the first OR that has an equality in every branch. It stays in the residual unless its branches are only
     * equalities.
     */
    private static Optional<JoinMethod> onAlternatives(JoinCondition condition) {
        for (Expression conjunct : Lists.filter(condition.conjuncts(), Or.class::isInstance)) {
            List<List<Expression>> arms = Lists.map(disjuncts(conjunct), Expressions::conjuncts);
            List<List<EquiCondition>> keys = Lists.map(
                    arms, arm -> EquiCondition.among(Lists.filter(arm, Conditions::isHarmless), condition.isProbe()));
            if (keys.stream().noneMatch(List::isEmpty)) {
                boolean exact = Lists.map(keys, List::size).equals(Lists.map(arms, List::size));
                List<Expression> residual =
                        Lists.filter(condition.conjuncts(), other -> !(exact && other.equals(conjunct)));
                return Optional.of(new JoinMethod(
                        JoinAlgorithm.HASH, List.of(), List.of(), keys, List.of(), residual, condition.test()));
            }
        }
        return Optional.empty();
    }

    private static Optional<JoinMethod> onInequalities(JoinCondition condition) {
        Map<Expression, Comparison> usable = new LinkedHashMap<>();
        List<Expression> earlier = new ArrayList<>();
        Predicate<Column> isProbe = condition.isProbe();
        for (Expression conjunct : condition.conjuncts()) {
            Conditions.acrossJoin(conjunct, isProbe)
                    .filter(bound ->
                            bound.operator().isInequality() && (earlier.isEmpty() || !Conditions.needsGuard(conjunct)))
                    .ifPresent(bound -> usable.putIfAbsent(
                            conjunct,
                            new Comparison(
                                    bound.operator(),
                                    JoinCondition.guarded(bound.left(), earlier, isProbe),
                                    JoinCondition.guarded(bound.right(), earlier, isProbe.negate()))));
            earlier.add(conjunct);
        }
        List<Comparison> chosen = narrowest(List.copyOf(usable.values()));
        List<Expression> residual = Lists.filter(
                condition.conjuncts(),
                conjunct -> !usable.containsKey(conjunct) || !chosen.contains(usable.get(conjunct)));
        return chosen.isEmpty()
                ? Optional.empty()
                : Optional.of(new JoinMethod(
                        JoinAlgorithm.RANGE, List.of(), List.of(), List.of(), chosen, residual, condition.test()));
    }

    /** Prefers the two bounds of a band, since they leave far fewer pairs than any two others. */
    private static List<Comparison> narrowest(List<Comparison> bounds) {
        for (Comparison one : bounds) {
            for (Comparison other : bounds) {
                if (one.operator().isUpperBound()
                        && !other.operator().isUpperBound()
                        && (one.left().equals(other.left()) || one.right().equals(other.right()))) {
                    return List.of(other, one);
                }
            }
        }
        return bounds.subList(0, Math.min(bounds.size(), MAX_INEQUALITIES));
    }
}
