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
 * One thread's top-N pre-filter for a sort with a LIMIT. Whenever it has buffered enough rows, it sorts them and keeps
 * the first N; from then on it drops each incoming row that sorts after the Nth.
 */
final class TopNFilter implements Sink.Writer {
    /** Gathering at least this many rows between sorts keeps their fixed cost small. */
    private static final int MIN_SURPLUS = 1024;

    private final List<Type> types;
    private final SortKeys keys;
    private final int wanted;
    private final Sink.Writer downstream;
    private final OperatorContext context;
    private final Reservation memory;

    private final Scratch scratch = new Scratch();
    private final List<Batch> candidates = new ArrayList<>();
    private long rows;
    /** The leading word of the Nth row so far. */
    private long boundary = -1;

    TopNFilter(PhysicalSort sort, int wanted, Sink.Writer downstream, OperatorContext context) {
        this.types = Layouts.types(sort.columns());
        this.keys = SortKeys.of(sort.keys(), sort.columns());
        this.wanted = wanted;
        this.downstream = downstream;
        this.context = context;
        this.memory = context.reserve("a sort");
    }

    @Override
    public void accept(int morsel, Batch batch) {
        scratch.reset();
        long[] words = leadingWords(batch);
        int[] selected = scratch.ints(batch.size());
        int count = 0;
        for (int row = 0; row < batch.size(); row++) {
            if (Long.compareUnsigned(words[row], boundary) <= 0) {
                selected[count++] = row;
            }
        }
        if (count > 0) {
            keep(batch.select(selected, count, scratch).copy());
        }
        boolean full = memory.bytes() > context.bufferBytes();
        if (rows >= 2L * wanted + (full ? 0 : MIN_SURPLUS)) {
            prune();
        } else if (full) {
            // The rows that the limit asks for are too many to hold; the sort that follows can spill them.
            finish();
        }
    }

    @Override
    public void finish() {
        memory.close();
        candidates.forEach(batch -> downstream.accept(0, batch));
        candidates.clear();
        rows = 0;
    }

    private void keep(Batch batch) {
        memory.grow(batch.retainedBytes());
        candidates.add(batch);
        rows += batch.size();
    }

    private void prune() {
        memory.grow(memory.bytes());
        Batch all = Batch.concatenate(types, candidates);
        Batch best = all.select(
                        keys.in(all, Scratch.HEAP).order(memory, context.scheduler(), Parallel.SERIAL), wanted, scratch)
                .copy();
        candidates.clear();
        rows = 0;
        memory.close();
        keep(best);
        boundary = leadingWords(best.slice(wanted - 1, 1, scratch))[0];
    }

    private long[] leadingWords(Batch batch) {
        return new SortColumn(keys.keys().get(0), batch.column(keys.positions()[0]), scratch).leadingWords(scratch);
    }
}
