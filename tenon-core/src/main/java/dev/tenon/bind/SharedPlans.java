package dev.tenon.bind;

import dev.tenon.plan.Alias;
import dev.tenon.plan.LogicalPlan;
import dev.tenon.plan.LogicalPlans;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The uncorrelated WITH items of a statement. Since they read nothing around them, all are defined at the top of the
 * plan, wherever they were written.
 */
final class SharedPlans {
    /** Each may read those before it. */
    private final List<Definition> definitions = new ArrayList<>();

    private record Definition(int id, String name, LogicalPlan plan) {}

    void define(int id, String name, LogicalPlan plan) {
        definitions.add(new Definition(id, name, plan));
    }

    /** The plan under the definitions that it needs. */
    LogicalPlan around(LogicalPlan body) {
        Set<Integer> needed = new HashSet<>();
        collectScans(body, needed);
        LogicalPlan plan = body;
        for (int i = definitions.size() - 1; i >= 0; i--) {
            Definition definition = definitions.get(i);
            if (needed.contains(definition.id())) {
                collectScans(definition.plan(), needed);
                plan = new LogicalPlan.With(definition.id(), definition.name(), definition.plan(), plan);
            }
        }
        return plan;
    }

    /** The reads in a plan, and those in the definitions that it reads, which may be inlined. */
    Set<Alias> aliasesBeneath(LogicalPlan plan) {
        return LogicalPlans.aliases(around(plan));
    }

    private static void collectScans(LogicalPlan plan, Set<Integer> ids) {
        if (plan instanceof LogicalPlan.SharedScan scan) {
            ids.add(scan.id());
        }
        for (LogicalPlan input : LogicalPlans.inputs(plan)) {
            collectScans(input, ids);
        }
    }
}
