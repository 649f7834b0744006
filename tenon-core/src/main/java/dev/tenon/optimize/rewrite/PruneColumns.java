package dev.tenon.optimize.rewrite;

import static dev.tenon.expression.Expressions.columnsOf;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.optimize.tree.Lists;
import dev.tenon.optimize.tree.Nodes;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.AggregateCall;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.LogicalPlan;
import dev.tenon.plan.LogicalPlan.Aggregate;
import dev.tenon.plan.LogicalPlan.DependentJoin;
import dev.tenon.plan.LogicalPlan.Filter;
import dev.tenon.plan.LogicalPlan.Join;
import dev.tenon.plan.LogicalPlan.Limit;
import dev.tenon.plan.LogicalPlan.Project;
import dev.tenon.plan.LogicalPlan.Scan;
import dev.tenon.plan.LogicalPlan.SetOperation;
import dev.tenon.plan.LogicalPlan.SharedScan;
import dev.tenon.plan.LogicalPlan.Sort;
import dev.tenon.plan.LogicalPlan.Values;
import dev.tenon.plan.LogicalPlan.Window;
import dev.tenon.plan.LogicalPlan.With;
import dev.tenon.plan.LogicalPlans;
import dev.tenon.plan.WindowCall;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Removes the columns that nothing reads, with the work that makes them, and the sorts whose order nothing sees.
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

    private PruneColumns() {}

    public static LogicalPlan apply(LogicalPlan plan) {
        return new PruneColumns().prune(plan, Set.copyOf(plan.columns()), true);
    }

    /** {@code needed} may hold columns of other plans too. {@code ordered} says whether the order of the rows counts. */
    private LogicalPlan prune(LogicalPlan plan, Set<Column> needed, boolean ordered) {
        if (plan instanceof With with) {
            LogicalPlan body = prune(with.body(), needed, ordered);
            LogicalPlan definition = prune(with.definition(), shared.getOrDefault(with.id(), Set.of()), true);
            return new With(with.id(), with.name(), definition, body);
        } else if (plan instanceof SetOperation union) {
            return pruneUnion(union, needed, ordered);
        } else if (plan instanceof Sort sort && !ordered) {
            return prune(sort.input(), needed, false);

        } else if (plan instanceof Window window && Collections.disjoint(LogicalPlans.columnsMadeBy(window), needed)) {
            return prune(window.input(), needed, false);
        }
        Optional<LogicalPlan> withoutJoin =
                plan instanceof Join join ? RemoveUnusedJoin.replacement(join, needed) : Optional.empty();
        if (withoutJoin.isPresent()) {
            return prune(withoutJoin.get(), needed, false);
        }
        LogicalPlan node = pruneOutputs(plan, needed);
        Set<Column> read = new HashSet<>(columnsOf(LogicalPlans.expressions(node)));
        if (Plans.passesColumns(node)) {
            read.addAll(needed);
        }
        if (node instanceof DependentJoin join) {
            LogicalPlan right = prune(join.right(), read, false);
            read.addAll(LogicalPlans.freeColumns(right));
            return Plans.withInputs(join, List.of(prune(join.left(), read, false), right));
        }
        boolean passesOrder = node instanceof Limit || (ordered && (node instanceof Project || node instanceof Filter));
        LogicalPlan pruned = Plans.mapInputs(node, input -> prune(input, read, passesOrder));
        return pruned instanceof Project project ? simplify(project) : pruned;
    }

    private LogicalPlan pruneOutputs(LogicalPlan plan, Set<Column> needed) {
        if (plan instanceof Scan scan) {
            return new Scan(
                    scan.source(), scan.alias(), pick(scan.columns(), scan, needed), pick(scan.fields(), scan, needed));
        } else if (plan instanceof Values values) {
            return new Values(
                    pick(values.columns(), values, needed), Lists.map(values.rows(), row -> pick(row, values, needed)));
        } else if (plan instanceof SharedScan scan) {
            List<Column> sources = pick(scan.sources(), scan, needed);
            shared.computeIfAbsent(scan.id(), id -> new HashSet<>()).addAll(sources);
            return new SharedScan(scan.id(), scan.alias(), pick(scan.columns(), scan, needed), sources);
        } else if (plan instanceof Project project) {
            return new Project(project.input(), pick(project.assignments(), project, needed));
        } else if (plan instanceof LogicalPlan.Expand expand) {
            return new LogicalPlan.Expand(
                    expand.input(),
                    pick(expand.columns(), expand, needed),
                    Lists.map(expand.projections(), row -> pick(row, expand, needed)));
        } else if (plan instanceof Window window) {
            List<WindowCall> calls = Lists.filter(window.calls(), call -> needed.contains(call.column()));
            return new Window(window.input(), window.partition(), window.order(), calls);
        } else if (plan instanceof Aggregate aggregate) {
            List<AggregateCall> calls = Lists.filter(aggregate.aggregates(), call -> needed.contains(call.column()));
            return calls.isEmpty() && aggregate.keys().isEmpty()
                    ? new Values(List.of(), List.of(List.of()))
                    : new Aggregate(aggregate.input(), aggregate.keys(), calls);
        }
        return plan;
    }

    private LogicalPlan pruneUnion(SetOperation union, Set<Column> needed, boolean ordered) {
        List<LogicalPlan> inputs = Lists.map(union.inputs(), input -> {
            List<Column> kept = pick(input.columns(), union, needed);
            return Nodes.select(prune(input, Set.copyOf(kept), ordered), kept);
        });
        return Nodes.unionAll(inputs, pick(union.columns(), union, needed));
    }

    /** Drops a projection that makes nothing, and merges one that only renames into the projection beneath it. */
    private static LogicalPlan simplify(Project project) {
        if (project.assignments().stream().noneMatch(Assignment::isNew)) {
            return project.input();
        }
        List<Expression> values = Lists.map(project.assignments(), Assignment::value);
        boolean renames = values.stream().allMatch(Column.class::isInstance)
                && Set.copyOf(values).size() == values.size();
        // With a column of an outer query beside them, the lower one's volatile calls would be drawn for each value of
        // it.
        if (renames
                && project.input() instanceof Project lower
                && (LogicalPlans.isDeterministic(lower) || lower.columns().containsAll(values))) {
            Map<Column, Expression> definitions = Nodes.definitions(lower.assignments());
            return new Project(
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
