package dev.tenon.cluster.plan;

import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * What the tasks of a stage have written.
 *
 * @param partitionLocations for each lane, the node that holds all of it; or empty
 * @param saltedRows by the hashes of hot keys
 */
public record ShuffleStatistics(
        double[] partitionRows, List<String> partitionLocations, List<TaskOutput> tasks, Map<Long, Long> saltedRows) {
    /** What one task has written.
     *
     * @param location the node that holds its rows, or empty if the driver does
     * @param nullKeyRows those in the spare lane of a routing by keys
     */
    public record TaskOutput(String location, double rows, double nullKeyRows) {}

    double rows() {
        return Arrays.stream(partitionRows).sum();
    }
}
