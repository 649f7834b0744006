package dev.tenon.optimize.join.cost;

import dev.tenon.plan.JoinAlgorithm;
import dev.tenon.plan.JoinKind;
import dev.tenon.plan.physical.PhysicalAggregate;
import dev.tenon.plan.physical.PhysicalDistribute;
import dev.tenon.plan.physical.PhysicalFilter;
import dev.tenon.plan.physical.PhysicalJoin;
import dev.tenon.plan.physical.PhysicalLimit;
import dev.tenon.plan.physical.PhysicalPlan;
import dev.tenon.plan.physical.PhysicalPlans;
import dev.tenon.plan.physical.PhysicalProject;
import dev.tenon.plan.physical.PhysicalScan;
import dev.tenon.plan.physical.PhysicalSort;
import dev.tenon.plan.physical.PhysicalValues;
import dev.tenon.plan.physical.PhysicalWindow;
import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;

/**
 * Recognizes the joins that may be between a colocated or index join and its scan. Such a join uses one hash table for
 * all buckets or lookups, so it must not spill, and must not defer any build rows to the end.
 */
public final class StreamingJoins {
    private static final int SHARE_OF_MEMORY = 16;

    /** Beside its columns, a row takes about this many words in a hash table. */
    private static final int TABLE_WORDS = 5;

    private StreamingJoins() {}

    public static boolean passesThrough(PhysicalJoin join, Settings settings) {
        return !join.isColocated() && passesThrough(join.kind(), join.algorithm(), join.build(), settings);
    }

    static boolean passesThrough(JoinKind kind, JoinAlgorithm algorithm, PhysicalPlan build, Settings settings) {

        double bytes = mostRows(build) * Long.BYTES * (TABLE_WORDS + CostModel.width(build.columns()));
        return algorithm.streams()
                && !kind.defersRightRows()
                && bytes
                        <= (double) Math.min(
                                settings.get(Setting.MEMORY_LIMIT) / SHARE_OF_MEMORY,
                                settings.get(Setting.JOIN_BUFFER_SIZE));
    }

    /** An upper bound on the plan's rows. An estimate will not do, since there is no fallback if it is too low. */
    private static double mostRows(PhysicalPlan plan) {
        if (PhysicalPlans.hasAtMostOneRow(plan)) {
            return 1;
        } else if (plan instanceof PhysicalScan scan) {
            return (double) scan.source().rowCount();
        } else if (plan instanceof PhysicalValues values) {
            return values.values().size();
        }
        boolean addsNoRows = plan instanceof PhysicalFilter
                || plan instanceof PhysicalProject
                || plan instanceof PhysicalAggregate
                || plan instanceof PhysicalWindow
                || plan instanceof PhysicalSort
                || plan instanceof PhysicalLimit
                || plan instanceof PhysicalDistribute;
        return addsNoRows ? mostRows(plan.inputs().get(0)) : Double.POSITIVE_INFINITY;
    }
}
