package dev.tenon.optimize.filter;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.optimize.tree.Conditions;
import dev.tenon.optimize.tree.OptimizerContext;
import dev.tenon.plan.Lists;
import dev.tenon.plan.RuntimeFilter;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.plan.physical.PhysicalSharedScan;
import dev.tenon.plan.physical.PhysicalSort;
import dev.tenon.plan.physical.PhysicalWith;
import dev.tenon.setting.Setting;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Places runtime filters (sideways information passing). Each filter that a join {@linkplain JoinFilters makes} is pushed to
 * every scan on its probe side that it can safely {@linkplain Route reach}.
 *
 * <pre>
 * Join[l.part = p.id]  makes #1 of p.id
 *   Join LEFT [l.part = x.part]
 *     Scan l           uses #1 on l.part
 *     Aggregate[x.part]
 *       Project[x.part := upper(code)]
 *         Scan x       uses #1 on upper(code)
 *   Scan p
 * </pre>
 *
 * A filter never passes a limit, and never enters a definition that has other readers: it is then tested at the shared scan. A
 * scan waits only for filters from nodes above it, so waiting cannot deadlock.
 */
public final class RuntimeFilterPlacement {
    /** A filter that is seldom selective, or that pays by skipping splits, is not worth its setup for fewer batches than this. */
    private static final int LARGE_TABLE_BATCHES = 8;

    /** Null when an existing filter is only being attached. */
    private final @Nullable OptimizerContext context;

    public RuntimeFilterPlacement(@Nullable OptimizerContext context) {
        this.context = context;
    }

    /** The column that has the same values as this expression: itself, or the operand of a widening integer cast. */
    public static Optional<Column> filteredColumn(Expression value) {
        return Route.withoutWidening(value) instanceof Column column ? Optional.of(column) : Optional.empty();
    }

    /** Whether a filter on this expression of the plan's columns would be tested in a scan. */
    public static boolean reachesScan(PhysicalPlan plan, Expression key) {
        return Conditions.readsOnly(key, plan.columns())
                && Route.isRepeatable(key)
                && !new Route(new RuntimeFilter(0, key)).leaves(plan).isEmpty();
    }

    /** Whether a key may be computed once more, for a filter. */
    public static boolean isRepeatable(Expression key) {
        return Route.isRepeatable(key);
    }

    /** Pushes a filter that is built elsewhere to the scans that it reaches. Its keys read the plan's columns. */
    public static PhysicalPlan attach(PhysicalPlan plan, RuntimeFilter filter) {
        Route route = new Route(filter.withKeys(Lists.map(filter.keys(), Route::withoutWidening)));
        return new RuntimeFilterPlacement(null).place(plan, List.of(route));
    }

    public PhysicalPlan apply(PhysicalPlan plan) {
        return place(plan, List.of());
    }

    private PhysicalPlan place(PhysicalPlan plan, List<Route> routes) {
        if (plan instanceof PhysicalPlan.NamedLeaf leaf) {
            return leaf.withRuntimeFilters(Lists.union(
                    leaf.runtimeFilters(),
                    Lists.map(Lists.filter(routes, route -> route.appliesTo(leaf)), Route::filter)));
        } else if (plan instanceof PhysicalWith with) {
            PhysicalPlan body = place(with.body(), routes);
            return with.withInputs(List.of(place(with.definition(), intoDefinition(with.id(), body, routes)), body));
        } else if (context != null && plan instanceof PhysicalJoin join) {
            JoinFilters own = new JoinFilters(join, context.columns(), largeTableRows(context));
            return join.withRuntimeFilters(Lists.concat(join.runtimeFilters(), own.made()))
                    .withInputs(
                            place(join.probe(), Lists.concat(own.routes(), Route.descend(join, 0, routes))),
                            place(join.build(), Route.descend(join, 1, routes)));
        } else if (context != null && plan instanceof PhysicalSort sort) {
            List<Route> own = TopNBoundPushdown.routeOf(sort, largeTableRows(context), context).stream()
                    .toList();
            return sort.withRuntimeFilters(Lists.concat(sort.runtimeFilters(), Lists.map(own, Route::filter)))
                    .withInput(place(sort.input(), Lists.concat(own, Route.descend(sort, 0, routes))));
        }
        List<PhysicalPlan> inputs = plan.inputs();
        return plan.withInputs(IntStream.range(0, inputs.size())
                .mapToObj(index -> place(inputs.get(index), Route.descend(plan, index, routes)))
                .toList());
    }

    private static double largeTableRows(OptimizerContext context) {
        return (double) LARGE_TABLE_BATCHES * context.settings().get(Setting.BATCH_SIZE);
    }

    /** The filters that may enter a WITH definition: those that come from above it and reach its only reader. */
    private static List<Route> intoDefinition(int id, PhysicalPlan body, List<Route> routes) {
        List<PhysicalSharedScan> readers = routes.isEmpty()
                ? List.of()
                : Lists.filter(PhysicalPlans.nodes(body, PhysicalSharedScan.class), scan -> scan.id() == id);
        if (readers.size() != 1) {
            return List.of();
        }
        PhysicalSharedScan reader = readers.get(0);
        Map<Column, Column> sources = Lists.zip(reader.columns(), reader.sources());
        return reader.runtimeFilters().stream()
                .flatMap(filter -> routes.stream()
                        .filter(route -> route.filter().id() == filter.id())
                        .limit(1)
                        .map(route ->
                                route.to(Lists.map(filter.keys(), key -> Expressions.substitute(key, sources)), true)))
                .toList();
    }
}
