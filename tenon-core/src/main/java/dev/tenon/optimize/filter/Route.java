package dev.tenon.optimize.filter;

import dev.tenon.expression.Call;
import dev.tenon.expression.Cast;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.function.UserFunction;
import dev.tenon.optimize.tree.Conditions;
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
import dev.tenon.plan.physical.PhysicalProject;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.plan.physical.PhysicalSort;
import dev.tenon.plan.physical.PhysicalUnionAll;
import dev.tenon.plan.physical.PhysicalUnnest;
import dev.tenon.plan.physical.PhysicalWindow;
import dev.tenon.plan.physical.PhysicalWith;
import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import dev.tenon.vector.Keys;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * A runtime filter that is being pushed down a plan, with its keys in terms of the current node's columns.
 *
 * <p>A filter may be pushed into a node's input if that changes only output rows that fail the filter, because its producer
 * drops all of those. A projection is passed by putting its expressions into the keys, unless they are volatile. Such a key may
 * then be computed for a row that would never have reached the projection; the scan lets the rows pass if that fails.
 *
 * @param guarding whether it has passed an expression that can fail, which must not see any additional row
 * @param ofOneBucket whether it is rebuilt for each bucket, and so must not reach an input that all buckets share
 * @param minRows the size of the smallest table for which it is worth testing
 */
record Route(RuntimeFilter filter, boolean guarding, boolean ofOneBucket, double minRows) {
    Route(RuntimeFilter filter) {
        this(filter, false, false, 0);
    }

    Route withId(int id) {
        return new Route(new RuntimeFilter(id, filter.kind(), filter.keys()), guarding, ofOneBucket, minRows);
    }

    Route to(List<Expression> keys, boolean passedGuard) {
        return new Route(filter.withKeys(keys), guarding || passedGuard, ofOneBucket, minRows);
    }

    boolean appliesTo(PhysicalPlan.NamedLeaf leaf) {
        return leaf instanceof PhysicalScan scan
                ? scan.rows() >= minRows || (double) scan.source().rowCount() >= minRows
                : leaf.rows() >= minRows && filter.kind() != RuntimeFilter.Kind.TOP_N;
    }

    /** The leaves of the plan that would apply the filter. */
    List<PhysicalPlan> leaves(PhysicalPlan plan) {
        List<PhysicalPlan> leaves = new ArrayList<>();
        collectLeaves(plan, List.of(this), leaves);
        return leaves;
    }

    /** Pushes the routes from a node's output into one of its inputs. */
    static List<Route> descend(PhysicalPlan node, int input, List<Route> routes) {
        if (routes.isEmpty()) {
            return routes;
        }
        boolean canFail = canFail(node);
        JoinCrossing crossing = node instanceof PhysicalJoin join ? new JoinCrossing(join, input == 0) : null;
        Set<Route> next = new LinkedHashSet<>();
        for (Route route : routes) {
            boolean isBound = route.filter.kind() == RuntimeFilter.Kind.TOP_N;
            if (isBound && !TopNBoundPushdown.streams(node, input)) {
                continue;
            }
            List<List<Expression>> choices = Lists.map(
                    route.filter.keys(),
                    key -> crossing == null ? below(node, input, key) : crossing.sources(key, route));
            List<Expression> keys = choices.stream()
                    .takeWhile(choice -> !choice.isEmpty())
                    .map(choice -> choice.get(0))
                    .toList();
            if (choices.size() == 1) {
                choices.get(0).forEach(key -> next.add(route.to(List.of(key), canFail)));
            } else if (isBound || keys.size() == choices.size()) {
                next.add(route.to(keys, canFail));
            }
        }
        // A constant would also pass an aggregation without keys, whose one row no filter may change.
        return Lists.filter(next, route -> !route.filter.columns().isEmpty());
    }

    /** Whether a scan may compute the key once more. A user's function is promised one call for each row. */
    static boolean isRepeatable(Expression key) {
        return !Expressions.anyNode(
                key,
                node -> node instanceof Call call
                        && (!call.function().isDeterministic() || call.function() instanceof UserFunction));
    }

    /** The key without an outermost widening integer cast, because both types have the same vector representation. */
    static Expression withoutWidening(Expression key) {
        return key instanceof Cast cast
                        && isLongInteger(cast.type())
                        && isLongInteger(cast.input().type())
                        && !Expressions.canFail(
                                new Cast(new Column(-1, "any", cast.input().type()), cast.type(), false))
                ? withoutWidening(cast.input())
                : key;
    }

    /** Whether rows that are equal in the key's columns are sure to be equal in the key. */
    static boolean respectsEquality(Expression key) {
        return key instanceof Column
                || Expressions.columnsOf(key).stream().allMatch(column -> Keys.equalValuesAreIdentical(column.type()));
    }

    private static void collectLeaves(PhysicalPlan plan, List<Route> routes, List<PhysicalPlan> leaves) {
        if (plan instanceof PhysicalPlan.NamedLeaf leaf) {
            if (routes.stream().anyMatch(route -> route.appliesTo(leaf))) {
                leaves.add(leaf);
            }
        } else if (!routes.isEmpty()) {
            List<PhysicalPlan> inputs = plan.inputs();
            for (int index = 0; index < inputs.size(); index++) {
                collectLeaves(inputs.get(index), descend(plan, index, routes), leaves);
            }
        }
    }

    /** The key in terms of one input of a node that is not a join; empty if it may not be tested there. */
    private static List<Expression> below(PhysicalPlan node, int input, Expression key) {
        if (node instanceof PhysicalProject project) {
            List<Column> columns = project.columns();
            return substituted(
                    key,
                    column -> project.assignments().get(columns.indexOf(column)).value());
        } else if (node instanceof PhysicalMultiwayJoin join && key instanceof Column column) {
            return List.copyOf(join.sourcesOf(column, input));
        } else if (node instanceof PhysicalUnionAll union) {
            List<Column> columns = union.inputs().get(input).columns();
            return substituted(key, column -> columns.get(union.columns().indexOf(column)));
        }
        boolean passes = node instanceof PhysicalFilter
                || node instanceof PhysicalDistribute
                || (node instanceof PhysicalAggregate aggregate && isSameWithinGroups(key, aggregate.keys()))
                || (node instanceof PhysicalWindow window && isSameWithinGroups(key, window.partition()))
                || (node instanceof PhysicalExpand expand
                        && Conditions.readsOnly(key, expand.input().columns()))
                || (node instanceof PhysicalUnnest unnest && Conditions.readsOnly(key, unnest.passed()))
                || (node instanceof PhysicalSort sort && sort.offset() == 0 && sort.count() == Long.MAX_VALUE)
                || (node instanceof PhysicalWith && input == 1);
        return passes ? List.of(key) : List.of();
    }

    private static List<Expression> substituted(Expression key, Function<Column, Expression> definition) {
        if (key instanceof Column column && definition.apply(column) instanceof Column source) {
            return List.of(source);
        }
        Map<Column, Expression> definitions = new HashMap<>();
        Expressions.columnsOf(key).forEach(column -> definitions.put(column, definition.apply(column)));
        return Conditions.belowProjection(key, definitions)
                .filter(Route::isRepeatable)
                .map(Route::withoutWidening)
                .stream()
                .toList();
    }

    private static boolean isSameWithinGroups(Expression key, List<Column> groupKeys) {
        return Conditions.readsOnly(key, groupKeys) && respectsEquality(key);
    }

    private static boolean isLongInteger(Type type) {
        return type.isInteger() && type.storage() == Storage.LONG;
    }

    private static boolean canFail(PhysicalPlan node) {
        return (node instanceof PhysicalJoin join && join.kind() == JoinKind.SINGLE)
                || node.expressions().stream().anyMatch(Conditions::needsGuard);
    }
}
