package dev.tenon.optimize.estimate;

import dev.tenon.expression.Column;
import dev.tenon.optimize.tree.Lists;
import dev.tenon.plan.Assignment;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalProject;
import java.util.Collection;
import java.util.List;

/**
 * A finished part of a physical plan, with what the choices above it need to know.
 *
 * @param cost the work that shrinks when a runtime filter thins the plan's rows, in probes of a small hash table
 */
public record Subplan(PhysicalPlan plan, Estimate estimate, double cost) {
    /** The plan without the columns that are not needed, for an operator that would hold them. */
    public PhysicalPlan narrowed(Collection<Column> needed) {
        return selecting(Lists.filter(plan.columns(), needed::contains));
    }

    /** The plan with exactly these columns, in this order. */
    public PhysicalPlan selecting(List<Column> columns) {
        return plan.columns().equals(columns)
                ? plan
                : new PhysicalProject(plan, Lists.map(columns, Assignment::keep), plan.rows());
    }
}
