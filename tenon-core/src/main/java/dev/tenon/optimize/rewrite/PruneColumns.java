package dev.tenon.optimize.rewrite;

import static dev.tenon.expression.Expressions.columnsOf;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.optimize.tree.OptimizerContext;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.optimize.tree.Rule;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.Lists;
import dev.tenon.plan.WindowCall;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalAsOfJoin;
import dev.tenon.plan.logical.LogicalDependentJoin;
import dev.tenon.plan.logical.LogicalDistribute;
import dev.tenon.plan.logical.LogicalExpand;
import dev.tenon.plan.logical.LogicalFilter;
import dev.tenon.plan.logical.LogicalJoin;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalScan;
import dev.tenon.plan.logical.LogicalSetOperation;
import dev.tenon.plan.logical.LogicalSharedScan;
import dev.tenon.plan.logical.LogicalSort;
import dev.tenon.plan.logical.LogicalUnnest;
import dev.tenon.plan.logical.LogicalValues;
import dev.tenon.plan.logical.LogicalWindow;
import dev.tenon.plan.logical.LogicalWith;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Removes unused columns with the work that computes them, and sorts whose order is discarded. It also applies {@link
 * RemoveUnusedJoin}.
 *
 * <pre>
 * Aggregate[count(*)]                 Aggregate[count(*)]
 *   Sort[a]                      =>     Scan t()
 *     Project[a, c = a + b]
 *       Scan t(a, b)
 * </pre>
 */
public final class PruneColumns {
    /** The columns of each definition that its readers need. */
    private final Map<Integer, Set<Column>> shared = new HashMap<>();

    private final OptimizerContext context;

    private PruneColumns(OptimizerContext context) {
        this.context = context;
    }

    public static LogicalPlan apply(LogicalPlan plan, OptimizerContext context) {
        return new PruneColumns(context).prune(plan, Set.copyOf(plan.columns()), true);
    }

    /** {@code needed} may hold columns of other plans too. {@code ordered} says whether the order of the rows counts. */
    private LogicalPlan prune(LogicalPlan plan, Set<Column> needed, boolean ordered) {
        if (plan instanceof LogicalWith with) {
            LogicalPlan body = prune(with.body(), needed, ordered);
            LogicalPlan definition = prune(with.definition(), shared.getOrDefault(with.id(), Set.of()), true);
            return new LogicalWith(with.id(), with.name(), definition, body);
        } else if (plan instanceof LogicalSetOperation union) {
            return pruneUnion(union, needed, ordered);
        } else if (plan instanceof LogicalSort sort && !ordered) {
            return prune(sort.input(), needed, false);

        } else if (plan instanceof LogicalWindow window && Collections.disjoint(window.definedColumns(), needed)) {
            return prune(window.input(), needed, false);
        }
        Optional<LogicalPlan> withoutJoin = plan instanceof LogicalJoin join && context.enabled(Rule.REMOVE_UNUSED_JOIN)
                ? RemoveUnusedJoin.replacement(join, needed)
                : Optional.empty();
        if (withoutJoin.isPresent()) {
            context.fired(Rule.REMOVE_UNUSED_JOIN);
            return prune(withoutJoin.get(), needed, false);
        }
        LogicalPlan node = pruneOutputs(plan, needed);
        Set<Column> read = new HashSet<>(columnsOf(node.expressions()));
        if (Plans.passesColumns(node)) {
            read.addAll(needed);
        }
        if (node instanceof LogicalDependentJoin join) {
            LogicalPlan right = prune(join.right(), read, false);
            read.addAll(LogicalPlans.freeColumns(right));
            return join.withInputs(List.of(prune(join.left(), read, false), right));
        }
        boolean inputOrdered = needsInputOrder(node, ordered);
        LogicalPlan pruned = Plans.mapInputs(node, input -> prune(input, read, inputOrdered));
        return pruned instanceof LogicalProject project ? simplify(project) : pruned;
    }

    /** Only a node that is known to discard the order of its input lets a sort below it be removed. */
    private static boolean needsInputOrder(LogicalPlan node, boolean outputOrdered) {
        if (node instanceof LogicalProject || node instanceof LogicalFilter || node instanceof LogicalUnnest) {
            return outputOrdered || node.expressions().stream().anyMatch(Expressions::dependsOnRowOrder);
        } else if (node instanceof LogicalWindow window
                && window.partition().isEmpty()
                && window.order().isEmpty()) {
            // row_number() OVER () numbers the rows as they come.
            return !window.calls().stream().allMatch(WindowCall.Aggregating.class::isInstance);
        }
        return !(node instanceof LogicalJoin
                || node instanceof LogicalAsOfJoin
                || node instanceof LogicalAggregate
                || node instanceof LogicalExpand
                || node instanceof LogicalWindow
                || node instanceof LogicalSort
                || node instanceof LogicalDistribute);
    }

    private LogicalPlan pruneOutputs(LogicalPlan plan, Set<Column> needed) {
        if (plan instanceof LogicalScan scan) {
            return new LogicalScan(
                    scan.source(), scan.alias(), pick(scan.columns(), scan, needed), pick(scan.fields(), scan, needed));
        } else if (plan instanceof LogicalValues values) {
            return new LogicalValues(
                    pick(values.columns(), values, needed), Lists.map(values.rows(), row -> pick(row, values, needed)));
        } else if (plan instanceof LogicalSharedScan scan) {
            List<Column> sources = pick(scan.sources(), scan, needed);
            shared.computeIfAbsent(scan.id(), id -> new HashSet<>()).addAll(sources);
            return new LogicalSharedScan(scan.id(), scan.alias(), pick(scan.columns(), scan, needed), sources);
        } else if (plan instanceof LogicalProject project) {
            return new LogicalProject(project.input(), pick(project.assignments(), project, needed));
        } else if (plan instanceof LogicalExpand expand) {
            return new LogicalExpand(
                    expand.input(),
                    pick(expand.columns(), expand, needed),
                    Lists.map(expand.projections(), row -> pick(row, expand, needed)));
        } else if (plan instanceof LogicalWindow window) {
            List<WindowCall> calls = Lists.filter(window.calls(), call -> needed.contains(call.column()));
            return new LogicalWindow(window.input(), window.partition(), window.order(), calls);
        } else if (plan instanceof LogicalAggregate aggregate) {
            List<AggregateCall> calls = Lists.filter(aggregate.aggregates(), call -> needed.contains(call.column()));
            return calls.isEmpty() && aggregate.keys().isEmpty()
                    ? new LogicalValues(List.of(), List.of(List.of()))
                    : new LogicalAggregate(aggregate.input(), aggregate.keys(), calls);
        }
        return plan;
    }

    private LogicalPlan pruneUnion(LogicalSetOperation union, Set<Column> needed, boolean ordered) {
        List<LogicalPlan> inputs = Lists.map(union.inputs(), input -> {
            List<Column> kept = pick(input.columns(), union, needed);
            return Nodes.select(prune(input, Set.copyOf(kept), ordered), kept);
        });
        return Nodes.unionAll(inputs, pick(union.columns(), union, needed));
    }

    /** Drops a projection that computes nothing, and merges one that only renames into the projection below it. */
    private static LogicalPlan simplify(LogicalProject project) {
        if (project.assignments().stream().noneMatch(Assignment::isNew)) {
            return project.input();
        }
        List<Expression> values = Lists.map(project.assignments(), Assignment::value);
        boolean renames = values.stream().allMatch(Column.class::isInstance)
                && Set.copyOf(values).size() == values.size();
        // Merging a column of an outer query into the lower projection would draw its volatile calls for each outer
        // value.
        if (renames
                && project.input() instanceof LogicalProject lower
                && (LogicalPlans.isDeterministic(lower) || lower.columns().containsAll(values))) {
            Map<Column, Expression> definitions = Nodes.definitions(lower.assignments());
            return new LogicalProject(
                    lower.input(),
                    Nodes.assign(
                            project.columns(), Lists.map(values, value -> Expressions.substitute(value, definitions))));
        }
        return project;
    }

    /** The items at the positions of the plan's needed columns. */
    private static <T> List<T> pick(List<T> items, LogicalPlan plan, Set<Column> needed) {
        List<Column> columns = plan.columns();
        return IntStream.range(0, items.size())
                .filter(position -> needed.contains(columns.get(position)))
                .mapToObj(items::get)
                .toList();
    }
}
