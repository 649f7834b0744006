package dev.tenon.cluster.plan;

import dev.tenon.cluster.task.HotKeys;
import dev.tenon.cluster.task.Routing;
import dev.tenon.expression.Column;
import dev.tenon.optimize.join.HashedColumns;
import dev.tenon.optimize.tree.Lists;
import dev.tenon.plan.Movement;
import dev.tenon.plan.PhysicalPlan.Exchange;
import dev.tenon.plan.PhysicalPlan.SharedScan;
import dev.tenon.plan.SortKey;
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
record Output(Stage stage, Tally tally, boolean inOwnLanes) {
    List<Column> columns() {
        return stage.fragment().columns();
    }

    double rows() {
        return tally.rows();
    }

    Routing.ByKeys byKeys() {
        return (Routing.ByKeys) stage.routing();
    }

    boolean hasHotKeys() {
        return !tally.saltedRows().isEmpty();
    }

    /** All of it, in order, for one task. */
    Flow gathered() {
        return Flow.whole(exchange(Movement.Kind.TO_ONE_TASK, List.of(), 1), rows());
    }

    /** All of it, for every task. */
    Exchange broadcast(int nodes) {
        return exchange(Movement.Kind.TO_EVERY_NODE, List.of(), nodes);
    }

    /** In order, with a piece for each task that wrote it. */
    Flow inPlace() {
        return inPlace(exchange(Movement.Kind.IN_PLACE, List.of(), 0));
    }

    /** As {@link #inPlace()}, under the names that one reader of a definition has for its columns. */
    Flow inPlace(SharedScan scan) {
        return inPlace(new Exchange(
                stage.number(),
                new Movement(Movement.Kind.IN_PLACE, List.of(), 0),
                scan.columns(),
                Lists.map(scan.sources(), columns()::indexOf),
                scan.runtimeFilters(),
                List.of(),
                scan.rows()));
    }

    /** With a piece for each lane of a routing that is not by keys. */
    Flow byLane() {
        Exchange leaf = stage.routing() instanceof Routing.ByRange ranges
                ? exchange(Movement.Kind.BY_RANGE, Lists.map(ranges.keys(), SortKey::column), 1)
                : exchange(Movement.Kind.IN_TURN, List.of(), 1);
        return flow(leaf, lanes(leaf, IntStream.range(0, tally.laneRows().length), Double.POSITIVE_INFINITY), null);
    }

    /** The lanes of the scheme, and the rows that were set aside. A lane of more than {@code maxWeight} comes in several pieces. */
    Flow byScheme(double maxWeight) {
        Exchange leaf = exchangeByKeys();
        List<Piece> pieces =
                new ArrayList<>(lanes(leaf, IntStream.range(0, byKeys().scheme().lanes()), maxWeight));
        if (byKeys().nulls() == Routing.NullKeys.SET_ASIDE) {
            pieces.addAll(ofEachTask(leaf, byKeys().spareLane(), Tally.OfTask::spareRows).stream()
                    .sorted(Comparator.comparing(Piece::home))
                    .toList());
        }
        return flow(leaf, pieces, new Spread(byKeys().scheme(), HashedColumns.of(byKeys().keys())));
    }

    /** The lanes that may hold a row with one of these keys: their own, and the salted ones. */
    Flow lanesOf(HotKeys keys) {
        Exchange leaf = exchangeByKeys();
        IntStream own = Arrays.stream(
                        byKeys().scheme().lanesOf(keys.hashes(), keys.hashes().length, Scratch.HEAP),
                        0,
                        keys.hashes().length)
                .distinct()
                .sorted();
        boolean salted = tally.saltedRows().keySet().stream().anyMatch(keys::contains);
        return flow(
                leaf,
                lanes(
                        leaf,
                        IntStream.concat(own, IntStream.range(byKeys().spareLane() + 1, salted ? byKeys().lanes() : 0)),
                        Double.POSITIVE_INFINITY),
                null);
    }

    private Flow inPlace(Exchange leaf) {
        return flow(leaf, ofEachTask(leaf, Portion.Written.ALL, Tally.OfTask::rows), null);
    }

    private List<Piece> ofEachTask(Exchange leaf, int lane, ToDoubleFunction<Tally.OfTask> rows) {
        List<Piece> pieces = new ArrayList<>();
        for (int number = 0; number < tally.tasks().size(); number++) {
            Tally.OfTask task = tally.tasks().get(number);
            if (rows.applyAsDouble(task) > 0) {
                pieces.add(Piece.of(
                        leaf, new Portion.Written(number, lane), Piece.LOOSE, rows.applyAsDouble(task), task.home()));
            }
        }
        return pieces;
    }

    private List<Piece> lanes(Exchange leaf, IntStream numbers, double maxWeight) {
        int tasks = tally.tasks().size();
        return numbers.filter(lane -> tally.laneRows()[lane] > 0)
                .boxed()
                .flatMap(lane -> {
                    double rows = tally.laneRows()[lane];
                    return rows <= maxWeight || inOwnLanes
                            ? Stream.of(Piece.of(
                                    leaf,
                                    new Portion.Written(Portion.Written.ALL, lane),
                                    lane,
                                    rows,
                                    inOwnLanes ? tally.laneHomes().get(lane) : ""))
                            : IntStream.range(0, tasks)
                                    .mapToObj(task ->
                                            Piece.of(leaf, new Portion.Written(task, lane), lane, rows / tasks, ""));
                })
                .toList();
    }

    private static Flow flow(Exchange leaf, List<Piece> pieces, @Nullable Spread spread) {
        List<Piece> some = pieces.isEmpty() ? List.of(new Piece(0, 0, "", Map.of()).reading(leaf, List.of())) : pieces;
        return new Flow(leaf, some, spread, Piece.weightOf(pieces));
    }

    private Exchange exchangeByKeys() {
        Movement.Kind moved = byKeys().scheme().isBuckets() ? Movement.Kind.BY_BUCKET : Movement.Kind.BY_HASH;
        return exchange(inOwnLanes ? Movement.Kind.IN_PLACE : moved, byKeys().keys(), inOwnLanes ? 0 : 1);
    }

    private Exchange exchange(Movement.Kind kind, List<Column> keys, int copies) {
        double estimate = stage.fragment().rows();
        return new Exchange(
                stage.number(),
                new Movement(kind, keys, estimate * copies),
                columns(),
                IntStream.range(0, columns().size()).boxed().toList(),
                List.of(),
                List.of(),
                estimate);
    }
}
