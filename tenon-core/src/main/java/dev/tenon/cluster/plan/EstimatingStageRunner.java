package dev.tenon.cluster.plan;

import dev.tenon.cluster.task.Routing;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.physical.PhysicalScan;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Runs nothing, and reports each stage's estimated rows, evenly partitioned and without hot keys. */
final class EstimatingStageRunner implements StageRunner {
    @Override
    public ShuffleStatistics run(Stage stage) {
        double rows = Math.max(1, stage.rows());
        double[] partitionRows = new double[stage.routing().partitionCount()];
        int used = stage.routing() instanceof Routing.ByKeys byKeys
                ? byKeys.function().partitionCount()
                : partitionRows.length;
        Arrays.fill(partitionRows, 0, used, rows / used);
        int tasks = stage.tasks().size();
        return new ShuffleStatistics(
                partitionRows,
                Collections.nCopies(partitionRows.length, ""),
                Collections.nCopies(tasks, new ShuffleStatistics.TaskOutput("", rows / tasks, 0)),
                Map.of());
    }

    @Override
    public List<Integer> splitsToRead(PhysicalScan scan) {
        return IntStream.range(0, scan.source().splits().size()).boxed().toList();
    }

    @Override
    public Routing.ByRange chooseRanges(Stage sampled, List<SortKey> keys, int count) {
        return new Routing.ByRange(keys, new byte[0], count);
    }
}
