package dev.tenon.execute.sort;

import dev.tenon.execute.pipeline.MaterializedSource;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.RandomAccessRows;
import dev.tenon.execute.pipeline.RowCollector;
import dev.tenon.execute.pipeline.Sink;
import dev.tenon.plan.physical.PhysicalSort;
import dev.tenon.spill.ChunkStore;
import dev.tenon.vector.Scratch;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The ORDER BY operator, with an optional LIMIT. It collects rows as a sink, and {@link #sort} then sorts them. */
public final class Sorter implements Sink {
    private final PhysicalSort sort;
    private final SortKeys keys;
    private final OperatorContext context;
    private final ChunkStore store;
    private final RowCollector collector;
    private final @Nullable TopNBound bound;
    private @Nullable TopNBuffer buffer;

    public Sorter(PhysicalSort sort, OperatorContext context) {
        this.sort = sort;
        this.keys = SortKeys.of(sort.keys(), sort.columns());
        this.context = context;
        this.store = context.newStore("a sort");
        this.collector = new RowCollector(store);
        this.bound = sort.keepsFewRows() ? new TopNBound(sort.keys(), sort.withTies()) : null;
    }

    /** The bound of a top-N; empty if all rows are sorted. */
    public Optional<TopNBound> bound() {
        return Optional.ofNullable(bound);
    }

    /** The threads share one buffer if N is small, so that the bound is the Nth best of all their rows. */
    @Override
    public synchronized Writer newWriter() {
        if (bound == null) {
            return collector;
        }
        int wanted = (int) Math.max(1, sort.offset() + sort.count());
        if (buffer == null || wanted > TopNBuffer.SMALL_ROWS) {
            buffer = new TopNBuffer(sort, wanted, bound, collector, context);
        }
        return new TopNFilter(buffer, bound, keys, wanted);
    }

    public void sort(MaterializedSource result) {
        ExternalSort external = new ExternalSort(sort.columns(), sort.keys(), store, Long.MAX_VALUE, context);
        RandomAccessRows sorted = external.sort(collector.takeChunks());
        result.hold(sorted, sort.offset(), sort.withTies() ? countWithTies(sorted) : sort.count());
    }

    /** Binary search for the first row that sorts after the Nth. */
    private int countWithTies(RandomAccessRows sorted) {
        if (sorted.size() <= sort.count()) {
            return sorted.size();
        }
        RandomAccessRows.Cursor cursor = sorted.newCursor();
        int low = (int) sort.count();
        KeyColumns last = keys.in(cursor.read(low - 1, 1, Scratch.HEAP).copy(), Scratch.HEAP);
        for (int high = sorted.size(); low < high; ) {
            int middle = (low + high) >>> 1;
            if (keys.in(cursor.read(middle, 1, Scratch.HEAP), Scratch.HEAP).compare(0, last, 0) == 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
