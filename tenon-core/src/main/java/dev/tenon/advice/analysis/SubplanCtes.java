package dev.tenon.advice.analysis;

import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalPlans;
import dev.tenon.plan.logical.LogicalSharedScan;
import dev.tenon.plan.logical.LogicalWith;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.plan.physical.PhysicalSharedScan;
import dev.tenon.plan.physical.PhysicalWith;
import java.util.List;

/** Makes a subplan runnable by itself, by wrapping it in the definitions of the shared CTEs that it reads. */
final class SubplanCtes {
    private SubplanCtes() {}

    static PhysicalPlan attach(PhysicalPlan part, PhysicalPlan whole) {
        List<PhysicalWith> all = PhysicalPlans.nodes(whole, PhysicalWith.class);
        PhysicalPlan plan = part;
        for (int index = all.size() - 1; index >= 0; index--) {
            PhysicalWith with = all.get(index);
            if (PhysicalPlans.nodes(plan, PhysicalSharedScan.class).stream().anyMatch(scan -> scan.id() == with.id())
                    && PhysicalPlans.nodes(plan, PhysicalWith.class).stream().noneMatch(own -> own.id() == with.id())) {
                plan = new PhysicalWith(with.id(), with.name(), with.definition(), List.of(), plan, plan.rows());
            }
        }
        return plan;
    }

    static LogicalPlan attach(LogicalPlan part, LogicalPlan whole) {
        List<LogicalPlan> own = LogicalPlans.nodes(part);
        List<LogicalPlan> all = LogicalPlans.nodes(whole);
        LogicalPlan plan = part;
        for (int index = all.size() - 1; index >= 0; index--) {
            if (all.get(index) instanceof LogicalWith with
                    && LogicalPlans.nodes(plan).stream()
                            .anyMatch(node -> node instanceof LogicalSharedScan scan && scan.id() == with.id())
                    && own.stream().noneMatch(node -> node instanceof LogicalWith other && other.id() == with.id())) {
                plan = new LogicalWith(with.id(), with.name(), with.definition(), plan);
            }
        }
        return plan;
    }
}
