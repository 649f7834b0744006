package dev.tenon.optimize;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.optimize.estimate.Estimate;
import dev.tenon.optimize.estimate.Estimates;
import dev.tenon.optimize.estimate.Subplan;
import dev.tenon.optimize.join.cost.CostModel;
import dev.tenon.optimize.tree.Lists;
import dev.tenon.optimize.tree.OptimizerContext;
import dev.tenon.plan.logical.LogicalRecursiveUnion;
import dev.tenon.plan.logical.LogicalWorkTableScan;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalRecursiveUnion;
import dev.tenon.plan.physical.PhysicalWorkTableScan;
import java.util.List;
import java.util.Set;

/** Plans the nodes of a recursive WITH item. Their sizes are guesses, since no statistics exist for a work table. */
final class RecursionPlanner {
    /** Small enough for a join to build on the work table, or to look its rows up in an index. */
    private static final long ROWS_PER_ITERATION = 1000;

    private static final int ITERATIONS = 10;

    private final OptimizerContext context;

    RecursionPlanner(OptimizerContext context) {
        this.context = context;
    }

    /** The anchor and the step are optimized as queries of their own, so the filters stay outside them. */
    Subplan union(LogicalRecursiveUnion union, List<Expression> filters, Set<Column> needed) {
        Optimizer optimizer = new Optimizer(
                context.settings(), context.environment(), context.columns(), context.cancellation(), context.hints());
        PhysicalPlan anchor = optimizer.plan(union.anchor());
        PhysicalPlan step = optimizer.plan(union.step());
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
