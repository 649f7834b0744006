package dev.tenon.optimize.join.cost;

import dev.tenon.optimize.join.graph.JoinCondition;
import dev.tenon.optimize.join.graph.JoinHints;
import dev.tenon.optimize.join.graph.JoinMethod;
import dev.tenon.optimize.join.graph.JoinTree;
import dev.tenon.optimize.tree.Lists;
import dev.tenon.optimize.tree.OptimizerContext;
import dev.tenon.optimize.tree.Rule;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.JoinHint;
import dev.tenon.plan.Placement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Says which algorithms the cost model may choose from for a join, and why. A hint comes before the setting. */
public final class AlgorithmRules {
    /** The others are never cheaper: a hash join spills by itself, and a block of rows beats one row. */
    private static final List<JoinAlgorithm> CONTENDERS =
            List.of(JoinAlgorithm.HASH, JoinAlgorithm.RANGE, JoinAlgorithm.BLOCK_NESTED_LOOP);

    /** In order of merit, for when a hint forbids the usual choice. */
    private static final List<JoinAlgorithm> SUBSTITUTES = List.of(
            JoinAlgorithm.HASH,
            JoinAlgorithm.SORT_MERGE,
            JoinAlgorithm.RANGE,
            JoinAlgorithm.BLOCK_NESTED_LOOP,
            JoinAlgorithm.NESTED_LOOP);

    private final Optional<JoinAlgorithm> forced;
    private final JoinHints hints;
    private final IndexJoins indexes;
    private final boolean choosesIndexes;

    public AlgorithmRules(OptimizerContext context, JoinHints hints, IndexJoins indexes) {
        this.choosesIndexes = context.enabled(Rule.INDEX_JOINS);
        this.indexes = indexes;
        this.forced = JoinAlgorithm.forcedBy(context.settings());
        this.hints = hints;
    }

    /** At least one method for the join of two sets of relations. */
    public List<JoinMethod> permitted(JoinCondition condition, long one, long other) {
        List<JoinHint.Algorithm> wishes = Lists.map(hints.on(one, other), JoinHints.Match::hint);
        if (wishes.isEmpty()) {
            return unhinted(condition);
        }
        Predicate<JoinMethod> allowed =
                method -> wishes.stream().noneMatch(wish -> avoids(wish) && wish.algorithm() == method.algorithm());
        List<JoinMethod> wanted = methods(
                Lists.map(Lists.filter(wishes, wish -> !avoids(wish)), JoinHint.Algorithm::algorithm), condition);
        List<JoinMethod> usual = Lists.filter(unhinted(condition), allowed);
        if (wanted.isEmpty() && !usual.isEmpty()) {
            return usual;
        }
        return Stream.of(wanted, Lists.filter(methods(SUBSTITUTES, condition), allowed), unhinted(condition))
                .flatMap(List::stream)
                .limit(1)
                .toList();
    }

    /** The ways to make one join, and those through an index: beside them, or in their place if that is asked for. */
    public List<JoinTree.Node> withIndexes(List<JoinTree.Node> ways) {
        List<JoinTree.Node> demanded = new ArrayList<>();
        List<JoinTree.Node> all = new ArrayList<>(ways);
        for (JoinTree.Node way : ways) {
            indexes.serve(way).ifPresent(lookup -> {
                if (demandsIndex(lookup)) {
                    demanded.add(lookup);
                } else if (allowsIndex(lookup)) {
                    all.add(lookup);
                }
            });
        }
        return demanded.isEmpty() ? all : demanded;
    }

    /** The most outer rows for which the join keeps to its index. */
    public long maxOuterRows(JoinTree.Node lookup) {
        return demandsIndex(lookup) ? Long.MAX_VALUE : indexes.affordableRows(lookup);
    }

    public List<Placement.Wish> distributions(JoinTree.Node node) {
        return hints.distributions(node);
    }

    /** Whether a hint or {@code join_algorithm} asks for this index nested loop. */
    public boolean demandsIndex(JoinTree.Node lookup) {
        List<JoinHints.Match> wishes =
                hints.on(lookup.probe().relations(), lookup.build().relations());
        if (wishes.stream()
                .allMatch(match -> avoids(match.hint()) && match.hint().isMetBy(JoinAlgorithm.INDEX_NESTED_LOOP))) {
            return forced.equals(Optional.of(JoinAlgorithm.INDEX_NESTED_LOOP));
        }
        return wishes.stream()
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

    /** Why a join of the final tree has its algorithm. It tells the log what became of the hints on that join. */
    String settle(JoinTree.Node node) {
        JoinMethod chosen = node.method();
        List<String> obeyed = new ArrayList<>();
        for (JoinHints.Match match :
                hints.on(node.probe().relations(), node.build().relations())) {
            JoinHint.Algorithm wish = match.hint();
            if (wish.isMetBy(chosen.algorithm())) {
                hints.log().used(wish.written());
                obeyed.add(wish.written().text());
            } else {
                boolean possible =
                        JoinMethod.of(wish.algorithm(), node.condition()).isPresent();
                hints.log()
                        .unused(
                                wish.written(),
                                possible
                                        ? "another hint overrules it"
                                        : wish.algorithm().label() + " " + obstacle(node.condition()));
            }
        }
        if (!obeyed.isEmpty()) {
            return "hinted by " + String.join(" ", obeyed);
        }
        if (forced.isEmpty()) {
            return merit(chosen);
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
                .orElseGet(() -> methods(CONTENDERS, condition));
    }

    private static boolean avoids(JoinHint.Algorithm wish) {
        return wish.demand() == JoinHint.Demand.AVOID;
    }

    private static String obstacle(JoinCondition condition) {
        return JoinMethod.of(JoinAlgorithm.GRACE_HASH, condition).isPresent()
                ? "cannot serve a null-aware key"
                : "needs an equality between the sides";
    }

    private static String merit(JoinMethod chosen) {
        if (chosen.lookup() != null) {
            return "few rows to look up in an index";
        } else if (chosen.hasKeys()) {
            return "has an equality";
        }
        return switch (chosen.algorithm()) {
            case HASH -> "has an equality in each arm of an OR";
            case RANGE -> "has an inequality and no equality";
            default -> "no equality to hash on";
        };
    }
}
