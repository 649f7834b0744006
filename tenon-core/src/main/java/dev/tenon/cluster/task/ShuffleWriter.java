package dev.tenon.cluster.task;

import dev.tenon.error.ByteSize;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Outlet;
import dev.tenon.execute.pipeline.Partitioner;
import dev.tenon.execute.sort.SortKeys;
import dev.tenon.execute.sort.Splitters;
import dev.tenon.expression.Column;
import dev.tenon.memory.Reservation;
import dev.tenon.spill.BatchCodec;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.VectorBuilder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a task's rows into blocks for the lanes of its {@link Routing}. It gathers rows until each lane can expect a
 * block worth the name. It holds the blocks back while they are few enough to go to the driver with the task's report.
 */
final class ShuffleWriter implements Outlet {
    private static final int MIN_GATHERED_ROWS = 1 << 15;
    private static final int GATHERED_ROWS_PER_LANE = 512;
    /** More rows than this with NULL keys stay on their node, rather than pass through the driver. */
    private static final int MAX_INLINE_NULLS = 1024;

    private final Routing routing;
    private final List<Type> types;
    private final OperatorContext context;
    private final Partitioner.@Nullable Rule rule;
    private final KeyCollector keys;
    private final KeySampler sampler;
    private final long inlineBytes;
    private final int rowsToGather;
    private final Reservation memory;
    private final BatchCodec codec = new BatchCodec();
    private final Scratch scratch = new Scratch();
    private final Scratch ofBlock = new Scratch();
    private final Deque<ShuffleBlock> blocks = new ArrayDeque<>();
    private final long[] laneRows;
    private List<VectorBuilder> gathered = List.of();
    private int gatheredRows;
    private long bytes;

    /** A task that is run {@code again} has readers that expect its rows in the shuffle, and where the scheme says. */
    ShuffleWriter(StageCode code, int task, boolean again, OperatorContext context) {
        List<Column> layout = code.plan().columns();
        this.routing = code.routing();
        this.types = Layouts.types(layout);
        this.context = context;
        this.rule = ruleOf(routing, layout, task, again);
        this.keys = new KeyCollector(code.keys(), layout);
        this.sampler = new KeySampler(routing instanceof Routing.InPlace held ? held.sampled() : List.of(), layout);
        this.inlineBytes = again ? -1 : code.inlineBytes();
        this.memory = context.reserve("rows to be exchanged");
        this.laneRows = new long[routing.lanes()];
        long wanted = rule == null
                ? context.batchSize()
                : Math.max(MIN_GATHERED_ROWS, (long) GATHERED_ROWS_PER_LANE * routing.lanes());
        this.rowsToGather =
                (int) Math.max(1, Math.min(wanted, context.bufferBytes() / (Long.BYTES * (types.size() + 1L))));
    }

    @Override
    public void accept(Batch batch) {
        if (rule == null && 2 * batch.size() > rowsToGather) {
            flush();
            route(batch);
            return;
        }
        if (gatheredRows == 0) {
            int expected = bytes == 0 ? batch.size() : rowsToGather + context.batchSize();
            gathered =
                    types.stream().map(type -> VectorBuilder.of(type, expected)).toList();
        }
        long stringBytes = 0;
        for (int column = 0; column < types.size(); column++) {
            gathered.get(column).append(batch.column(column));
            stringBytes += gathered.get(column).stringBytes();
        }
        gatheredRows += batch.size();
        if (gatheredRows >= rowsToGather || stringBytes >= context.bufferBytes()) {
            flush();
        } else {
            memory.resize(stringBytes + (long) Long.BYTES * gatheredRows * types.size());
        }
    }

    @Override
    public boolean isFull() {
        return !blocks.isEmpty() && !isInline();
    }

    @Override
    public void finish() {
        flush();
    }

    /** The next block for the shuffle, if one is ready. */
    @Nullable
    ShuffleBlock poll() {
        return isInline() ? null : blocks.poll();
    }

    TaskReport.Lanes report() {
        return new TaskReport.Lanes(
                laneRows,
                bytes,
                isInline() ? List.copyOf(blocks) : null,
                rule instanceof KeyRouter router ? router.saltedRows() : Map.of(),
                keys.keys(isInline()),
                sampler.sample());
    }

    private boolean isInline() {
        return bytes <= inlineBytes
                && !(routing instanceof Routing.ByKeys byKeys && laneRows[byKeys.spareLane()] > MAX_INLINE_NULLS);
    }

    private void flush() {
        if (gatheredRows > 0) {
            route(Batch.of(
                    gatheredRows, gathered.stream().map(VectorBuilder::build).toList()));
            gathered = List.of();
            gatheredRows = 0;
            memory.resize(0);
        }
    }

    private void route(Batch rows) {
        scratch.reset();
        keys.add(rows, scratch);
        sampler.add(rows);
        if (rule != null) {
            scatter(rows, rule.partitionsOf(rows, scratch));
            return;
        }
        for (int first = 0; first < rows.size(); first += context.batchSize()) {
            emit(nextLaneInOrder(), rows.slice(first, Math.min(context.batchSize(), rows.size() - first), scratch));
        }
    }

    /** A counting sort, in which the rows without a lane come first. */
    private void scatter(Batch rows, int[] lanes) {
        int[] ends = new int[laneRows.length + 2];
        for (int row = 0; row < rows.size(); row++) {
            ends[lanes[row] + 2]++;
        }
        for (int lane = 1; lane < ends.length; lane++) {
            ends[lane] += ends[lane - 1];
        }
        int[] order = scratch.ints(rows.size());
        for (int row = 0; row < rows.size(); row++) {
            order[ends[lanes[row] + 1]++] = row;
        }

        for (int lane = 0; lane < laneRows.length; lane++) {
            for (int first = ends[lane]; first < ends[lane + 1]; first += context.batchSize()) {
                ofBlock.reset();
                int count = Math.min(context.batchSize(), ends[lane + 1] - first);
                int[] members = ofBlock.ints(count);
                System.arraycopy(order, first, members, 0, count);
                emit(lane, rows.select(members, count, ofBlock));
            }
        }
    }

    private int nextLaneInOrder() {
        long page = routing instanceof Routing.Pages ? bytes / Routing.Pages.PAGE_BYTES : 0;
        if (page >= laneRows.length) {
            throw new TenonException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "One task's part of the result is over " + ByteSize.format(bytes) + "; raise cluster_tasks");
        }
        return (int) page;
    }

    private void emit(int lane, Batch rows) {
        ShuffleBlock block = new ShuffleBlock(lane, codec.encode(rows));
        blocks.add(block);
        laneRows[lane] += rows.size();
        bytes += block.bytes().length;
    }

    private static Partitioner.@Nullable Rule ruleOf(Routing routing, List<Column> layout, int task, boolean again) {
        if (routing instanceof Routing.ByKeys byKeys) {
            return new KeyRouter(byKeys, layout, task, !again);
        } else if (routing instanceof Routing.ByRange ranges) {
            return Splitters.of(SortKeys.of(ranges.keys(), layout), BatchCodec.decode(ranges.splitters()));
        }
        return routing instanceof Routing.InTurn ? new Dealer(routing.lanes()) : null;
    }

    private record Dealer(@Override int partitionCount) implements Partitioner.Rule {
        @Override
        public int[] partitionsOf(Batch rows, Scratch scratch) {
            return IntStream.range(0, rows.size())
                    .map(row -> row % partitionCount)
                    .toArray();
        }
    }
}
