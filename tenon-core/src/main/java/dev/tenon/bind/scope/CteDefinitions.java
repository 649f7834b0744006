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
 * The uncorrelated WITH items of a statement. Since they read nothing around them, all are defined at the top of the
 * plan, wherever they were written.
 */
public final class CteDefinitions {
    /** Each may read those before it. */
    private final List<Definition> definitions = new ArrayList<>();

    /** For each item that has become a {@link LogicalWorkTableScan}, by its id: the definition of that work table. */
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

    /** The plan under the definitions that it needs. */
    public LogicalPlan wrap(LogicalPlan body) {
        return wrap(body, 0, index -> {});
    }

    /**
     * As {@link #around(LogicalPlan)}, for a part of a recursion, which has its own copies of the definitions. Those
     * before {@code firstOwn} were written outside it, and are materialized if they are volatile.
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

    /** The reads in a plan, and those in the definitions that it reads, which may be inlined. */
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
