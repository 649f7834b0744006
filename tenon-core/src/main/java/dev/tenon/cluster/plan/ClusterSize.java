package dev.tenon.cluster.plan;

import dev.tenon.setting.Setting;
import dev.tenon.setting.Settings;
import java.io.Serializable;

/**
 * The resources of a cluster.
 *
 * @param slots the number of tasks that run at once, on all workers together
 * @param workerMemory the memory that the tasks of one worker share
 */
public record ClusterSize(int workers, int slots, long workerMemory) implements Serializable {
    /** The hypothetical cluster of {@code explain_nodes}: that many machines like this one. */
    public static ClusterSize forExplain(Settings settings) {
        int workers = settings.get(Setting.EXPLAIN_NODES);
        return new ClusterSize(workers, workers * settings.get(Setting.THREADS), settings.get(Setting.MEMORY_LIMIT));
    }
}
