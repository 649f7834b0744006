package dev.tenon.optimize.join;

import dev.tenon.optimize.estimate.Estimate;
import dev.tenon.optimize.estimate.Subplan;
import dev.tenon.optimize.filter.RuntimeFilterPlacement;
import dev.tenon.optimize.join.cost.JoinDecisions;
import dev.tenon.optimize.tree.OptimizerContext;
import dev.tenon.optimize.tree.Rule;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.RuntimeFilter;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalSharedScan;
import dev.tenon.plan.physical.PhysicalWith;
import java.util.ArrayList;
import java.util.List;

/**
 * {@link PredicateTransfer} for an ASOF join, whose sides cannot be swapped. Where the left side has few of the keys, as after
 * a top-N, it is materialized first, and its keys filter the right side before that is sorted.
 *
 * <pre>
 * AsOfJoin[l.k = r.k]         With l' = l        makes #1 of l.k
 *   l                   =&gt;      AsOfJoin
 *   Scan r                        l'
 *                                 Scan r         uses #1 on r.k
 * </pre>
 *
 * The filter drops only rows whose key no left row has, so each left row keeps its nearest row. A key that matches NULL is not
 * used, since a filter drops NULLs.
 */
public final class AsOfKeyTransfer {
    /** The filter must remove most of the right side, to pay for copying the left. */
    private static final double MAX_SHARE = 0.25;
    /** Fewer rows are sorted in about the time that another pipeline takes to start. */
    private static final double MIN_ROWS = 10_000;

    private AsOfKeyTransfer() {}

    /** {@code planned} is the join, of inputs with these estimates. */
    public static Subplan apply(Subplan planned, Estimate left, Estimate right, OptimizerContext context) {
        if (!context.enabled(Rule.PREDICATE_TRANSFER) || right.rows() < Math.max(MIN_ROWS, left.rows())) {
            return planned;
        }
        PhysicalJoin join = (PhysicalJoin) planned.plan();
        List<RuntimeFilter> filters = new ArrayList<>();
        PhysicalPlan build = join.build();
        double kept = 1;
        for (JoinKey key : join.keys()) {
            double share = left.of(key.probe()).covers(right.of(key.build()));
            if (key.nulls() == JoinKey.NullRule.NO_MATCH
                    && share <= MAX_SHARE
                    && RuntimeFilterPlacement.reachesScan(build, key.build())) {
                int filter = context.columns().nextId();
                filters.add(new RuntimeFilter(filter, key.probe()));
                build = RuntimeFilterPlacement.attach(build, new RuntimeFilter(filter, key.build()));
                kept = Math.min(kept, share);
            }
        }
        if (filters.isEmpty()) {
            return planned;
        }
        context.fired(Rule.PREDICATE_TRANSFER);
        PhysicalPlan rows = join.probe();
        int id = context.columns().nextId();
        String name = JoinDecisions.tables(rows);
        PhysicalPlan reader = new PhysicalSharedScan(id, name, rows.columns(), rows.columns(), List.of(), rows.rows());
        return new Subplan(
                new PhysicalWith(id, name, rows, List.copyOf(filters), join.withInputs(reader, build), join.rows()),
                planned.estimate(),
                planned.cost() * (left.rows() + kept * right.rows()) / (left.rows() + right.rows()));
    }
}
