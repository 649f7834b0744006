package dev.tenon.optimize.rewrite;

import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.optimize.tree.NodeMapper;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.Alias;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalAggregate;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalProject;
import dev.tenon.plan.logical.LogicalScan;
import dev.tenon.plan.logical.LogicalSharedScan;
import dev.tenon.plan.logical.LogicalWith;
import dev.tenon.plan.logical.LogicalWorkTableScan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Computes an aggregation once that occurs several times, as when a view's rows are compared with their own maximum.
 *
 * <pre>
 * Join                          With g = Aggregate[k; sum(x)] R
 *   Aggregate[k; sum(x)] R   =&gt;   Join
 *   Aggregate[max(sum)]             SharedScan g
 *     Aggregate[k; sum(x)] R        Aggregate[max(sum)] SharedScan g
 * </pre>
 *
 * A shared aggregation gets no runtime filters from its readers. So the rule requires that one copy is aggregated
 * again, which usually needs all its groups anyway.
 *
 * @param hinted the tables that join hints name. A copy that reads one is left alone, or its hint would be lost.
 */
public record ShareRepeatedGroupings(ColumnFactory columns, Set<Alias> hinted) {
    private static final String NAME = "repeated";

    public LogicalPlan apply(LogicalPlan plan) {
        Map<Integer, List<LogicalPlan>> groupingsBySize = new HashMap<>();
        collectGroupings(plan, groupingsBySize);
        for (LogicalPlan node : LogicalPlans.nodes(plan)) {
            if (node instanceof LogicalAggregate summary
                    && belowProjections(summary.input()) instanceof LogicalAggregate grouping) {
                List<LogicalPlan> candidates = groupingsBySize.getOrDefault(
                        LogicalPlans.nodes(grouping).size(), List.of());
                if (candidates.size() > 1 && isSelfContained(grouping) && !holdsHintedTable(grouping)) {
                    LogicalPlan shape = shapeOf(grouping);
                    Predicate<LogicalPlan> isCopy = other -> other instanceof LogicalAggregate candidate
                            && candidate.columns().size() == grouping.columns().size()
                            && !holdsHintedTable(candidate)
                            && shapeOf(candidate).equals(shape);
                    if (Lists.filter(candidates, isCopy).size() > 1) {
                        return apply(share(plan, grouping, isCopy));
                    }
                }
            }
        }
        return plan;
    }

    /** Returns the number of the plan's nodes. Only groupings of one size can be copies of each other. */
    private static int collectGroupings(LogicalPlan plan, Map<Integer, List<LogicalPlan>> bySize) {
        int size = 1;
        for (LogicalPlan input : plan.inputs()) {
            size += collectGroupings(input, bySize);
        }
        if (plan instanceof LogicalAggregate) {
            bySize.computeIfAbsent(size, first -> new ArrayList<>()).add(plan);
        }
        return size;
    }

    private LogicalPlan share(LogicalPlan plan, LogicalAggregate grouping, Predicate<LogicalPlan> isCopy) {
        int id = columns.nextId();
        LogicalPlan definition = NodeMapper.renameInTree(
                grouping, Lists.zip(grouping.columns(), Lists.map(grouping.columns(), columns::copy)));
        return new LogicalWith(
                id,
                NAME,
                definition,
                Plans.rewrite(
                        plan,
                        node -> isCopy.test(node)
                                ? new LogicalSharedScan(
                                        id, new Alias(NAME, columns.nextId()), node.columns(), definition.columns())
                                : node));
    }

    private boolean holdsHintedTable(LogicalAggregate grouping) {
        return !hinted.isEmpty() && !Collections.disjoint(hinted, LogicalPlans.aliases(grouping));
    }

    private static LogicalPlan belowProjections(LogicalPlan plan) {
        return plan instanceof LogicalProject project ? belowProjections(project.input()) : plan;
    }

    /** Whether the aggregation can be hoisted to the root, and is deterministic. */
    private static boolean isSelfContained(LogicalAggregate grouping) {
        return LogicalPlans.nodes(grouping).stream()
                .allMatch(node -> !(node instanceof LogicalSharedScan) && LogicalPlans.isDeterministic(node));
    }

    /** A canonical form in which copies are equal: columns are numbered in order, and scans have no aliases. */
    private static LogicalPlan shapeOf(LogicalPlan plan) {
        Map<Column, Column> numbered = new HashMap<>();
        for (LogicalPlan node : LogicalPlans.nodes(plan)) {
            node.definedColumns()
                    .forEach(column -> numbered.put(column, new Column(-1 - numbered.size(), "", column.type())));
        }
        return Plans.rewrite(NodeMapper.renameInTree(plan, numbered), ShareRepeatedGroupings::withoutAlias);
    }

    private static LogicalPlan withoutAlias(LogicalPlan node) {
        Alias none = new Alias("", 0);
        if (node instanceof LogicalWorkTableScan scan) {
            return new LogicalWorkTableScan(scan.id(), scan.name(), none, scan.columns());
        }
        return node instanceof LogicalScan scan
                ? new LogicalScan(scan.source(), none, scan.columns(), scan.fields())
                : node;
    }
}
