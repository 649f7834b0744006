package dev.tenon.bind.scope;

import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.plan.Alias;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalSharedScan;
import dev.tenon.plan.logical.LogicalWith;
import dev.tenon.plan.logical.LogicalWorkTableScan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntConsumer;

/**
 * The uncorrelated CTEs of a statement. They reference no enclosing query, so all are defined at the root of the plan,
 * wherever they were written.
 */
public final class CteDefinitions {
    /** In dependency order: each may read those before it. */
    private final List<Definition> definitions = new ArrayList<>();

    /**
     * For each CTE that was replaced by a {@link LogicalWorkTableScan}, by the CTE's id: the definition of that work
     * table.
     */
    private final Map<Integer, Definition> materialized = new HashMap<>();

    private record Definition(int id, String name, LogicalPlan plan) {
        LogicalPlan wrap(LogicalPlan body) {
            return new LogicalWith(id, name, plan, body);
        }
    }

    public void define(int id, String name, LogicalPlan plan) {
        definitions.add(new Definition(id, name, plan));
    }

    /** The number of definitions so far. */
    public int size() {
        return definitions.size();
    }

    /** Wraps the plan in a {@link LogicalWith} for each CTE that it reads, directly or through another. */
    public LogicalPlan wrap(LogicalPlan body) {
        return wrap(body, 0, index -> {});
    }

    /**
     * As {@link #wrap(LogicalPlan)}, for the anchor or step of a recursive CTE, which gets its own copies of the
     * definitions. Those before {@code firstOwn} are outside the recursion, and are materialized if volatile, so that
     * all iterations see the same rows.
     */
    public LogicalPlan wrapRecursive(LogicalPlan part, int firstOwn, ColumnFactory ids) {
        return wrap(part, firstOwn, index -> materializeIfVolatile(index, ids));
    }

    private LogicalPlan wrap(LogicalPlan body, int firstOwn, IntConsumer onOuterRead) {
        Set<Integer> needed = new HashSet<>();
        collectScans(body, needed);
        LogicalPlan plan = body;
        for (int i = definitions.size() - 1; i >= 0; i--) {
            int id = definitions.get(i).id();
            if (needed.contains(id)) {
                if (i < firstOwn) {
                    onOuterRead.accept(i);
                }
                collectScans(definitions.get(i).plan(), needed);
                plan = definitions.get(i).wrap(plan);
            }
            Definition rows = i < firstOwn ? null : materialized.get(id);
            if (rows != null && LogicalPlans.readsWorkTable(plan, rows.id())) {
                plan = rows.wrap(plan);
            }
        }
        return plan;
    }

    private void materializeIfVolatile(int index, ColumnFactory ids) {
        Definition item = definitions.get(index);
        if (!LogicalPlans.isVolatile(item.plan())) {
            return;
        }
        List<Column> columns = item.plan().columns();
        Definition rows = new Definition(ids.nextId(), item.name(), wrapRecursive(item.plan(), index, ids));
        LogicalPlan scan =
                new LogicalWorkTableScan(rows.id(), item.name(), new Alias(item.name(), ids.nextId()), columns);
        materialized.put(item.id(), rows);
        definitions.set(index, new Definition(item.id(), item.name(), scan));
    }

    /** The aliases of the scans in a plan and in the CTEs that it reads, which the optimizer may inline. */
    public Set<Alias> scannedAliases(LogicalPlan plan) {
        return LogicalPlans.aliases(wrap(plan));
    }

    private static void collectScans(LogicalPlan plan, Set<Integer> ids) {
        if (plan instanceof LogicalSharedScan scan) {
            ids.add(scan.id());
        }
        for (LogicalPlan input : plan.inputs()) {
            collectScans(input, ids);
        }
    }
}
