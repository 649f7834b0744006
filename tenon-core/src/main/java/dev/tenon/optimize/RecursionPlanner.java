package dev.tenon.optimize;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.optimize.estimate.Estimate;
import dev.tenon.optimize.estimate.Estimates;
import dev.tenon.optimize.estimate.Subplan;
import dev.tenon.optimize.join.cost.CostModel;
import dev.tenon.plan.Lists;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalRecursiveUnion;
import dev.tenon.plan.logical.LogicalWorkTableScan;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalRecursiveUnion;
import dev.tenon.plan.physical.PhysicalWorkTableScan;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Plans the nodes of a recursive WITH item. Their sizes are guesses, since no statistics exist for a work table. */
final class RecursionPlanner {
    /** Small enough for a join to build on the work table, or to look its rows up in an index. */
    private static final long ROWS_PER_ITERATION = 1000;

    private static final int ITERATIONS = 10;

    private final Function<LogicalPlan, PhysicalPlan> optimizer;

    RecursionPlanner(Function<LogicalPlan, PhysicalPlan> optimizer) {
        this.optimizer = optimizer;
    }

    /** The anchor and the step are optimized as queries of their own, so the filters stay outside them. */
    Subplan union(LogicalRecursiveUnion union, List<Expression> filters, Set<Column> needed) {

        PhysicalPlan anchor = optimizer.apply(union.anchor());
        PhysicalPlan step = optimizer.apply(union.step());
        long rows = Math.max(
                ROWS_PER_ITERATION, Math.round(anchor.rows() + ITERATIONS * Math.min(step.rows(), anchor.rows())));
        Estimate estimate = Estimates.filter(Estimates.allDistinct(union.columns(), (double) rows), filters);
        return subplan(
                new PhysicalRecursiveUnion(
                        union.id(),
                        union.alias().name(),
                        union.distinct(),
                        anchor,
                        step,
                        union.columns(),
                        Lists.filter(union.columns(), needed::contains),
                        filters,
                        List.of(),
                        estimate.rows()),
                estimate);
    }

    static Subplan workTableScan(LogicalWorkTableScan scan, List<Expression> filters, Set<Column> needed) {
        Estimate estimate = Estimates.filter(Estimates.allDistinct(scan.columns(), ROWS_PER_ITERATION), filters);
        return subplan(
                new PhysicalWorkTableScan(
                        scan.id(),
                        scan.name(),
                        scan.alias().name(),
                        scan.columns(),
                        Lists.filter(scan.columns(), needed::contains),
                        filters,
                        List.of(),
                        estimate.rows()),
                estimate);
    }

    private static Subplan subplan(PhysicalPlan leaf, Estimate estimate) {
        return new Subplan(leaf, estimate, estimate.rows() * CostModel.width(leaf.columns()) * CostModel.READ_VALUE);
    }
}
