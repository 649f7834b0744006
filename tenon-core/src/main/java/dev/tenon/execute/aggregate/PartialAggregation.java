package dev.tenon.execute.aggregate;

import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.TaskOutput;
import dev.tenon.expression.Column;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.physical.PhysicalAggregate;
import dev.tenon.profile.Counter;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSplitter;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The partial aggregation of a cluster task, before its shuffle. It never spills: a full table is flushed to the
 * output. Once most rows turn out to be distinct groups, it switches off, and passes each row on as a partial state.
 */
public final class PartialAggregation implements TaskOutput {
    private static final long MAX_TABLE_BYTES = 32L << 20;
    /** It switches off only after this many rows, or after a full table. */
    private static final int TRIAL_ROWS = 1 << 17;

    private static final double MAX_GROUPS_PER_ROW = 0.8;

    private final List<Type> keyTypes;
    private final AggregateLayout aggregateLayout;
    private final Accumulators singleRows;
    private final AggregationInput input;
    private final TaskOutput next;
    private final OperatorContext context;
    private final Reservation memory;
    private final long maxBytes;
    private final Scratch scratch = new Scratch();
    /** Null once it has switched off. */
    private @Nullable GroupTable table;

    private long rowsInTable;

    public PartialAggregation(PhysicalAggregate aggregate, TaskOutput next, OperatorContext context) {
        List<Column> layout = aggregate.input().columns();

        this.keyTypes = Layouts.types(aggregate.keys());
        this.aggregateLayout = new AggregateLayout(aggregate.aggregates());
        this.singleRows = aggregateLayout.newAccumulators();
        this.input =
                new AggregationInput(layout, Layouts.positions(aggregate.keys(), layout), aggregateLayout, context);
        this.next = next;
        this.context = context;
        this.memory = context.reserve("an aggregation");
        this.maxBytes = Math.min(MAX_TABLE_BYTES, 2 * context.bufferBytes());
        this.table = new GroupTable(keyTypes, aggregateLayout, 0, maxBytes);
        context.profile().add(Counter.OUTPUT_ROWS, 0);
    }

    @Override
    public void accept(Batch batch) {
        input.forEachSlice(batch, this::add);
    }

    private void add(Batch keys, Batch arguments) {
        scratch.reset();
        GroupTable groups = table;
        if (groups == null) {
            passThrough(keys, arguments);
            return;
        }
        groups.add(keys, arguments);
        rowsInTable += keys.size();
        boolean full = groups.retainedBytes() > maxBytes && !keyTypes.isEmpty();
        boolean useless = (full || rowsInTable >= TRIAL_ROWS) && groups.size() > MAX_GROUPS_PER_ROW * rowsInTable;
        if (full || useless) {
            send(groups);
            table = useless ? null : new GroupTable(keyTypes, aggregateLayout, groups.size() / 2, maxBytes);
        } else {
            memory.resize(groups.retainedBytes());
        }
    }

    @Override
    public boolean isFull() {
        return next.isFull();
    }

    @Override
    public void finish() {
        if (table != null) {
            send(table);
        }
        input.close();
        next.finish();
    }

    private void passThrough(Batch keys, Batch arguments) {
        context.profile().add(Counter.ROWS_PASSED_THROUGH, keys.size());
        send(keys, singleRows.statesOfEachRow(arguments, scratch));
    }

    private void send(GroupTable groups) {
        for (int first = 0; first < groups.size(); first += context.batchSize()) {
            scratch.reset();
            int count = Math.min(context.batchSize(), groups.size() - first);
            int[] numbers = Rows.range(first, count, scratch);
            send(groups.keys(numbers, count, scratch), groups.states(numbers, count, scratch));
        }
        rowsInTable = 0;
        memory.resize(0);
    }

    private void send(Batch keys, Batch states) {
        context.profile().add(Counter.OUTPUT_ROWS, keys.size());
        BatchSplitter.split(keys.appendColumns(aggregateLayout.finish(states, scratch)))
                .forEach(next::accept);
    }
}
