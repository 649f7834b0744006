package dev.tenon.optimize.estimate;

import dev.tenon.expression.Column;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.Lists;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalProject;
import java.util.Collection;
import java.util.List;

/**
 * A physical plan for part of a query, with its estimate and cost.
 *
 * @param cost the work that shrinks when a runtime filter removes the plan's rows, in probes of a small hash table
 */
public record Subplan(PhysicalPlan plan, Estimate estimate, double cost) {
    /** The plan with unneeded columns projected away, for an operator that would buffer them. */
    public PhysicalPlan pruned(Collection<Column> needed) {
        return selecting(Lists.filter(plan.columns(), needed::contains));
    }

    /** The plan with exactly these columns, in this order. */
    public PhysicalPlan selecting(List<Column> columns) {
        return plan.columns().equals(columns)
                ? plan
                : new PhysicalProject(plan, Lists.map(columns, Assignment::keep), plan.rows());
    }
}
