package dev.tenon.execute.window;

import dev.tenon.execute.aggregate.Accumulators;
import dev.tenon.execute.aggregate.AggregateLayout;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.RandomAccessRows;
import dev.tenon.execute.pipeline.Scheduler;
import dev.tenon.expression.Projector;
import dev.tenon.plan.WindowCall;
import dev.tenon.plan.WindowFrame;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.BitSet;
import java.util.List;

/**
 * A window aggregate over frames that start at UNBOUNDED PRECEDING. Rows whose frames end at the same position form a
 * group, which is aggregated as by GROUP BY; then each group's state is combined with that of the previous group in its
 * partition.
 *
 * <p>It reads ahead to the end of a batch's last group, and carries only that group's state to the next batch. So a
 * partition need not fit in memory.
 */
final class RunningAggregate implements WindowFunction {

    private final AggregateLayout aggregateLayout;
    private final Projector arguments;
    private final RandomAccessRows.Cursor cursor;
    private final PartitionBoundaries boundaries;
    private final int maxStep;
    private final boolean endsAtRow;
    private final BitSet starts;
    private final Scheduler scheduler;
    private final Scratch scratch = new Scratch();
    /** The state of the group that ends before position {@link #aggregated}. */
    private Batch carried = Batch.EMPTY;

    private int aggregated;

    RunningAggregate(WindowCall.Aggregating call, SortedRows sorted) {
        OperatorContext context = sorted.context();
        this.aggregateLayout = new AggregateLayout(List.of(call.aggregate()));
        this.arguments = new Projector(
                aggregateLayout.arguments(), sorted.window().input().columns(), context.environment());
        this.cursor = sorted.rows().newCursor();
        this.boundaries = sorted.boundaries();
        this.maxStep = sorted.step();
        this.endsAtRow = call.frame().equals(WindowFrame.THROUGH_ROW);
        this.starts = call.frame().equals(WindowFrame.WHOLE_PARTITION) ? boundaries.partitions() : boundaries.peers();
        this.scheduler = context.scheduler();
    }

    static boolean handles(WindowFrame frame) {
        return List.of(WindowFrame.THROUGH_ROW, WindowFrame.THROUGH_PEERS, WindowFrame.WHOLE_PARTITION)
                .contains(frame);
    }

    @Override
    public Vector next(Batch rows, int first, Scratch outputScratch) {
        int count = rows.size();
        Accumulators accumulators = aggregateLayout.newAccumulators();
        int group = -1;
        if (boundaries.partitions().get(first)) {
            aggregated = first;
        } else {
            accumulators.grow(++group + 1);
            accumulators.merge(new int[1], carried, 0);
        }
        int[] groups = outputScratch.ints(count);
        for (int i = 0; i < count; i++) {
            group += startsGroup(first + i) ? 1 : 0;
            groups[i] = group;
        }
        aggregateThrough(groups, first, count, accumulators);
        for (int i = 0; i < count; i++) {
            if (startsGroup(first + i) && !boundaries.partitions().get(first + i)) {
                accumulators.combine(groups[i] - 1, groups[i]);
            }
        }
        carried = accumulators.states(new int[] {group}, 1, Scratch.HEAP);
        return aggregateLayout
                .finish(accumulators.states(groups, count, outputScratch), outputScratch)
                .column(0);
    }

    /** Adds the rows not yet added, through the end of the last group; those past the batch all belong to that one. */
    private void aggregateThrough(int[] groups, int first, int count, Accumulators accumulators) {
        int end = aggregated >= first + count ? aggregated : nextStart(first + count);
        while (aggregated < end) {
            scheduler.check();
            scratch.reset();
            int step = Math.min(maxStep, end - aggregated);
            int[] stepGroups = scratch.ints(step);
            for (int i = 0; i < step; i++) {
                stepGroups[i] = groups[Math.min(aggregated - first + i, count - 1)];
            }
            accumulators.grow(stepGroups[step - 1] + 1);
            accumulators.add(stepGroups, arguments.project(cursor.read(aggregated, step, scratch), scratch));
            aggregated += step;
        }
    }

    private boolean startsGroup(int position) {
        return endsAtRow || starts.get(position);
    }

    private int nextStart(int position) {
        return endsAtRow ? position : starts.nextSetBit(position);
    }
}
