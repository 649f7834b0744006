package dev.tenon.optimize.join.graph;

import dev.tenon.expression.Column;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.EquiCondition;
import dev.tenon.plan.Bands;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.JoinArm;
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
 * @param alternatives the ORs that are searched, each as its arms; see {@link #withinKeys} for a join with keys
 * @param test what is left of a mark's test
 * @param lookup for an index nested loop
 */
public record JoinMethod(
        JoinAlgorithm algorithm,
        List<EquiCondition> keys,
        List<EquiCondition> nullAwareKeys,
        List<List<JoinArm>> alternatives,
        List<Comparison> inequalities,
        List<Expression> residual,
        List<Expression> test,
        @Nullable IndexPath lookup) {
    private JoinMethod(
            JoinAlgorithm algorithm,
            List<EquiCondition> keys,
            List<EquiCondition> nullAwareKeys,
            List<List<JoinArm>> alternatives,
            List<Comparison> inequalities,
            List<Expression> residual,
            List<Expression> test) {
        this(algorithm, keys, nullAwareKeys, alternatives, inequalities, residual, test, null);
    }

    /** The method, if the algorithm can evaluate the condition on any inputs. */
    public static Optional<JoinMethod> of(JoinAlgorithm algorithm, JoinCondition condition) {
        return switch (algorithm) {
            case HASH -> onKeys(algorithm, condition).or(() -> onAlternatives(algorithm, condition));
            case GRACE_HASH, SORT_MERGE -> onKeys(algorithm, condition);
            case RANGE -> onAlternatives(algorithm, condition).or(() -> onInequalities(condition));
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

    /**
     * Adds what a hash join can search by among the rows of one key. The join does so only if some key turns out to have
     * many rows, so the residual stays whole. No cost depends on it, so it is found only for the chosen plan.
     */
    public JoinMethod withinKeys(JoinCondition condition) {
        return !hasKeys() || residual.isEmpty() || algorithm == JoinAlgorithm.SORT_MERGE
                ? this
                : new JoinMethod(
                        algorithm,
                        keys,
                        nullAwareKeys,
                        JoinAlternatives.of(condition).ors(),
                        inequalities,
                        residual,
                        test,
                        lookup);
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

    /** A join without keys on ORs is a range join if all that its arms compare by is inequalities, and else a hash join. */
    private static Optional<JoinMethod> onAlternatives(JoinAlgorithm algorithm, JoinCondition condition) {
        if (!condition.keys().isEmpty()) {
            return Optional.empty();
        }
        JoinAlternatives found = JoinAlternatives.of(condition);
        List<JoinArm> arms = found.arms();
        boolean sorts = arms.stream().noneMatch(JoinArm::isHashed)
                && arms.stream().anyMatch(arm -> !arm.inequalities().isEmpty());
        if (arms.isEmpty() || sorts != (algorithm == JoinAlgorithm.RANGE) || (sorts && isPlainRange(arms, condition))) {
            return Optional.empty();
        }
        return Optional.of(new JoinMethod(
                algorithm, List.of(), List.of(), found.ors(), List.of(), found.residual(), condition.test()));
    }

    /** Whether {@link #onInequalities} finds as few pairs as the arms would. */
    private static boolean isPlainRange(List<JoinArm> arms, JoinCondition condition) {
        List<Comparison> plain =
                onInequalities(condition).map(JoinMethod::inequalities).orElse(List.of());
        return arms.size() == 1
                && Bands.box(arms.get(0).inequalities()).isEmpty()
                && (Bands.isAmong(plain)
                        || plain.size()
                                == Expressions.conjuncts(arms.get(0).condition())
                                        .size());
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
        List<Comparison> chosen = Bands.narrowest(List.copyOf(usable.values()));
        List<Expression> residual = Lists.filter(
                condition.conjuncts(),
                conjunct -> !usable.containsKey(conjunct) || !chosen.contains(usable.get(conjunct)));
        return chosen.isEmpty()
                ? Optional.empty()
                : Optional.of(new JoinMethod(
                        JoinAlgorithm.RANGE, List.of(), List.of(), List.of(), chosen, residual, condition.test()));
    }
}
