package dev.tenon.cluster;

import dev.tenon.cluster.plan.InputSplit;
import dev.tenon.cluster.plan.ShuffleStatistics;
import dev.tenon.cluster.plan.Stage;
import dev.tenon.cluster.task.LeafInput;
import dev.tenon.cluster.task.Routing;
import dev.tenon.cluster.task.ShuffleBlock;
import dev.tenon.cluster.task.ShuffleRange;
import dev.tenon.cluster.task.TaskReport;
import dev.tenon.plan.Movement;
import dev.tenon.plan.physical.PhysicalExchange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Tasks that have run.
 *
 * @param shuffle null if the driver holds all their output
 * @param fragile whether losing a node may lose some of it, or of what it was made from, for good
 */
record Finished(Stage stage, List<TaskReport> reports, Cluster.@Nullable Shuffle shuffle, boolean fragile) {
    ShuffleStatistics statistics() {
        int lanes = stage.routing().lanes();
        double[] laneRows = new double[lanes];
        String[] homes = new String[lanes];
        Arrays.fill(homes, "");
        Map<Long, Long> salted = new HashMap<>();
        List<ShuffleStatistics.OfTask> tasks = new ArrayList<>();
        for (TaskReport report : reports) {
            long[] rows = report.lanes().rows();
            String home = homeOf(report);
            for (int lane = 0; lane < lanes; lane++) {
                if (rows[lane] > 0) {
                    homes[lane] = laneRows[lane] == 0 || homes[lane].equals(home) ? home : "";
                    laneRows[lane] += (double) rows[lane];
                }
            }
            report.lanes().saltedRows().forEach((key, count) -> salted.merge(key, count, Long::sum));
            tasks.add(new ShuffleStatistics.OfTask(
                    home,
                    (double) Arrays.stream(rows).sum(),
                    stage.routing() instanceof Routing.ByKeys byKeys ? (double) rows[byKeys.spareLane()] : 0));
        }
        return new ShuffleStatistics(laneRows, List.of(homes), tasks, salted);
    }

    /** What a task reads at an exchange of this output. Neighbouring lanes make one slice. */
    LeafInput.Exchanged feed(PhysicalExchange exchange, List<InputSplit> parts, String home) {
        boolean stays = exchange.movement().kind() == Movement.Kind.IN_PLACE;
        List<LeafInput.Blocks> blocks = new ArrayList<>();
        for (int first = 0, end = 1; first < parts.size(); first = end++) {
            InputSplit.Written part = parts.get(first) instanceof InputSplit.Written written
                    ? written
                    : new InputSplit.Written(InputSplit.Written.ALL, InputSplit.Written.ALL);
            while (end < parts.size()
                    && part.lane() != InputSplit.Written.ALL
                    && parts.get(end).equals(new InputSplit.Written(part.task(), part.lane() + end - first))) {
                end++;
            }
            int firstLane = Math.max(0, part.lane());
            int endLane =
                    part.lane() == InputSplit.Written.ALL ? stage.routing().lanes() : firstLane + end - first;
            if (part.task() != InputSplit.Written.ALL) {
                boolean spare = stage.routing() instanceof Routing.ByKeys byKeys && firstLane == byKeys.spareLane();
                add(
                        blocks,
                        new ShuffleRange(
                                stage.number(),
                                part.task(),
                                part.task() + 1,
                                firstLane,
                                endLane,
                                stays || spare ? homeOf(reports.get(part.task())) : ""));
            } else if (exchange.movement().kind() == Movement.Kind.TO_ONE_TASK) {
                IntStream.range(0, reports.size())
                        .forEach(task ->
                                add(blocks, new ShuffleRange(stage.number(), task, task + 1, firstLane, endLane, "")));
            } else {
                add(blocks, new ShuffleRange(stage.number(), 0, reports.size(), firstLane, endLane, stays ? home : ""));
            }
        }
        return new LeafInput.Exchanged(blocks);
    }

    /** Each lane of each task that has rows in it, in order. */
    List<LeafInput.Blocks> pages() {
        List<LeafInput.Blocks> pages = new ArrayList<>();
        for (int task = 0; task < reports.size(); task++) {
            long[] rows = reports.get(task).lanes().rows();
            for (int lane = 0; lane < rows.length; lane++) {
                if (rows[lane] > 0) {
                    add(pages, new ShuffleRange(stage.number(), task, task + 1, lane, lane + 1, ""));
                }
            }
        }
        return pages;
    }

    /** Adds what the driver holds of a slice, and the slice itself if the shuffle has any. */
    private void add(List<LeafInput.Blocks> blocks, ShuffleRange slice) {
        List<byte[]> carried = new ArrayList<>();
        boolean shuffled = false;
        for (TaskReport report : reports.subList(slice.firstTask(), slice.endTask())) {
            List<ShuffleBlock> inline = report.lanes().inline();
            if (inline == null) {
                shuffled = shuffled
                        || Arrays.stream(report.lanes().rows(), slice.firstLane(), slice.endLane())
                                .anyMatch(rows -> rows > 0);
            } else {
                inline.stream()
                        .filter(block -> block.lane() >= slice.firstLane() && block.lane() < slice.endLane())
                        .forEach(block -> carried.add(block.bytes()));
            }
        }
        if (!carried.isEmpty()) {
            blocks.add(new LeafInput.Carried(carried));
        }
        if (shuffled) {
            blocks.add(slice);
        }
    }

    private static String homeOf(TaskReport report) {
        return report.lanes().inline() == null ? report.node() : "";
    }
}
