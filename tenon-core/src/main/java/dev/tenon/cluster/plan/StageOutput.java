package dev.tenon.cluster.plan;

import dev.tenon.cluster.task.HotKeys;
import dev.tenon.cluster.task.Routing;
import dev.tenon.expression.Column;
import dev.tenon.optimize.join.HashedColumns;
import dev.tenon.optimize.tree.Lists;
import dev.tenon.plan.Movement;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.physical.PhysicalExchange;
import dev.tenon.plan.physical.PhysicalSharedScan;
import dev.tenon.vector.Scratch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The shuffle output of a finished stage, and the exchanges that can read it. Rows move only when they are read, so the
 * kind of exchange is chosen after the stage has run.
 *
 * @param alreadyPartitioned whether the stage's input had the same partitioning, so that each partition can be read on
 *     the worker that wrote it
 */
record StageOutput(Stage stage, ShuffleStatistics statistics, boolean alreadyPartitioned) {
    List<Column> columns() {
        return stage.fragment().columns();
    }

    double rows() {
        return statistics.rows();
    }

    Routing.ByKeys keyRouting() {
        return (Routing.ByKeys) stage.routing();
    }

    boolean hasHotKeys() {
        return !statistics.saltedRows().isEmpty();
    }

    /** A gather exchange: one task reads all rows, in order. */
    OpenFragment gathered() {
        return OpenFragment.singleGroup(exchange(Movement.Kind.TO_ONE_TASK, List.of(), 1), rows());
    }

    /** A broadcast exchange: every task reads all rows. */
    PhysicalExchange broadcast(int workers) {
        return exchange(Movement.Kind.TO_EVERY_NODE, List.of(), workers);
    }

    /** A local exchange, with one group for each task that wrote rows, in order. */
    OpenFragment inPlace() {
        return inPlace(exchange(Movement.Kind.IN_PLACE, List.of(), 0));
    }

    /** As {@link #inPlace()}, but with the columns of one reference to a shared CTE. */
    OpenFragment inPlace(PhysicalSharedScan scan) {
        return inPlace(new PhysicalExchange(
                stage.number(),
                new Movement(Movement.Kind.IN_PLACE, List.of(), 0),
                scan.columns(),
                Lists.map(scan.sources(), columns()::indexOf),
                scan.runtimeFilters(),
                List.of(),
                scan.rows()));
    }

    /** A range or round-robin exchange, with one group for each partition. */
    OpenFragment partitioned() {
        PhysicalExchange leaf = stage.routing() instanceof Routing.ByRange ranges
                ? exchange(Movement.Kind.BY_RANGE, Lists.map(ranges.keys(), SortKey::column), 1)
                : exchange(Movement.Kind.IN_TURN, List.of(), 1);
        return fragmentOf(
                leaf,
                partitionGroups(leaf, IntStream.range(0, statistics.partitionRows().length), Double.POSITIVE_INFINITY),
                null);
    }

    /**
     * A hash or bucket exchange, plus the NULL-key rows that were kept local. A partition of more than
     * {@code maxWeight} rows is divided into one group for each task that wrote it.
     */
    OpenFragment partitionedByKeys(double maxWeight) {
        PhysicalExchange leaf = exchangeByKeys();
        List<SplitGroup> groups = new ArrayList<>(
                partitionGroups(leaf, IntStream.range(0, keyRouting().function().partitionCount()), maxWeight));
        if (keyRouting().nulls() == Routing.NullKeys.KEPT_LOCAL) {
            groups.addAll(
                    taskGroups(leaf, keyRouting().nullPartition(), ShuffleStatistics.TaskOutput::nullKeyRows).stream()
                            .sorted(Comparator.comparing(SplitGroup::location))
                            .toList());
        }
        return fragmentOf(
                leaf,
                groups,
                new OutputPartitioning(
                        keyRouting().function(), HashedColumns.of(keyRouting().keys())));
    }

    /** An exchange of the partitions that may hold these keys: their regular partitions, and the salted ones. */
    OpenFragment partitionsHolding(HotKeys keys) {
        PhysicalExchange leaf = exchangeByKeys();
        IntStream own = Arrays.stream(
                        keyRouting().function().partitionsOf(keys.hashes(), keys.hashes().length, Scratch.HEAP),
                        0,
                        keys.hashes().length)
                .distinct()
                .sorted();
        boolean salted = statistics.saltedRows().keySet().stream().anyMatch(keys::contains);
        return fragmentOf(
                leaf,
                partitionGroups(
                        leaf,
                        IntStream.concat(
                                own,
                                IntStream.range(
                                        keyRouting().nullPartition() + 1,
                                        salted ? keyRouting().partitionCount() : 0)),
                        Double.POSITIVE_INFINITY),
                null);
    }

    private OpenFragment inPlace(PhysicalExchange leaf) {
        return fragmentOf(leaf, taskGroups(leaf, InputSplit.Shuffled.ALL, ShuffleStatistics.TaskOutput::rows), null);
    }

    private List<SplitGroup> taskGroups(
            PhysicalExchange leaf, int partition, ToDoubleFunction<ShuffleStatistics.TaskOutput> rows) {
        List<SplitGroup> groups = new ArrayList<>();
        for (int number = 0; number < statistics.tasks().size(); number++) {
            ShuffleStatistics.TaskOutput task = statistics.tasks().get(number);
            if (rows.applyAsDouble(task) > 0) {
                groups.add(SplitGroup.of(
                        leaf,
                        new InputSplit.Shuffled(number, partition),
                        SplitGroup.UNPARTITIONED,
                        rows.applyAsDouble(task),
                        task.location()));
            }
        }
        return groups;
    }

    private List<SplitGroup> partitionGroups(PhysicalExchange leaf, IntStream numbers, double maxWeight) {
        int tasks = statistics.tasks().size();
        return numbers.filter(partition -> statistics.partitionRows()[partition] > 0)
                .boxed()
                .flatMap(partition -> {
                    double rows = statistics.partitionRows()[partition];
                    return rows <= maxWeight || alreadyPartitioned
                            ? Stream.of(SplitGroup.of(
                                    leaf,
                                    new InputSplit.Shuffled(InputSplit.Shuffled.ALL, partition),
                                    partition,
                                    rows,
                                    alreadyPartitioned
                                            ? statistics.partitionLocations().get(partition)
                                            : ""))
                            : IntStream.range(0, tasks)
                                    .mapToObj(task -> SplitGroup.of(
                                            leaf,
                                            new InputSplit.Shuffled(task, partition),
                                            partition,
                                            rows / tasks,
                                            ""));
                })
                .toList();
    }

    private static OpenFragment fragmentOf(
            PhysicalExchange leaf, List<SplitGroup> groups, @Nullable OutputPartitioning partitioning) {
        List<SplitGroup> nonEmpty =
                groups.isEmpty() ? List.of(new SplitGroup(0, 0, "", Map.of()).withSplits(leaf, List.of())) : groups;
        return new OpenFragment(leaf, nonEmpty, partitioning, SplitGroup.weightOf(groups));
    }

    private PhysicalExchange exchangeByKeys() {
        Movement.Kind moved = keyRouting().function().isBuckets() ? Movement.Kind.BY_BUCKET : Movement.Kind.BY_HASH;
        return exchange(
                alreadyPartitioned ? Movement.Kind.IN_PLACE : moved,
                keyRouting().keys(),
                alreadyPartitioned ? 0 : 1);
    }

    private PhysicalExchange exchange(Movement.Kind kind, List<Column> keys, int copies) {
        double estimate = stage.fragment().rows();
        return new PhysicalExchange(
                stage.number(),
                new Movement(kind, keys, estimate * copies),
                columns(),
                IntStream.range(0, columns().size()).boxed().toList(),
                List.of(),
                List.of(),
                estimate);
    }
}
