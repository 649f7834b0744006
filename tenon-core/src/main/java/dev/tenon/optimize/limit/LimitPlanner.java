package dev.tenon.optimize.limit;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expressions;
import dev.tenon.optimize.estimate.Estimate;
import dev.tenon.optimize.estimate.Estimates;
import dev.tenon.optimize.estimate.Subplan;
import dev.tenon.optimize.tree.OptimizerContext;
import dev.tenon.plan.logical.LogicalLimit;
import dev.tenon.plan.logical.LogicalPlan;
import dev.tenon.plan.logical.LogicalSort;
import dev.tenon.plan.physical.PhysicalLimit;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalSort;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BiFunction;

/** Plans a limit, fused with the sort below it into a top-N, and lets {@link SpeculativeLimit} improve on that. */
public final class LimitPlanner {
    /** A cut whose ties would leave more than this share of the rows is left out. */
    private static final double MAX_SHARE_WITH_TIES = 0.25;

    private final BiFunction<LogicalPlan, Set<Column>, Subplan> inputPlanner;
    private final SpeculativeLimit speculation;

    /** The plans of a limit, and of the rows that it sorts or counts. */
    record Limited(Subplan output, Subplan input) {}

    /** {@code inputPlanner} plans a node so that it outputs at least those of the given columns that it has. */
    public LimitPlanner(OptimizerContext context, BiFunction<LogicalPlan, Set<Column>, Subplan> inputPlanner) {
        this.inputPlanner = inputPlanner;
        this.speculation = new SpeculativeLimit(context, inputPlanner, this::asWritten);
    }

    public Subplan plan(LogicalLimit limit, Set<Column> needed) {
        Limited whole = asWritten(limit, needed);
        return speculation.plan(limit, needed, whole).orElse(whole.output());
    }

    /** The output has no cost, as no runtime filter passes a limit. */
    private Limited asWritten(LogicalLimit limit, Set<Column> needed) {
        if (!(limit.input() instanceof LogicalSort sort)) {
            Subplan input = inputPlanner.apply(limit.input(), needed);
            Estimate estimate = Estimates.limit(input.estimate(), limit.offset(), limit.count());
            PhysicalPlan plan = new PhysicalLimit(input.plan(), limit.offset(), limit.count(), estimate.rows());
            return new Limited(limit.withTies() ? input : new Subplan(plan, estimate, 0), input);
        }
        Set<Column> read = new HashSet<>(needed);
        read.addAll(Expressions.columnsOf(sort.expressions()));
        Subplan input = inputPlanner.apply(sort.input(), read);
        double rows = input.estimate().rows();
        double ties = limit.withTies() ? rows / input.estimate().combinations(sort.expressions()) - 1 : 0;
        if (ties > MAX_SHARE_WITH_TIES * rows) {
            return new Limited(input, input);
        }
        Estimate estimate = Estimates.limit(input.estimate(), limit.offset(), limit.count() + Math.max(0, (long) ties));
        PhysicalPlan plan = new PhysicalSort(
                input.pruned(read), sort.keys(), limit.offset(), limit.count(), limit.withTies(), estimate.rows());
        return new Limited(new Subplan(plan, estimate, 0), input);
    }
}
