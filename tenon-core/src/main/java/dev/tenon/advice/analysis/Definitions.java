package dev.tenon.advice.analysis;

import dev.tenon.plan.LogicalPlan;
import dev.tenon.plan.LogicalPlans;
import dev.tenon.plan.PhysicalPlan;
import dev.tenon.plan.PhysicalPlans;
import java.util.List;

/** Makes a part of a plan able to run alone, by giving it the items of WITH that it reads. */
final class Definitions {
    private Definitions() {}

    static PhysicalPlan around(PhysicalPlan part, PhysicalPlan whole) {
        List<PhysicalPlan.With> all = PhysicalPlans.nodes(whole, PhysicalPlan.With.class);
        PhysicalPlan plan = part;
        for (int index = all.size() - 1; index >= 0; index--) {
            PhysicalPlan.With with = all.get(index);
            if (PhysicalPlans.nodes(plan, PhysicalPlan.SharedScan.class).stream()
                            .anyMatch(scan -> scan.id() == with.id())
                    && PhysicalPlans.nodes(plan, PhysicalPlan.With.class).stream()
                            .noneMatch(own -> own.id() == with.id())) {
                plan = new PhysicalPlan.With(with.id(), with.name(), with.definition(), List.of(), plan, plan.rows());
            }
        }
        return plan;
    }

    static LogicalPlan around(LogicalPlan part, LogicalPlan whole) {
        List<LogicalPlan> own = LogicalPlans.nodes(part);
        List<LogicalPlan> all = LogicalPlans.nodes(whole);
        LogicalPlan plan = part;
        for (int index = all.size() - 1; index >= 0; index--) {
            if (all.get(index) instanceof LogicalPlan.With with
                    && LogicalPlans.nodes(plan).stream()
                            .anyMatch(node -> node instanceof LogicalPlan.SharedScan scan && scan.id() == with.id())
                    && own.stream()
                            .noneMatch(node -> node instanceof LogicalPlan.With other && other.id() == with.id())) {
                plan = new LogicalPlan.With(with.id(), with.name(), with.definition(), plan);
            }
        }
        return plan;
    }
}
