package dev.tenon.execute.window;

import dev.tenon.execute.aggregate.Accumulators;
import dev.tenon.execute.aggregate.Recipe;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Scheduler;
import dev.tenon.execute.sort.SortedRows;
import dev.tenon.expression.Column;
import dev.tenon.expression.Projector;
import dev.tenon.plan.WindowCall;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.List;

/**
 * An aggregate over frames that start with the partition. Rows whose frames end at the same place form a group, and are
 * aggregated as GROUP BY would; then each group takes in the one before it in its partition.
 */
final class RunningAggregate implements WindowFunction {
    private static final int ROWS_PER_STEP = 2048;

    private final Recipe recipe;
    private final Projector arguments;
    private final SortedRows sorted;
    private final Boundaries boundaries;
    private final WindowCall.Frame frame;
    private final Scheduler scheduler;
    private final Scratch scratch = new Scratch();
    private Accumulators accumulators;
    private int lastGroup;

    RunningAggregate(
            WindowCall.Aggregating call,
            List<Column> layout,
            SortedRows sorted,
            Boundaries boundaries,
            OperatorContext context) {
        this.recipe = new Recipe(List.of(call.aggregate()));
        this.arguments = new Projector(recipe.arguments(), layout, context.environment());
        this.sorted = sorted;
        this.boundaries = boundaries;
        this.frame = call.frame();
        this.scheduler = context.scheduler();
        this.accumulators = recipe.newAccumulators();
    }

    @Override
    public void open(int from, int to) {
        accumulators = recipe.newAccumulators();
        lastGroup = -1;
        for (int first = from; first < to; first += ROWS_PER_STEP) {
            scheduler.check();
            scratch.reset();
            int count = Math.min(ROWS_PER_STEP, to - first);
            int[] groups = nextGroups(first, count, scratch);
            accumulators.grow(lastGroup + 1);
            accumulators.add(
                    groups, arguments.project(sorted.at(Rows.range(first, count, scratch), count, scratch), scratch));
        }
        int group = -1;
        for (int position = from; position < to; position++) {
            if (startsGroup(position)) {
                group++;
                if (!boundaries.partitions()[position]) {
                    accumulators.combine(group - 1, group);
                }
            }
        }
        lastGroup = -1;
    }

    @Override
    public Vector next(Batch rows, int first, Scratch lender) {
        int[] groups = nextGroups(first, rows.size(), lender);
        return recipe.finish(accumulators.states(groups, rows.size(), lender), lender)
                .column(0);
    }

    @Override
    public long retainedBytes() {
        return accumulators.retainedBytes();
    }

    private int[] nextGroups(int first, int count, Scratch lender) {
        int[] groups = lender.ints(count);
        for (int i = 0; i < count; i++) {
            lastGroup += startsGroup(first + i) ? 1 : 0;
            groups[i] = lastGroup;
        }
        return groups;
    }

    private boolean startsGroup(int position) {
        return switch (frame) {
            case THROUGH_ROW -> true;
            case THROUGH_PEERS -> boundaries.peers()[position];
            case WHOLE_PARTITION -> boundaries.partitions()[position];
        };
    }
}
