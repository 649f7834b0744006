package dev.tenon.execute.window;

import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.Morsels;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.RangeReader;
import dev.tenon.execute.pipeline.RowCollector;
import dev.tenon.execute.pipeline.Sink;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.execute.sort.SortedRows;
import dev.tenon.expression.Column;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.PhysicalPlan;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.WindowCall;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.List;
import java.util.stream.Stream;

/**
 * Sorts its input by partition and order, and gives it out with the window's functions beside it. A morsel is the
 * partitions that start within a range of positions, so threads share no state.
 */
public final class WindowSource implements Source {
    private static final Boundaries NO_BOUNDARIES = new Boundaries(new boolean[0], new boolean[0]);

    private final PhysicalPlan.Window window;
    private final List<Column> layout;
    private final OperatorContext context;
    private final Reservation memory;
    private final RowCollector collector;
    private SortedRows sorted = SortedRows.NONE;
    private Boundaries boundaries = NO_BOUNDARIES;

    public WindowSource(PhysicalPlan.Window window, OperatorContext context) {
        this.window = window;
        this.layout = window.input().columns();
        this.context = context;
        this.memory = context.reserve("a window");
        this.collector = new RowCollector(memory);
    }

    public Sink sink() {
        return collector;
    }

    public void sort() {
        Stream<SortKey> partition = window.partition().stream().map(column -> new SortKey(column, false, false));
        List<SortKey> keys = Stream.concat(partition, window.order().stream()).toList();
        Batch rows = collector.takeAsOne(Layouts.types(layout), context.scheduler());
        sorted = SortedRows.of(rows, layout, keys, memory, context.scheduler());
        memory.grow(2L * rows.size());
        boundaries = Boundaries.of(window, sorted, context.scheduler());
    }

    @Override
    public int morselCount() {
        return Morsels.count(sorted.size(), Morsels.ROWS);
    }

    @Override
    public Reader newReader() {
        return new PartitionReader();
    }

    public void release() {
        sorted = SortedRows.NONE;
        boundaries = NO_BOUNDARIES;
        memory.close();
    }

    private WindowFunction functionOf(WindowCall call) {
        return call instanceof WindowCall.Ranking ranking
                ? new Ranking(ranking, layout, boundaries, context.environment())
                : new RunningAggregate((WindowCall.Aggregating) call, layout, sorted, boundaries, context);
    }

    private final class PartitionReader extends RangeReader {
        private final List<WindowFunction> functions =
                window.calls().stream().map(WindowSource.this::functionOf).toList();
        private final Reservation states = context.reserve("a window");

        PartitionReader() {
            super(context.batchSize());
        }

        @Override
        public void open(int morsel) {
            int limit = (int) Math.min(sorted.size(), (morsel + 1L) * Morsels.ROWS);
            int from = Boundaries.next(boundaries.partitions(), morsel * Morsels.ROWS, limit);
            int to = from == limit ? from : Boundaries.next(boundaries.partitions(), limit, sorted.size());
            functions.forEach(function -> function.open(from, to));
            states.resize(
                    functions.stream().mapToLong(WindowFunction::retainedBytes).sum());
            setRange(from, to);
        }

        @Override
        protected Batch read(int[] positions, int count, Scratch lender) {
            Batch rows = sorted.at(positions, count, lender);
            return rows.beside(Batch.of(
                    count,
                    functions.stream()
                            .map(function -> function.next(rows, positions[0], lender))
                            .toList()));
        }

        @Override
        public void close() {
            states.close();
        }
    }
}
