package dev.tenon.cluster.plan;

import dev.tenon.expression.Column;
import dev.tenon.plan.Lists;
import dev.tenon.plan.Movement;
import dev.tenon.plan.physical.PhysicalExchange;
import dev.tenon.plan.physical.PhysicalSharedScan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The shuffle output of a finished stage, and the exchanges that can read it. Rows move only when they are read, so the
 * kind of exchange is chosen after the stage has run.
 */
record StageOutput(Stage stage, ShuffleStatistics statistics) {
    List<Column> columns() {
        return stage.fragment().columns();
    }

    double rows() {
        return statistics.rows();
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
    OpenFragment partitioned(Movement.Kind kind, List<Column> keys) {
        PhysicalExchange leaf = exchange(kind, keys, 1);
        List<SplitGroup> groups = nonEmpty(IntStream.range(0, statistics.partitionRows().length))
                .mapToObj(partition -> partitionGroup(leaf, partition, ""))
                .toList();
        return fragmentOf(leaf, groups, null);
    }

    /** Those of the partitions that have rows. */
    IntStream nonEmpty(IntStream partitions) {
        return partitions.filter(partition -> statistics.partitionRows()[partition] > 0);
    }

    /** A group of what all tasks wrote to one partition. */
    SplitGroup partitionGroup(PhysicalExchange leaf, int partition, String location) {
        return SplitGroup.of(
                leaf,
                new InputSplit.Shuffled(InputSplit.Shuffled.ALL, partition),
                partition,
                statistics.partitionRows()[partition],
                location);
    }

    private OpenFragment inPlace(PhysicalExchange leaf) {
        return fragmentOf(leaf, taskGroups(leaf, InputSplit.Shuffled.ALL, ShuffleStatistics.TaskOutput::rows), null);
    }

    /** An unpartitioned group for each task that wrote rows to the partition, located on the task's worker. */
    List<SplitGroup> taskGroups(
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

    /** A fragment of just the exchange. It gets one empty group if there are no rows. */
    static OpenFragment fragmentOf(
            PhysicalExchange leaf, List<SplitGroup> groups, @Nullable OutputPartitioning partitioning) {
        List<SplitGroup> nonEmpty =
                groups.isEmpty() ? List.of(new SplitGroup(0, 0, "", Map.of()).withSplits(leaf, List.of())) : groups;
        return new OpenFragment(leaf, nonEmpty, partitioning, SplitGroup.weightOf(groups));
    }

    /** An exchange that reads this output, and is predicted to move each row {@code copies} times. */
    PhysicalExchange exchange(Movement.Kind kind, List<Column> keys, int copies) {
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
