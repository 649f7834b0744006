package dev.tenon.execute.sort;

import dev.tenon.execute.aggregate.GroupNumbers;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Sink;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.logical.LogicalLimit;
import dev.tenon.plan.physical.PhysicalWindow;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * One thread's grouped top-N pre-filter, for a window of which only the first N rows per partition are needed. For each
 * partition it keeps the N best abbreviated keys; a row with a worse one has N rows before it, and is dropped. Buffered
 * rows are tested again as better ones arrive.
 */
public final class GroupedTopNFilter implements Sink.Writer {
    /** With fewer buffered rows, testing them again does not pay. */
    private static final int MIN_ROWS_TO_REVIEW = 1 << 14;

    private final PhysicalWindow window;
    private final Sink.Writer downstream;
    private final OperatorContext context;
    private final Reservation memory;
    private final int wanted;
    private final int[] keyPositions;
    private final int orderPosition;
    private final Scratch scratch = new Scratch();
    private final List<Candidates> candidates = new ArrayList<>();
    private GroupNumbers numbers;

    /** For each group, its best words in ascending order. They are complemented, so that the 0 of a new array is the worst. */
    private long[] best = {};

    private long rows;
    private long bytes;
    private long nextReview = MIN_ROWS_TO_REVIEW;

    private record Candidates(Batch rows, int[] groups, long[] words) {}

    private GroupedTopNFilter(PhysicalWindow window, Sink.Writer downstream, OperatorContext context) {
        this.window = window;
        this.downstream = downstream;
        this.context = context;
        this.memory = context.reserve("a window");
        this.wanted = (int) window.top();
        this.keyPositions = Layouts.positions(window.partition(), window.input().columns());
        this.orderPosition =
                Layouts.position(window.order().get(0).column(), window.input().columns());
        this.numbers = new GroupNumbers(Layouts.types(window.partition()), context.bufferBytes());
    }

    /** Wraps the window's sink in this filter, unless the window needs all rows. */
    public static Sink before(Sink sink, PhysicalWindow window, OperatorContext context) {
        return window.top() == LogicalLimit.ALL ? sink : () -> new GroupedTopNFilter(window, sink.newWriter(), context);
    }

    @Override
    public void accept(int morsel, Batch batch) {
        scratch.reset();
        int[] groups = numbers.of(batch.project(keyPositions));
        long[] words =
                new SortColumn(window.order().get(0), batch.column(orderPosition), scratch).leadingWords(scratch);
        if ((long) numbers.count() * wanted > best.length) {
            best = Arrays.copyOf(best, Capacity.grown(best.length, (long) numbers.count() * wanted));
        }
        for (int row = 0; row < batch.size(); row++) {
            offer(groups[row] * wanted, ~words[row]);
        }
        keep(new Candidates(batch, groups, words));
        if (rows >= nextReview || retainedBytes() > 2 * context.bufferBytes()) {
            review();
        }

        memory.resize(retainedBytes());
    }

    @Override
    public void finish() {
        review();
        flush();
        downstream.finish();
        memory.close();
    }

    private void offer(int first, long complement) {
        int place = first + wanted - 1;
        if (Long.compareUnsigned(complement, best[place]) > 0) {
            for (; place > first && Long.compareUnsigned(complement, best[place - 1]) > 0; place--) {
                best[place] = best[place - 1];
            }
            best[place] = complement;
        }
    }

    private void keep(Candidates offered) {
        int[] kept = scratch.ints(offered.rows().size());
        int count = 0;
        for (int row = 0; row < offered.rows().size(); row++) {
            kept[count] = row;
            count += Long.compareUnsigned(~offered.words()[row], best[(offered.groups()[row] + 1) * wanted - 1]) >= 0
                    ? 1
                    : 0;
        }
        if (count > 0) {
            Batch copy = offered.rows().select(kept, count, scratch).copy();
            candidates.add(new Candidates(
                    copy,
                    Rows.gather(offered.groups(), kept, count, Scratch.HEAP),
                    Rows.gather(offered.words(), kept, count, Scratch.HEAP)));
            rows += count;
            bytes += copy.retainedBytes() + (long) (Integer.BYTES + Long.BYTES) * count;
        }
    }

    private void review() {
        List<Candidates> earlier = List.copyOf(candidates);
        forgetCandidates();
        for (Candidates some : earlier) {
            scratch.reset();
            keep(some);
        }
        nextReview = MIN_ROWS_TO_REVIEW + 2 * rows;
        // If the review freed little, the next one would follow at once.
        if (retainedBytes() > context.bufferBytes()) {
            flush();
        }
    }

    /** Passes the buffered rows to the window, which can spill them. */
    private void flush() {
        candidates.forEach(some -> downstream.accept(0, some.rows()));
        forgetCandidates();
        if (retainedBytes() > context.bufferBytes()) {
            numbers = new GroupNumbers(Layouts.types(window.partition()), context.bufferBytes());
            best = new long[0];
        }
    }

    private void forgetCandidates() {
        candidates.clear();
        rows = 0;
        bytes = 0;
    }

    private long retainedBytes() {
        return bytes + numbers.retainedBytes() + (long) Long.BYTES * best.length;
    }
}
