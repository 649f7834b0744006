package dev.tenon.cluster.plan;

import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;
import java.io.Serializable;

/**
 * What there is to run on.
 *
 * @param slots how many tasks run at once, on all nodes together
 * @param workerMemory what the tasks of one node may reserve
 */
public record ClusterSize(int workers, int slots, long workerMemory) implements Serializable {
    /** That of {@code explain_nodes}: so many machines like this one. */
    public static ClusterSize imagined(Settings settings) {
        int workers = settings.get(Setting.EXPLAIN_NODES);
        return new ClusterSize(workers, workers * settings.get(Setting.THREADS), settings.get(Setting.MEMORY_LIMIT));
    }
}
