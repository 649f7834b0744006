package dev.tenon.optimize.rewrite;

import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.optimize.tree.Lists;
import dev.tenon.optimize.tree.NodeMapper;
import dev.tenon.optimize.tree.Plans;
import dev.tenon.plan.Alias;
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
 * Runs a grouping once that the plan has twice, as when a view's rows are compared with their own maximum.
 *
 * <pre>
 * Join                          With g = Aggregate[k; sum(x)] R
 *   Aggregate[k; sum(x)] R   =&gt;   Join
 *   Aggregate[max(sum)]             SharedScan g
 *     Aggregate[k; sum(x)] R        Aggregate[max(sum)] SharedScan g
 * </pre>
 *
 * A shared grouping gets no runtime filters from its readers. So one copy must be summarized again, which as a rule takes
 * all its groups anyway.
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
                    && beneathProjections(summary.input()) instanceof LogicalAggregate grouping) {
                List<LogicalPlan> rivals = groupingsBySize.getOrDefault(
                        LogicalPlans.nodes(grouping).size(), List.of());
                if (rivals.size() > 1 && isSelfContained(grouping) && !holdsHintedTable(grouping)) {
                    LogicalPlan shape = shapeOf(grouping);
                    Predicate<LogicalPlan> isCopy = other -> other instanceof LogicalAggregate rival
                            && rival.columns().size() == grouping.columns().size()
                            && !holdsHintedTable(rival)
                            && shapeOf(rival).equals(shape);
                    if (Lists.filter(rivals, isCopy).size() > 1) {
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

    private static LogicalPlan beneathProjections(LogicalPlan plan) {
        return plan instanceof LogicalProject project ? beneathProjections(project.input()) : plan;
    }

    /** Whether it can move to the top of the plan, and gives the same groups each time. */
    private static boolean isSelfContained(LogicalAggregate grouping) {
        return LogicalPlans.nodes(grouping).stream()
                .allMatch(node -> !(node instanceof LogicalSharedScan) && LogicalPlans.isDeterministic(node));
    }

    /** The plan without what tells its copies apart: its columns are numbered in order, and its scans have no names. */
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
