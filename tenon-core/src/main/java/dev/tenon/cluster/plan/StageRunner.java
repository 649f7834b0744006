package dev.tenon.cluster.plan;

import dev.tenon.cluster.task.Routing;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.physical.PhysicalScan;
import java.util.List;

/** Runs the stages of one query as they are planned, or imagines them run. */
public interface StageRunner {
    /** Returns when all its tasks are over and its runtime filters are made. */
    ShuffleStatistics run(Stage stage);

    /** The positions of the splits that may hold a row that passes the scan's filters, and the runtime filters made so far. */
    List<Integer> splitsToRead(PhysicalScan scan);

    /** Cuts the sample of a finished stage into at most so many ranges. */
    Routing.ByRange chooseRanges(Stage sampled, List<SortKey> keys, int count);
}
