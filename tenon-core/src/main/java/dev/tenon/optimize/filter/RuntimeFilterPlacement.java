package dev.tenon.optimize.filter;

import dev.tenon.expression.Cast;
import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.EquivalenceClasses;
import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.JoinKey.NullRule;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.Lists;
import dev.tenon.plan.RuntimeFilter;
import dev.tenon.plan.physical.PhysicalAggregate;
import dev.tenon.plan.physical.PhysicalDistribute;
import dev.tenon.plan.physical.PhysicalExpand;
import dev.tenon.plan.physical.PhysicalFilter;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalMultiwayJoin;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.plan.physical.PhysicalProject;
import dev.tenon.plan.physical.PhysicalSharedScan;
import dev.tenon.plan.physical.PhysicalSort;
import dev.tenon.plan.physical.PhysicalUnionAll;
import dev.tenon.plan.physical.PhysicalWindow;
import dev.tenon.plan.physical.PhysicalWith;
import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Places runtime filters (sideways information passing). Each join that drops unmatched probe rows gets one filter per
 * key, which is pushed to every scan on its probe side that it can safely reach.
 *
 * <pre>
 * Join[l.part = p.id]  makes #1 of p.id
 *   Join LEFT [l.part = x.part]
 *     Scan l           uses #1 on l.part
 *     Aggregate[x.part]
 *       Scan x         uses #1 on x.part
 *   Scan p
 * </pre>
 *
 * A filter may be pushed into a node's input if that changes only output rows that fail the filter, because the join
 * above drops all of those. It never passes a limit, and never enters a definition that has other readers: it is then
 * tested at the shared scan. A scan waits only for filters from nodes above it, so waiting cannot deadlock.
 */
public final class RuntimeFilterPlacement {
    /** Null when an existing filter is only being attached. */
    private final @Nullable ColumnFactory ids;

    /**
     * A filter that is being pushed down, and the column that it tests at the current node.
     *
     * @param guarding whether it has passed an expression that can fail, which must not see any additional row
     * @param ofOneBucket whether it is rebuilt for each bucket, and so must not reach an input that all buckets share
     */
    private record Route(int id, Column column, boolean guarding, boolean ofOneBucket) {
        Route(int id, Column column, boolean guarding) {
            this(id, column, guarding, false);
        }

        Route to(Column other) {
            return new Route(id, other, guarding, ofOneBucket);
        }
    }

    public RuntimeFilterPlacement(@Nullable ColumnFactory ids) {
        this.ids = ids;
    }

    /**
     * The column on which a filter for this value can be tested. A widening integer cast is skipped, because both types
     * have the same vector representation.
     */
    public static Optional<Column> filteredColumn(Expression value) {
        if (value instanceof Cast cast
                && isLongInteger(cast.type())
                && isLongInteger(cast.input().type())
                && !Expressions.canFail(new Cast(cast.input(), cast.type(), false))) {
            return filteredColumn(cast.input());
        }
        return value instanceof Column column ? Optional.of(column) : Optional.empty();
    }

    public static boolean reachesScan(PhysicalPlan plan, Column column) {
        return plan.columns().contains(column) && reachesScan(plan, List.of(new Route(0, column, false)));
    }

    /** Pushes a filter that is built elsewhere to the scans that it reaches. */
    public static PhysicalPlan attach(PhysicalPlan plan, int id, Column column) {
        return new RuntimeFilterPlacement(null).place(plan, List.of(new Route(id, column, false)));
    }

    public PhysicalPlan apply(PhysicalPlan plan) {
        return place(plan, List.of());
    }

    private static boolean reachesScan(PhysicalPlan plan, List<Route> routes) {
        List<PhysicalPlan> inputs = plan.inputs();
        return !routes.isEmpty()
                && (plan instanceof PhysicalPlan.NamedLeaf
                        || IntStream.range(0, inputs.size())
                                .anyMatch(index -> reachesScan(inputs.get(index), descend(plan, index, routes))));
    }

    private PhysicalPlan place(PhysicalPlan plan, List<Route> routes) {
        List<RuntimeFilter> filters = Lists.union(
                PhysicalPlans.filtersUsed(plan),
                Lists.map(routes, route -> new RuntimeFilter(route.id(), route.column())));
        if (plan instanceof PhysicalPlan.NamedLeaf leaf) {
            return leaf.withRuntimeFilters(filters);
        } else if (plan instanceof PhysicalWith with) {
            PhysicalPlan body = place(with.body(), routes);
            return with.withInputs(List.of(place(with.definition(), intoDefinition(with.id(), body, routes)), body));
        } else if (plan instanceof PhysicalJoin join) {
            return placeAtJoin(join, routes);
        }
        List<PhysicalPlan> inputs = plan.inputs();
        return plan.withInputs(IntStream.range(0, inputs.size())
                .mapToObj(index -> place(inputs.get(index), descend(plan, index, routes)))
                .toList());
    }

    /** The filters that may enter a WITH definition: those that come from above it and reach its only reader. */
    private static List<Route> intoDefinition(int id, PhysicalPlan body, List<Route> routes) {
        List<PhysicalSharedScan> readers = new ArrayList<>();
        if (!routes.isEmpty()) {
            collectReaders(id, body, readers);
        }
        if (readers.size() != 1) {
            return List.of();
        }
        PhysicalSharedScan reader = readers.get(0);
        return reader.runtimeFilters().stream()
                .filter(filter -> routes.stream().anyMatch(route -> route.id() == filter.id()))
                .map(filter -> new Route(
                        filter.id(), reader.sources().get(reader.columns().indexOf(filter.column())), true))
                .toList();
    }

    private static void collectReaders(int id, PhysicalPlan plan, List<PhysicalSharedScan> readers) {
        if (plan instanceof PhysicalSharedScan scan && scan.id() == id) {
            readers.add(scan);
        }
        plan.inputs().forEach(input -> collectReaders(id, input, readers));
    }

    private PhysicalPlan placeAtJoin(PhysicalJoin join, List<Route> routes) {
        List<RuntimeFilter> made = new ArrayList<>(join.runtimeFilters());
        List<Route> own = new ArrayList<>();
        for (JoinKey key : join.keys()) {
            if (ids != null
                    && join.algorithm() != JoinAlgorithm.INDEX_NESTED_LOOP
                    && !join.kind().keepsUnmatchedLeft()
                    && key.nulls() == NullRule.NO_MATCH
                    && reachesScan(join.probe(), key.probe())) {
                int id = ids.nextId();
                made.add(new RuntimeFilter(id, key.build()));
                own.add(new Route(id, key.probe(), false, join.isColocated()));
            }
        }
        return join.withRuntimeFilters(List.copyOf(made))
                .withInputs(
                        place(join.probe(), Lists.concat(own, descend(join, 0, routes))),
                        place(join.build(), descend(join, 1, routes)));
    }

    /** Pushes the routes from a node's output into one of its inputs. */
    private static List<Route> descend(PhysicalPlan node, int input, List<Route> routes) {
        if (routes.isEmpty()) {
            return routes;
        }
        boolean canFail = canFail(node);
        Set<Route> next = new LinkedHashSet<>();
        IdentityHashMap<PhysicalPlan, EquivalenceClasses> equalities = new IdentityHashMap<>();
        for (Route route : routes) {
            Route passed = new Route(route.id(), route.column(), route.guarding() || canFail, route.ofOneBucket());
            List<Column> sources = node instanceof PhysicalJoin join
                    ? sourcesInJoin(join, input == 0, route, equalities)
                    : sources(node, input, route.column());
            sources.forEach(source -> next.add(passed.to(source)));
        }
        return List.copyOf(next);
    }

    private static List<Column> sources(PhysicalPlan node, int input, Column column) {
        if (node instanceof PhysicalProject project) {
            Expression value =
                    project.assignments().get(project.columns().indexOf(column)).value();
            return filteredColumn(value).stream().toList();
        } else if (node instanceof PhysicalMultiwayJoin join) {
            return join.sourcesOf(column, input);
        } else if (node instanceof PhysicalUnionAll union) {
            return List.of(
                    union.inputs().get(input).columns().get(union.columns().indexOf(column)));
        }
        boolean passes = node instanceof PhysicalFilter
                || node instanceof PhysicalDistribute
                || (node instanceof PhysicalAggregate aggregate
                        && aggregate.keys().contains(column))
                || (node instanceof PhysicalWindow window && window.partition().contains(column))
                || (node instanceof PhysicalExpand expand
                        && expand.input().columns().contains(column))
                || (node instanceof PhysicalSort sort && sort.offset() == 0 && sort.count() == Long.MAX_VALUE)
                || (node instanceof PhysicalWith && input == 1);
        return passes ? List.of(column) : List.of();
    }

    /**
     * The columns of one join input that a route may filter. A column of a side that is not NULL-padded may be filtered
     * on that side. So may a key that equals it on the other side, whose rejected rows match only rows that are
     * rejected too. Under an outer or anti join those become unmatched rows, which a guarding route must not allow.
     */
    private static List<Column> sourcesInJoin(
            PhysicalJoin join,
            boolean intoProbe,
            Route route,
            IdentityHashMap<PhysicalPlan, EquivalenceClasses> equalities) {
        boolean ofProbe = join.probe().columns().contains(route.column());
        if ((ofProbe ? join.kind().padsLeft() : !mayFilterBuildSide(join, route.column()))
                || (route.ofOneBucket() && !intoProbe && !join.isColocated())) {
            return List.of();
        } else if (ofProbe == intoProbe) {
            return List.of(route.column());
        } else if (route.guarding()
                && (ofProbe ? join.kind().keepsUnmatchedLeft() : join.kind().keepsUnmatchedRight())) {
            return List.of();
        }
        List<Column> equivalent = equalities
                .computeIfAbsent(
                        ofProbe ? join.probe() : join.build(),
                        side -> collectEqualities(side, new EquivalenceClasses()))
                .classOf(route.column());
        return join.keys().stream()
                .filter(key ->
                        key.nulls() != NullRule.UNKNOWN && equivalent.contains(ofProbe ? key.probe() : key.build()))
                .map(key -> intoProbe ? key.probe() : key.build())
                .toList();
    }

    /** Removing a build row of an ASOF join would make another row the nearest. */
    private static boolean mayFilterBuildSide(PhysicalJoin join, Column column) {
        return !join.kind().padsRight()
                && join.algorithm() != JoinAlgorithm.ASOF
                && join.build().columns().contains(column);
    }
    /** The columns that the inner joins at the top of a plan have made equal in all its rows. */
    private static EquivalenceClasses collectEqualities(PhysicalPlan plan, EquivalenceClasses equal) {
        if (plan instanceof PhysicalJoin join) {
            if (join.kind() == JoinKind.INNER) {
                join.keys().forEach(key -> equal.add(key.probe(), key.build()));
            }
            // The columns of a padded side are all NULL together, so they stay equivalent.
            join.inputs().forEach(input -> collectEqualities(input, equal));
        } else if (plan instanceof PhysicalFilter || plan instanceof PhysicalProject) {
            collectEqualities(plan.inputs().get(0), equal);
        }
        return equal;
    }

    private static boolean isLongInteger(Type type) {
        return type.isInteger() && type.storage() == Storage.LONG;
    }

    private static boolean canFail(PhysicalPlan node) {
        return (node instanceof PhysicalJoin join && join.kind() == JoinKind.SINGLE)
                || node.expressions().stream().anyMatch(Conditions::needsGuard);
    }
}
