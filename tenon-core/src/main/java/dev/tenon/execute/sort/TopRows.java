package dev.tenon.execute.sort;

import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Parallel;
import dev.tenon.execute.pipeline.RowCollector;
import dev.tenon.execute.pipeline.Sink;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.PhysicalPlan;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.ArrayList;
import java.util.List;

/**
 * One thread's candidates for the first N rows of an order. Whenever it has gathered enough, it sorts them and keeps N;
 * from then on it drops at once each row that comes after the last of those.
 */
final class TopRows implements Sink.Writer {
    /** Gathering at least this many rows between sorts keeps their fixed cost small. */
    private static final int MIN_SURPLUS = 1024;

    private final PhysicalPlan.Sort sort;
    private final int wanted;
    private final Sink.Writer survivors;
    private final OperatorContext context;
    private final Reservation memory;
    private final int firstKey;
    private final Scratch scratch = new Scratch();
    private final List<Batch> candidates = new ArrayList<>();
    private long rows;
    /** The leading word of the Nth row so far. */
    private long boundary = -1;

    TopRows(PhysicalPlan.Sort sort, int wanted, Sink.Writer survivors, OperatorContext context) {
        this.sort = sort;
        this.wanted = wanted;
        this.survivors = survivors;
        this.context = context;
        this.memory = context.reserve("a sort");
        this.firstKey = Layouts.position(sort.keys().get(0).column(), sort.columns());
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
        if (rows >= 2L * wanted + MIN_SURPLUS) {
            prune();
        }
    }

    @Override
    public void finish() {
        memory.close();
        candidates.forEach(batch -> survivors.accept(0, batch));
    }

    private void keep(Batch batch) {
        memory.grow(batch.retainedBytes());
        candidates.add(batch);
        rows += batch.size();
    }

    private void prune() {
        Batch all = RowCollector.concatenate(candidates, Layouts.types(sort.columns()), memory, Parallel.SERIAL);
        SortedRows sorted = SortedRows.of(all, sort.columns(), sort.keys(), memory, context.scheduler());
        Batch best = all.select(sorted.order(), wanted, scratch).copy();
        candidates.clear();
        rows = 0;
        memory.resize(0);
        keep(best);
        boundary = leadingWords(best.slice(wanted - 1, 1, scratch))[0];
    }

    private long[] leadingWords(Batch batch) {
        return new SortColumn(sort.keys().get(0), batch.column(firstKey), scratch).leadingWords(scratch);
    }
}
