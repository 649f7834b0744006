package dev.tenon.optimize.filter;

import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Comparison;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Or;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.JoinArm;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.Lists;
import dev.tenon.plan.RuntimeFilter;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalPlan;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Chooses the runtime filters that one join makes. Each is a necessary condition for a probe row to have a match, so only a
 * join that drops unmatched probe rows makes any.
 *
 * <pre>
 * p.a = b.a                      EQUAL on a, or NOT_DISTINCT for a null-safe key
 * p.a = b.a AND p.c = b.c        one for each key, which can skip splits, and COMPOSITE on (a, c)
 * p.a = b.a OR p.c = b.c         ANY_EQUAL on a and c
 * p.t &gt;= b.lo AND p.t &lt; b.hi     AT_LEAST the least lo, and AT_MOST the greatest hi
 * </pre>
 */
final class JoinFilters {
    private final PhysicalJoin join;
    private final ColumnFactory ids;
    private final double largeTableRows;
    private final List<RuntimeFilter> made = new ArrayList<>();
    private final List<Route> routes = new ArrayList<>();

    /** The filters for inequalities and ORs go only to tables with at least {@code largeTableRows}. */
    JoinFilters(PhysicalJoin join, ColumnFactory ids, double largeTableRows) {
        this.join = join;
        this.ids = ids;
        this.largeTableRows = largeTableRows;
        if (join.algorithm() != JoinAlgorithm.INDEX_NESTED_LOOP && !join.kind().keepsUnmatchedLeft()) {
            addKeys();
            for (Expression condition : otherConditions()) {
                if (condition instanceof Or) {
                    addAlternatives(Expressions.disjuncts(condition));
                } else {
                    Conditions.acrossJoin(condition, this::isOfProbe).ifPresent(this::addBound);
                }
            }
        }
    }

    /** The filters as the join builds them. */
    List<RuntimeFilter> made() {
        return made;
    }

    /** The same filters on the columns of the probe side. */
    List<Route> routes() {
        return routes;
    }

    /** Keys that reach the same leaf also get a filter on their combination. */
    private void addKeys() {
        Map<List<Column>, List<JoinKey>> byLeaf = new LinkedHashMap<>();
        for (JoinKey key : Lists.filter(join.keys(), key -> key.nulls() != JoinKey.NullRule.UNKNOWN)) {
            RuntimeFilter.Kind kind = key.nulls() == JoinKey.NullRule.MATCHES_NULL
                    ? RuntimeFilter.Kind.NOT_DISTINCT
                    : RuntimeFilter.Kind.EQUAL;
            for (PhysicalPlan leaf : add(kind, List.of(key), 0)) {
                byLeaf.merge(leaf.columns(), List.of(key), Lists::union);
            }
        }
        byLeaf.values().stream()
                .filter(keys -> keys.size() > 1)
                .distinct()
                .forEach(keys -> add(RuntimeFilter.Kind.COMPOSITE, keys, 0));
    }

    /** What holds for each match beside the keys. A residual counts only without keys, whose filters would do most of the work. */
    private Set<Expression> otherConditions() {
        Set<Expression> conditions = new LinkedHashSet<>();
        join.search()
                .inequalities()
                .forEach(bound -> conditions.add(new Comparison(bound.operator(), bound.probe(), bound.build())));
        for (List<JoinArm> arms : join.search().alternatives()) {
            conditions.addAll(Expressions.conjuncts(Expressions.or(Lists.map(arms, JoinArm::condition))));
        }
        if (join.keys().isEmpty()) {
            conditions.addAll(Expressions.conjuncts(join.residual()));
        }
        return conditions;
    }

    /** One equality stands for each arm. If an arm has none, any row may match. */
    private void addAlternatives(List<Expression> arms) {
        List<Comparison> keys =
                arms.stream().flatMap(arm -> equalityOf(arm).stream()).toList();
        if (keys.size() == arms.size() && keys.stream().allMatch(Route::isRepeatable)) {
            add(
                    RuntimeFilter.Kind.ANY_EQUAL,
                    Lists.map(keys, key -> Route.withoutWidening(key.left())),
                    Lists.map(keys, Comparison::right),
                    largeTableRows);
        }
    }

    /**
     * An equality that the arm implies, with the probe side on its left. A condition on one side equals TRUE, so a wildcard such
     * as {@code b.x IS NULL} lets all rows pass just if the build side has one.
     */
    private Optional<Comparison> equalityOf(Expression arm) {
        List<Expression> parts = Expressions.conjuncts(arm);
        return Stream.of(
                        parts.stream()
                                .flatMap(part -> Conditions.acrossJoin(part, this::isOfProbe).stream())
                                .filter(part -> part.operator() == Comparison.Operator.EQUAL),
                        parts.stream()
                                .filter(part ->
                                        Conditions.readsOnly(part, join.probe().columns()))
                                .map(part -> new Comparison(Comparison.Operator.EQUAL, part, Literal.TRUE)),
                        parts.stream()
                                .filter(part ->
                                        Conditions.readsOnly(part, join.build().columns()))
                                .map(part -> new Comparison(Comparison.Operator.EQUAL, Literal.TRUE, part)))
                .flatMap(candidates -> candidates)
                .findFirst();
    }

    private boolean isOfProbe(Column column) {
        return join.probe().columns().contains(column);
    }

    /** {@code bound} has the probe side on its left. */
    private void addBound(Comparison bound) {
        if (bound.operator().isInequality() && Route.isRepeatable(bound)) {
            add(
                    bound.operator().isUpperBound() ? RuntimeFilter.Kind.AT_MOST : RuntimeFilter.Kind.AT_LEAST,
                    List.of(Route.withoutWidening(bound.left())),
                    List.of(bound.right()),
                    largeTableRows);
        }
    }

    private List<PhysicalPlan> add(RuntimeFilter.Kind kind, List<JoinKey> keys, double minRows) {
        return add(kind, Lists.map(keys, JoinKey::probe), Lists.map(keys, JoinKey::build), minRows);
    }

    /** Makes the filter if it reaches any leaves, and returns those. */
    private List<PhysicalPlan> add(
            RuntimeFilter.Kind kind, List<Expression> probe, List<Expression> build, double minRows) {
        Route route = new Route(new RuntimeFilter(0, kind, probe), false, join.isColocated(), minRows);
        List<PhysicalPlan> leaves = route.leaves(join.probe());
        if (!leaves.isEmpty()) {
            int id = ids.nextId();
            made.add(new RuntimeFilter(id, kind, build));
            routes.add(route.withId(id));
        }
        return leaves;
    }
}
