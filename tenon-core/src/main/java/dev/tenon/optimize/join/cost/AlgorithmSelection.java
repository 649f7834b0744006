package dev.tenon.optimize.join.cost;

import dev.tenon.optimize.join.graph.JoinCondition;
import dev.tenon.optimize.join.graph.JoinHints;
import dev.tenon.optimize.join.graph.JoinMethod;
import dev.tenon.optimize.join.graph.JoinTree;
import dev.tenon.optimize.tree.OptimizerContext;
import dev.tenon.optimize.tree.Rule;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.JoinHint;
import dev.tenon.plan.Lists;
import dev.tenon.plan.Placement;
import dev.tenon.setting.JoinAlgorithmSetting;
import dev.tenon.setting.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Decides which algorithms the cost model may choose from for a join, and explains the choice. A hint takes precedence
 * over {@code join_algorithm}.
 */
public final class AlgorithmSelection {
    /**
     * The algorithms that compete by cost. The others are never cheaper: a hash join spills by itself, and a block
     * nested loop beats a plain one.
     */
    private static final List<JoinAlgorithm> COSTED =
            List.of(JoinAlgorithm.HASH, JoinAlgorithm.RANGE, JoinAlgorithm.BLOCK_NESTED_LOOP);

    /** The fallbacks when a hint forbids the usual choice, best first. */
    private static final List<JoinAlgorithm> FALLBACKS = List.of(
            JoinAlgorithm.HASH,
            JoinAlgorithm.SORT_MERGE,
            JoinAlgorithm.RANGE,
            JoinAlgorithm.BLOCK_NESTED_LOOP,
            JoinAlgorithm.NESTED_LOOP);

    private final Optional<JoinAlgorithm> forced;
    private final JoinHints hints;
    private final IndexJoins indexes;
    private final boolean choosesIndexes;
    private final boolean forcesMultiway;

    public AlgorithmSelection(OptimizerContext context, JoinHints hints, IndexJoins indexes) {
        this.choosesIndexes = context.enabled(Rule.INDEX_JOINS);
        this.indexes = indexes;
        this.forced = JoinAlgorithm.forcedBy(context.settings());
        this.forcesMultiway = context.settings().get(Setting.JOIN_ALGORITHM) == JoinAlgorithmSetting.MULTIWAY;
        this.hints = hints;
    }

    /** At least one method for the join of two sets of relations. */
    public List<JoinMethod> permitted(JoinCondition condition, long one, long other) {
        List<JoinHint.Algorithm> applicable = Lists.map(hints.on(one, other), JoinHints.Match::hint);
        if (applicable.isEmpty()) {
            return unhinted(condition);
        }
        Predicate<JoinMethod> allowed =
                method -> applicable.stream().noneMatch(hint -> avoids(hint) && hint.algorithm() == method.algorithm());
        List<JoinMethod> wanted = methods(
                Lists.map(Lists.filter(applicable, hint -> !avoids(hint)), JoinHint.Algorithm::algorithm), condition);
        List<JoinMethod> usual = Lists.filter(unhinted(condition), allowed);
        if (wanted.isEmpty() && !usual.isEmpty()) {
            return usual;
        }
        return Stream.of(wanted, Lists.filter(methods(FALLBACKS, condition), allowed), unhinted(condition))
                .flatMap(List::stream)
                .limit(1)
                .toList();
    }

    /** Adds the index nested loops to the candidates for one join, or returns only those if they are demanded. */
    public List<JoinTree.Node> withIndexes(List<JoinTree.Node> candidates) {
        List<JoinTree.Node> demanded = new ArrayList<>();
        List<JoinTree.Node> all = new ArrayList<>(candidates);
        for (JoinTree.Node candidate : candidates) {
            indexes.withIndex(candidate).ifPresent(lookup -> {
                if (demandsIndex(lookup)) {
                    demanded.add(lookup);
                } else if (allowsIndex(lookup)) {
                    all.add(lookup);
                }
            });
        }
        return demanded.isEmpty() ? all : demanded;
    }

    /** The number of outer rows above which the join falls back from its index to a scan. */
    public long maxOuterRows(JoinTree.Node lookup) {
        return demandsIndex(lookup) ? Long.MAX_VALUE : indexes.affordableRows(lookup);
    }

    public List<Placement.DistributionHint> distributions(JoinTree.Node node) {
        return hints.distributions(node);
    }

    /** Whether a hint or {@code join_algorithm} asks for this index nested loop. */
    public boolean demandsIndex(JoinTree.Node lookup) {
        List<JoinHints.Match> applicable =
                hints.on(lookup.probe().relations(), lookup.build().relations());
        if (applicable.stream()
                .allMatch(match -> avoids(match.hint()) && match.hint().isMetBy(JoinAlgorithm.INDEX_NESTED_LOOP))) {
            return forced.equals(Optional.of(JoinAlgorithm.INDEX_NESTED_LOOP));
        }
        return applicable.stream()
                .anyMatch(match -> !avoids(match.hint())
                        && match.hint().isMetBy(JoinAlgorithm.INDEX_NESTED_LOOP)
                        && (match.named() & lookup.build().relations()) != 0);
    }

    private boolean allowsIndex(JoinTree.Node lookup) {
        return choosesIndexes
                && forced.isEmpty()
                && hints.on(lookup.probe().relations(), lookup.build().relations()).stream()
                        .allMatch(
                                match -> avoids(match.hint()) && match.hint().isMetBy(JoinAlgorithm.INDEX_NESTED_LOOP))
                && hints.distributions(lookup).isEmpty()
                && lookup.probe().estimate().rows() < (double) indexes.affordableRows(lookup);
    }

    static List<JoinMethod> methods(List<JoinAlgorithm> algorithms, JoinCondition condition) {
        return algorithms.stream()
                .flatMap(algorithm -> JoinMethod.of(algorithm, condition).stream())
                .toList();
    }

    /** Returns why a join of the final tree has its algorithm, and logs each hint on it as used or unused. */
    String explainChoice(JoinTree.Node node) {
        JoinMethod chosen = node.method();
        List<String> used = new ArrayList<>();
        for (JoinHints.Match match :
                hints.on(node.probe().relations(), node.build().relations())) {
            JoinHint.Algorithm hint = match.hint();
            if (hint.isMetBy(chosen.algorithm())) {
                hints.log().used(hint.written());
                used.add(hint.written().text());
            } else {
                boolean possible =
                        JoinMethod.of(hint.algorithm(), node.condition()).isPresent();
                hints.log()
                        .unused(
                                hint.written(),
                                possible
                                        ? "another hint overrules it"
                                        : hint.algorithm().label() + " " + obstacle(node.condition()));
            }
        }
        if (!used.isEmpty()) {
            return "hinted by " + String.join(" ", used);
        }
        if (forcesMultiway) {
            return "join_algorithm is multiway, which needs a cycle of equalities whose joins may be reordered";
        } else if (forced.isEmpty()) {
            return costBasedReason(chosen);
        }
        String setting = "join_algorithm is " + forced.get().name().toLowerCase(Locale.ROOT);
        String obstacle = forced.get() == JoinAlgorithm.INDEX_NESTED_LOOP
                ? "needs an index on the key of a side whose unmatched rows are dropped"
                : obstacle(node.condition());
        return forced.get() == chosen.algorithm() ? setting : setting + ", which " + obstacle;
    }

    /** An equality is always hashed, since a nested loop is ruinous if an estimate is too low. */
    private List<JoinMethod> unhinted(JoinCondition condition) {
        return forced.flatMap(algorithm -> JoinMethod.of(algorithm, condition))
                .or(() -> JoinMethod.of(JoinAlgorithm.HASH, condition).filter(JoinMethod::hasKeys))
                .map(List::of)
                .orElseGet(() -> methods(COSTED, condition));
    }

    private static boolean avoids(JoinHint.Algorithm hint) {
        return hint.demand() == JoinHint.Demand.AVOID;
    }

    private static String obstacle(JoinCondition condition) {
        return JoinMethod.of(JoinAlgorithm.GRACE_HASH, condition).isPresent()
                ? "cannot serve a null-aware key"
                : "needs an equality between the sides";
    }

    private static String costBasedReason(JoinMethod chosen) {
        if (chosen.lookup() != null) {
            return "few rows to look up in an index";
        } else if (chosen.hasKeys()) {
            return "has an equality";
        }
        return switch (chosen.algorithm()) {
            case HASH ->
                chosen.alternatives().stream().allMatch(arms -> arms.size() == 1)
                        ? "has a pattern and no equality"
                        : "can search by each arm of an OR";
            case RANGE -> "has an inequality and no equality";
            case GRACE_HASH, SORT_MERGE, NESTED_LOOP, BLOCK_NESTED_LOOP, INDEX_NESTED_LOOP, ASOF ->
                "no equality to hash on";
        };
    }
}
