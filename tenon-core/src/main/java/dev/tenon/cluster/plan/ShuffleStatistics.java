package dev.tenon.cluster.plan;

import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * The row counts of a stage's shuffle output.
 *
 * @param partitionLocations for each partition, the worker that holds all of it, or else empty
 * @param saltedRows the number of salted rows for each hot key's hash
 */
public record ShuffleStatistics(
        double[] partitionRows, List<String> partitionLocations, List<TaskOutput> tasks, Map<Long, Long> saltedRows) {
    /**
     * The output of one task.
     *
     * @param location the worker that holds it; empty if it is inline on the driver
     * @param nullKeyRows its rows in the null partition of a {@link dev.tenon.cluster.task.Routing.ByKeys}
     */
    public record TaskOutput(String location, double rows, double nullKeyRows) {}

    double rows() {
        return Arrays.stream(partitionRows).sum();
    }
}
