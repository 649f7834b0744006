package dev.tenon.cluster.plan;

import dev.tenon.cluster.task.Routing;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.physical.PhysicalScan;
import java.util.List;

/** Runs the stages of one query as they are planned, or estimates their output for EXPLAIN. */
public interface StageRunner {
    /** Blocks until all tasks of the stage have finished and its runtime filters are published. */
    ShuffleStatistics run(Stage stage);

    /**
     * The indexes of the splits that are left after pruning by the scan's filters and the published runtime filters.
     */
    List<Integer> splitsToRead(PhysicalScan scan);

    /** Chooses at most {@code count} ranges from the sort key sample of a finished stage. */
    Routing.ByRange chooseRanges(Stage sampled, List<SortKey> keys, int count);
}
