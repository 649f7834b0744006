package dev.tenon.execute.sort;

import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Parallel;
import dev.tenon.execute.pipeline.Sink;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.physical.PhysicalSort;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.ArrayList;
import java.util.List;

/**
 * The best rows that a top-N has seen. Whenever they have doubled, it sorts them, keeps the first N, and offers the Nth to
 * the {@link TopNBound}. Rows that do not fit its share of memory go on to the final sort, which can spill them.
 * Thread-safe.
 */
final class TopNBuffer {
    /** Sorting this many rows costs little beside a morsel's other work, and keeps no thread waiting for long. */
    static final int SMALL_ROWS = 2048;

    private final List<Type> types;
    private final SortKeys keys;
    private final int wanted;
    private final boolean withTies;
    private final TopNBound bound;
    private final Sink.Writer downstream;
    private final OperatorContext context;
    private final Reservation memory;
    private final List<Batch> batches = new ArrayList<>();
    private long rows;
    /** The rows that the last sort kept. */
    private long sortedRows;

    TopNBuffer(PhysicalSort sort, int wanted, TopNBound bound, Sink.Writer downstream, OperatorContext context) {
        this.types = Layouts.types(sort.columns());
        this.keys = SortKeys.of(sort.keys(), sort.columns());
        this.wanted = wanted;
        this.withTies = sort.withTies();
        this.bound = bound;
        this.downstream = downstream;
        this.context = context;
        this.memory = context.reserve("a sort");
    }

    /** Takes a batch that borrows nothing. */
    synchronized void add(Batch batch) {
        keep(batch);
        if (rows >= Math.max(wanted, 2 * sortedRows)) {
            prune();
        }
        if (memory.bytes() > context.bufferBytes()) {
            flush();
        }
    }

    /** Brings the bound up to date, so that a scan can skip its next split. Once it is tight, new rows only trickle in. */
    synchronized void pruneIfSmall() {
        if (rows >= wanted && rows > sortedRows && sortedRows <= SMALL_ROWS && wanted <= SMALL_ROWS) {
            prune();
        }
    }

    /** Passes all rows on to the final sort. */
    synchronized void flush() {
        memory.close();
        batches.forEach(batch -> downstream.accept(0, batch));
        batches.clear();
        rows = 0;
        sortedRows = 0;
    }

    private void keep(Batch batch) {
        memory.grow(batch.retainedBytes());
        batches.add(batch);
        rows += batch.size();
    }

    private void prune() {
        memory.grow(memory.bytes());
        Batch all = Batch.concatenate(types, batches);
        KeyColumns values = keys.in(all, Scratch.HEAP);
        int[] order = values.order(memory, context.scheduler(), Parallel.SERIAL);
        int count = wanted;
        while (withTies && count < order.length && values.compare(order[count], values, order[wanted - 1]) == 0) {
            count++;
        }
        Batch best = all.select(order, count, Scratch.HEAP).copy();
        batches.clear();
        rows = 0;
        sortedRows = count;
        memory.close();
        keep(best);
        bound.tighten(best.project(keys.positions()).slice(wanted - 1, 1, Scratch.HEAP));
    }
}
