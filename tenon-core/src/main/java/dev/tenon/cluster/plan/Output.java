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
 * The rows of a stage that has run. They move only when they are read, so how they are read is still open.
 *
 * @param inOwnLanes whether they were in their lanes already, and so can be read where they are
 */
record Output(Stage stage, ShuffleStatistics statistics, boolean inOwnLanes) {
    List<Column> columns() {
        return stage.fragment().columns();
    }

    double rows() {
        return statistics.rows();
    }

    Routing.ByKeys byKeys() {
        return (Routing.ByKeys) stage.routing();
    }

    boolean hasHotKeys() {
        return !statistics.saltedRows().isEmpty();
    }

    /** All of it, in order, for one task. */
    OpenFragment gathered() {
        return OpenFragment.whole(exchange(Movement.Kind.TO_ONE_TASK, List.of(), 1), rows());
    }

    /** All of it, for every task. */
    PhysicalExchange broadcast(int nodes) {
        return exchange(Movement.Kind.TO_EVERY_NODE, List.of(), nodes);
    }

    /** In order, with a piece for each task that wrote it. */
    OpenFragment inPlace() {
        return inPlace(exchange(Movement.Kind.IN_PLACE, List.of(), 0));
    }

    /** As {@link #inPlace()}, under the names that one reader of a definition has for its columns. */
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

    /** With a piece for each lane of a routing that is not by keys. */
    OpenFragment byLane() {
        PhysicalExchange leaf = stage.routing() instanceof Routing.ByRange ranges
                ? exchange(Movement.Kind.BY_RANGE, Lists.map(ranges.keys(), SortKey::column), 1)
                : exchange(Movement.Kind.IN_TURN, List.of(), 1);
        return flow(
                leaf, lanes(leaf, IntStream.range(0, statistics.laneRows().length), Double.POSITIVE_INFINITY), null);
    }

    /** The lanes of the scheme, and the rows that were set aside. A lane of more than {@code maxWeight} comes in several pieces. */
    OpenFragment byScheme(double maxWeight) {
        PhysicalExchange leaf = exchangeByKeys();
        List<SplitGroup> pieces = new ArrayList<>(
                lanes(leaf, IntStream.range(0, byKeys().function().lanes()), maxWeight));
        if (byKeys().nulls() == Routing.NullKeys.SET_ASIDE) {
            pieces.addAll(ofEachTask(leaf, byKeys().spareLane(), ShuffleStatistics.OfTask::spareRows).stream()
                    .sorted(Comparator.comparing(SplitGroup::home))
                    .toList());
        }
        return flow(leaf, pieces, new OutputPartitioning(byKeys().function(), HashedColumns.of(byKeys().keys())));
    }

    /** The lanes that may hold a row with one of these keys: their own, and the salted ones. */
    OpenFragment lanesOf(HotKeys keys) {
        PhysicalExchange leaf = exchangeByKeys();
        IntStream own = Arrays.stream(
                        byKeys().function().lanesOf(keys.hashes(), keys.hashes().length, Scratch.HEAP),
                        0,
                        keys.hashes().length)
                .distinct()
                .sorted();
        boolean salted = statistics.saltedRows().keySet().stream().anyMatch(keys::contains);
        return flow(
                leaf,
                lanes(
                        leaf,
                        IntStream.concat(own, IntStream.range(byKeys().spareLane() + 1, salted ? byKeys().lanes() : 0)),
                        Double.POSITIVE_INFINITY),
                null);
    }

    private OpenFragment inPlace(PhysicalExchange leaf) {
        return flow(leaf, ofEachTask(leaf, InputSplit.Written.ALL, ShuffleStatistics.OfTask::rows), null);
    }

    private List<SplitGroup> ofEachTask(
            PhysicalExchange leaf, int lane, ToDoubleFunction<ShuffleStatistics.OfTask> rows) {
        List<SplitGroup> pieces = new ArrayList<>();
        for (int number = 0; number < statistics.tasks().size(); number++) {
            ShuffleStatistics.OfTask task = statistics.tasks().get(number);
            if (rows.applyAsDouble(task) > 0) {
                pieces.add(SplitGroup.of(
                        leaf,
                        new InputSplit.Written(number, lane),
                        SplitGroup.LOOSE,
                        rows.applyAsDouble(task),
                        task.home()));
            }
        }
        return pieces;
    }

    private List<SplitGroup> lanes(PhysicalExchange leaf, IntStream numbers, double maxWeight) {
        int tasks = statistics.tasks().size();
        return numbers.filter(lane -> statistics.laneRows()[lane] > 0)
                .boxed()
                .flatMap(lane -> {
                    double rows = statistics.laneRows()[lane];
                    return rows <= maxWeight || inOwnLanes
                            ? Stream.of(SplitGroup.of(
                                    leaf,
                                    new InputSplit.Written(InputSplit.Written.ALL, lane),
                                    lane,
                                    rows,
                                    inOwnLanes ? statistics.laneHomes().get(lane) : ""))
                            : IntStream.range(0, tasks)
                                    .mapToObj(task -> SplitGroup.of(
                                            leaf, new InputSplit.Written(task, lane), lane, rows / tasks, ""));
                })
                .toList();
    }

    private static OpenFragment flow(
            PhysicalExchange leaf, List<SplitGroup> pieces, @Nullable OutputPartitioning partitioning) {
        List<SplitGroup> some =
                pieces.isEmpty() ? List.of(new SplitGroup(0, 0, "", Map.of()).reading(leaf, List.of())) : pieces;
        return new OpenFragment(leaf, some, partitioning, SplitGroup.weightOf(pieces));
    }

    private PhysicalExchange exchangeByKeys() {
        Movement.Kind moved = byKeys().function().isBuckets() ? Movement.Kind.BY_BUCKET : Movement.Kind.BY_HASH;
        return exchange(inOwnLanes ? Movement.Kind.IN_PLACE : moved, byKeys().keys(), inOwnLanes ? 0 : 1);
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
