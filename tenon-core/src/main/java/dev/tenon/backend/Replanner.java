package dev.tenon.backend;

import dev.tenon.catalog.source.GivenRows;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalWith;
import java.util.IdentityHashMap;

/** Plans the rest of a running query again, from what its finished inputs have shown. The optimizer implements it. */
public interface Replanner {
    /** Whether {@link #replan} accepts this plan. Any thread may ask. */
    boolean canReplan(PhysicalPlan plan);

    /** Whether the join may get other inputs, sides or algorithms. Any thread may ask. */
    boolean canReorder(PhysicalJoin join);

    /**
     * A plan with the same result. Each finished node is in it, unchanged, as the definition of a {@link PhysicalWith}, and
     * must not run again.
     *
     * @param finished the rows of some build sides, outer sides and WITH items, of which none is within another
     * @param projected the rows that some scans and joins would have given, had they not been abandoned
     */
    PhysicalPlan replan(
            PhysicalPlan plan,
            IdentityHashMap<PhysicalPlan, GivenRows> finished,
            IdentityHashMap<PhysicalPlan, Double> projected);
}
