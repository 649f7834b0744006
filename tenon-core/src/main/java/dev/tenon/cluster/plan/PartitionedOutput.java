package dev.tenon.cluster.plan;

import dev.tenon.cluster.task.HotKeys;
import dev.tenon.cluster.task.Routing;
import dev.tenon.optimize.join.HashedColumns;
import dev.tenon.plan.Movement;
import dev.tenon.plan.physical.PhysicalExchange;
import dev.tenon.vector.Scratch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The output of a stage that was partitioned by keys, and the exchanges that read it partition by partition.
 *
 * @param alreadyPartitioned whether the stage's input had the same partitioning, so that each partition can be read on
 *     the worker that wrote it
 */
record PartitionedOutput(StageOutput output, Routing.ByKeys routing, boolean alreadyPartitioned) {
    double rows() {
        return output.rows();
    }

    /** The number of salted rows for each hot key's hash. */
    Map<Long, Long> saltedRows() {
        return output.statistics().saltedRows();
    }

    boolean hasHotKeys() {
        return !saltedRows().isEmpty();
    }

    /** A hash or bucket exchange with one group for each partition, plus the NULL-key rows that were kept local. */
    OpenFragment partitions() {
        return partitions(Double.POSITIVE_INFINITY);
    }

    /** As {@link #partitions()}, but a partition of more than {@code maxWeight} rows has a group for each writing task. */
    OpenFragment partitions(double maxWeight) {
        PhysicalExchange leaf = exchange();
        List<SplitGroup> groups = new ArrayList<>(
                groups(leaf, IntStream.range(0, routing.function().partitionCount()), maxWeight));
        if (routing.nulls() == Routing.NullKeys.KEPT_LOCAL) {
            groups.addAll(
                    output.taskGroups(leaf, routing.nullPartition(), ShuffleStatistics.TaskOutput::nullKeyRows).stream()
                            .sorted(Comparator.comparing(SplitGroup::location))
                            .toList());
        }
        return StageOutput.fragmentOf(
                leaf, groups, new OutputPartitioning(routing.function(), HashedColumns.of(routing.keys())));
    }

    /** An exchange of the partitions that may hold these keys: their regular partitions, and the salted ones. */
    OpenFragment partitionsHolding(HotKeys keys) {
        PhysicalExchange leaf = exchange();
        int count = keys.hashes().length;
        IntStream regular = Arrays.stream(routing.function().partitionsOf(keys.hashes(), count, Scratch.HEAP), 0, count)
                .distinct()
                .sorted();
        IntStream salted = saltedRows().keySet().stream().anyMatch(keys::contains)
                ? IntStream.range(routing.nullPartition() + 1, routing.partitionCount())
                : IntStream.empty();
        return StageOutput.fragmentOf(
                leaf, groups(leaf, IntStream.concat(regular, salted), Double.POSITIVE_INFINITY), null);
    }

    private List<SplitGroup> groups(PhysicalExchange leaf, IntStream partitions, double maxWeight) {
        return output.nonEmpty(partitions)
                .boxed()
                .flatMap(partition -> groups(leaf, partition, maxWeight))
                .toList();
    }

    private Stream<SplitGroup> groups(PhysicalExchange leaf, int partition, double maxWeight) {
        ShuffleStatistics statistics = output.statistics();
        double rows = statistics.partitionRows()[partition];
        if (alreadyPartitioned) {
            return Stream.of(output.partitionGroup(
                    leaf, partition, statistics.partitionLocations().get(partition)));
        } else if (rows <= maxWeight) {
            return Stream.of(output.partitionGroup(leaf, partition, ""));
        }
        int tasks = statistics.tasks().size();
        return IntStream.range(0, tasks)
                .mapToObj(task ->
                        SplitGroup.of(leaf, new InputSplit.Shuffled(task, partition), partition, rows / tasks, ""));
    }

    private PhysicalExchange exchange() {
        if (alreadyPartitioned) {
            return output.exchange(Movement.Kind.IN_PLACE, routing.keys(), 0);
        }
        return output.exchange(
                routing.function().isBuckets() ? Movement.Kind.BY_BUCKET : Movement.Kind.BY_HASH, routing.keys(), 1);
    }
}
