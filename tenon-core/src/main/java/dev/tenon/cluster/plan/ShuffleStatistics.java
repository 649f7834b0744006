package dev.tenon.cluster.plan;

import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * What the tasks of a stage have written.
 *
 * @param laneHomes for each lane, the node that holds all of it; or empty
 * @param saltedRows by the hashes of hot keys
 */
public record ShuffleStatistics(
        double[] laneRows, List<String> laneHomes, List<OfTask> tasks, Map<Long, Long> saltedRows) {
    /** What one task has written.
     *
     * @param home the node that holds its rows, or empty if the driver does
     * @param spareRows those in the spare lane of a routing by keys
     */
    public record OfTask(String home, double rows, double spareRows) {}

    double rows() {
        return Arrays.stream(laneRows).sum();
    }
}
