package dev.tenon.execute.window;

import dev.tenon.execute.pipeline.Morsels;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.RandomAccessRows;
import dev.tenon.execute.pipeline.RangeReader;
import dev.tenon.execute.pipeline.RowCollector;
import dev.tenon.execute.pipeline.Sink;
import dev.tenon.execute.pipeline.Source;
import dev.tenon.execute.sort.ExternalSort;
import dev.tenon.expression.Column;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.SortKey;
import dev.tenon.plan.physical.PhysicalWindow;
import dev.tenon.spill.Chunk;
import dev.tenon.spill.ChunkStore;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The window operator. It sorts its input by the partition and order keys, and outputs the rows with a column appended
 * for each function. A morsel is the partitions that start within a range of positions, so threads share no mutable
 * state.
 */
public final class WindowSource implements Source {
    /** A function holds the chunk that it reads, its states, and its results. */
    private static final int ROWS_PER_FUNCTION = 4;

    private final PhysicalWindow window;
    private final List<Column> layout;
    private final OperatorContext context;
    private final Reservation memory;
    private final ChunkStore store;
    private final RowCollector collector;
    private RandomAccessRows sorted = RandomAccessRows.NONE;
    private long widestRow;
    private int step = SortedRows.MAX_STEP;
    private PartitionBoundaries boundaries = new PartitionBoundaries(new BitSet(), new BitSet());
    private Supplier<List<WindowFunction>> newFunctions = List::of;

    public WindowSource(PhysicalWindow window, OperatorContext context) {
        this.window = window;
        this.layout = window.input().columns();
        this.context = context;
        this.memory = context.reserve("a window");
        this.store = context.newStore("a window");
        this.collector = new RowCollector(store);
    }

    public Sink sink() {
        return collector;
    }

    public void sort() {
        Stream<SortKey> partition = window.partition().stream().map(column -> new SortKey(column, false, false));
        List<SortKey> keys = Stream.concat(partition, window.order().stream()).toList();
        List<Chunk> chunks = collector.takeChunks();
        widestRow = chunks.stream().mapToLong(Chunk::widestRow).max().orElse(0);
        step = WindowStep.of(window, chunks, context);
        sorted = new ExternalSort(layout, keys, store, Long.MAX_VALUE, context).sort(chunks);
        boundaries = PartitionBoundaries.of(window, sorted, step, memory, context.scheduler());
        newFunctions = new WindowFunctions(new SortedRows(window, sorted, step, boundaries, context), memory)::create;
    }

    @Override
    public int morselCount() {
        return Morsels.count(sorted.size(), Morsels.ROWS);
    }

    @Override
    public Reader newReader() {
        // A step is at least one row, however large.
        long oversize = Math.max(0, widestRow - Batch.TARGET_BYTES);
        memory.grow(oversize * (1 + (long) ROWS_PER_FUNCTION * window.calls().size()));
        RandomAccessRows.Cursor cursor = sorted.newCursor();
        List<WindowFunction> functions = newFunctions.get();
        return new RangeReader(Math.min(context.batchSize(), step)) {
            @Override
            public void open(int morsel) {
                BitSet starts = boundaries.partitions();
                int limit = (int) Math.min(sorted.size(), (morsel + 1L) * Morsels.ROWS);
                setRange(starts.nextSetBit(morsel * Morsels.ROWS), starts.nextSetBit(limit));
            }

            @Override
            protected int lengthAt(int first, int most) {
                int count = most;
                for (WindowFunction function : functions) {
                    count = function.prepare(first, count);
                }
                return count;
            }

            @Override
            protected Batch read(int first, int count, Scratch outputScratch) {
                Batch rows = cursor.read(first, count, outputScratch);
                return rows.appendColumns(Batch.of(
                        count,
                        functions.stream()
                                .map(function -> function.next(rows, first, outputScratch))
                                .toList()));
            }
        };
    }

    public void release() {
        sorted.release();
        sorted = RandomAccessRows.NONE;
        newFunctions = List::of;
        memory.close();
    }
}
