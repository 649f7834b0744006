package dev.tenon.cluster;

import dev.tenon.cluster.plan.ShuffleStatistics;
import dev.tenon.cluster.plan.Stage;
import dev.tenon.cluster.task.LeafInput;
import dev.tenon.cluster.task.Routing;
import dev.tenon.cluster.task.ShuffleBlock;
import dev.tenon.cluster.task.ShuffleRange;
import dev.tenon.cluster.task.TaskReport;
import dev.tenon.plan.Lists;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The reports and the output of a stage's finished tasks.
 *
 * @param shuffle null if all output is inline in the reports
 * @param unrecoverable whether the loss of a worker could lose part of this output, or of its inputs, that a retry
 *     cannot reproduce
 */
record CompletedTasks(Stage stage, List<TaskReport> reports, Cluster.@Nullable Shuffle shuffle, boolean unrecoverable) {
    /** Drops the keys from which the runtime filters have been built. */
    CompletedTasks withoutFilterKeys() {
        return new CompletedTasks(stage, Lists.map(reports, TaskReport::withoutFilterKeys), shuffle, unrecoverable);
    }

    ShuffleStatistics statistics() {
        int partitionCount = stage.routing().partitionCount();
        double[] partitionRows = new double[partitionCount];
        String[] locations = new String[partitionCount];
        Arrays.fill(locations, "");
        Map<Long, Long> salted = new HashMap<>();
        List<ShuffleStatistics.TaskOutput> tasks = new ArrayList<>();
        for (TaskReport report : reports) {
            long[] rows = report.output().rows();
            String location = locationOf(report);
            for (int partition = 0; partition < partitionCount; partition++) {
                if (rows[partition] > 0) {
                    locations[partition] =
                            partitionRows[partition] == 0 || locations[partition].equals(location) ? location : "";
                    partitionRows[partition] += (double) rows[partition];
                }
            }
            report.output().saltedRows().forEach((key, count) -> salted.merge(key, count, Long::sum));
            tasks.add(new ShuffleStatistics.TaskOutput(
                    location,
                    (double) Arrays.stream(rows).sum(),
                    stage.routing() instanceof Routing.ByKeys byKeys ? (double) rows[byKeys.nullPartition()] : 0));
        }
        return new ShuffleStatistics(partitionRows, List.of(locations), tasks, salted);
    }

    /** The non-empty result pages, in result order. A page is one partition of one task. */
    List<LeafInput.Blocks> pages() {
        List<LeafInput.Blocks> pages = new ArrayList<>();
        for (int task = 0; task < reports.size(); task++) {
            long[] rows = reports.get(task).output().rows();
            for (int partition = 0; partition < rows.length; partition++) {
                if (rows[partition] > 0) {
                    pages.addAll(
                            blocksOf(new ShuffleRange(stage.number(), task, task + 1, partition, partition + 1, "")));
                }
            }
        }
        return pages;
    }

    /** The inline blocks of a range, followed by the range itself if part of it is in the shuffle. */
    List<LeafInput.Blocks> blocksOf(ShuffleRange range) {
        List<LeafInput.Blocks> blocks = new ArrayList<>();
        List<byte[]> inlineBlocks = new ArrayList<>();
        boolean inShuffle = false;
        for (TaskReport report : reports.subList(range.firstTask(), range.endTask())) {
            List<ShuffleBlock> inline = report.output().inline();
            if (inline == null) {
                inShuffle = inShuffle
                        || Arrays.stream(report.output().rows(), range.firstPartition(), range.endPartition())
                                .anyMatch(rows -> rows > 0);
            } else {
                inline.stream()
                        .filter(block ->
                                block.partition() >= range.firstPartition() && block.partition() < range.endPartition())
                        .forEach(block -> inlineBlocks.add(block.bytes()));
            }
        }
        if (!inlineBlocks.isEmpty()) {
            blocks.add(new LeafInput.InlineBlocks(inlineBlocks));
        }
        if (inShuffle) {
            blocks.add(range);
        }
        return blocks;
    }

    /** The worker that holds a task's output; empty if it is inline. */
    String locationOf(int task) {
        return locationOf(reports.get(task));
    }

    private static String locationOf(TaskReport report) {
        return report.output().inline() == null ? report.worker() : "";
    }
}
