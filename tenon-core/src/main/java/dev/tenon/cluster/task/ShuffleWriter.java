package dev.tenon.cluster.task;

import dev.tenon.error.ByteSize;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Outlet;
import dev.tenon.execute.pipeline.Partitioner;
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
import org.jspecify.annotations.Nullable;

/**
 * The sink of a task: it partitions rows by the stage's {@link Routing} and encodes them as blocks.
 *
 * <p>Rows are buffered first, so that each partition gets blocks of a useful size. Blocks are held back while the whole
 * output is small enough to go to the driver inline, in the task's report.
 */
final class ShuffleWriter implements Outlet {
    private static final int MIN_BUFFERED_ROWS = 1 << 15;
    private static final int BUFFERED_ROWS_PER_PARTITION = 512;
    /** With more NULL-key rows than this, the output is not inlined, so that they stay on their worker. */
    private static final int MAX_INLINE_NULLS = 1024;

    private final Routing routing;
    private final List<Type> types;
    private final OperatorContext context;
    private final Partitioner.@Nullable Rule partitioner;
    private final FilterKeyCollector keys;
    private final SortKeySampler sampler;
    private final long inlineBytes;
    private final int maxBufferedRows;
    private final Reservation memory;
    private final BatchCodec codec = new BatchCodec();
    private final Scratch scratch = new Scratch();
    private final Scratch blockScratch = new Scratch();
    private final Deque<ShuffleBlock> blocks = new ArrayDeque<>();
    private final long[] partitionRows;
    private List<VectorBuilder> buffer = List.of();
    private int bufferedRows;
    private long bytes;

    /** A retry inlines nothing, since its readers expect the rows in the shuffle. */
    ShuffleWriter(StageDescriptor descriptor, int task, boolean isRetry, OperatorContext context) {
        List<Column> layout = descriptor.plan().columns();
        this.routing = descriptor.routing();
        this.types = Layouts.types(layout);
        this.context = context;
        this.partitioner = routing.newPartitioner(layout, task, isRetry);
        this.keys = new FilterKeyCollector(descriptor.keys(), layout);
        this.sampler = new SortKeySampler(
                routing instanceof Routing.Unpartitioned ordered ? ordered.sampled() : List.of(), layout);
        this.inlineBytes = isRetry ? -1 : descriptor.inlineBytes();
        this.memory = context.reserve("rows to be exchanged");
        this.partitionRows = new long[routing.partitionCount()];
        long wanted = partitioner == null
                ? context.batchSize()
                : Math.max(MIN_BUFFERED_ROWS, (long) BUFFERED_ROWS_PER_PARTITION * routing.partitionCount());
        this.maxBufferedRows =
                (int) Math.max(1, Math.min(wanted, context.bufferBytes() / (Long.BYTES * (types.size() + 1L))));
    }

    @Override
    public void accept(Batch batch) {
        if (partitioner == null && 2 * batch.size() > maxBufferedRows) {
            flush();
            route(batch);
            return;
        }
        if (bufferedRows == 0) {
            int expected = bytes == 0 ? batch.size() : maxBufferedRows + context.batchSize();
            buffer =
                    types.stream().map(type -> VectorBuilder.of(type, expected)).toList();
        }
        long stringBytes = 0;
        for (int column = 0; column < types.size(); column++) {
            buffer.get(column).append(batch.column(column));
            stringBytes += buffer.get(column).stringBytes();
        }
        bufferedRows += batch.size();
        if (bufferedRows >= maxBufferedRows || stringBytes >= context.bufferBytes()) {
            flush();
        } else {
            memory.resize(stringBytes + (long) Long.BYTES * bufferedRows * types.size());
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

    TaskReport.ShuffleOutput report() {
        return new TaskReport.ShuffleOutput(
                partitionRows,
                bytes,
                isInline() ? List.copyOf(blocks) : null,
                partitioner instanceof KeyPartitioner byKeys ? byKeys.saltedRows() : Map.of(),
                keys.keys(isInline()),
                sampler.sample());
    }

    private boolean isInline() {
        return bytes <= inlineBytes
                && !(routing instanceof Routing.ByKeys byKeys
                        && partitionRows[byKeys.nullPartition()] > MAX_INLINE_NULLS);
    }

    private void flush() {
        if (bufferedRows > 0) {
            route(Batch.of(
                    bufferedRows, buffer.stream().map(VectorBuilder::build).toList()));
            buffer = List.of();
            bufferedRows = 0;
            memory.resize(0);
        }
    }

    private void route(Batch rows) {
        scratch.reset();
        keys.add(rows, scratch);
        sampler.add(rows);
        if (partitioner != null) {
            scatter(rows, partitioner.partitionsOf(rows, scratch));
            return;
        }
        for (int first = 0; first < rows.size(); first += context.batchSize()) {
            emit(
                    nextPartitionInOrder(),
                    rows.slice(first, Math.min(context.batchSize(), rows.size() - first), scratch));
        }
    }

    /** Groups the rows by partition with a counting sort, in which dropped rows come first, and emits each group. */
    private void scatter(Batch rows, int[] partitions) {
        int[] ends = new int[partitionRows.length + 2];
        for (int row = 0; row < rows.size(); row++) {
            ends[partitions[row] + 2]++;
        }
        for (int partition = 1; partition < ends.length; partition++) {
            ends[partition] += ends[partition - 1];
        }
        int[] order = scratch.ints(rows.size());
        for (int row = 0; row < rows.size(); row++) {
            order[ends[partitions[row] + 1]++] = row;
        }

        for (int partition = 0; partition < partitionRows.length; partition++) {
            for (int first = ends[partition]; first < ends[partition + 1]; first += context.batchSize()) {
                blockScratch.reset();
                int count = Math.min(context.batchSize(), ends[partition + 1] - first);
                int[] members = blockScratch.ints(count);
                System.arraycopy(order, first, members, 0, count);
                emit(partition, rows.select(members, count, blockScratch));
            }
        }
    }

    private int nextPartitionInOrder() {
        long page = routing instanceof Routing.ResultPages ? bytes / Routing.ResultPages.PAGE_BYTES : 0;
        if (page >= partitionRows.length) {
            throw new TenonException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "One task's part of the result is over " + ByteSize.format(bytes) + "; raise cluster_tasks");
        }
        return (int) page;
    }

    private void emit(int partition, Batch rows) {
        ShuffleBlock block = new ShuffleBlock(partition, codec.encode(rows));
        blocks.add(block);
        partitionRows[partition] += rows.size();
        bytes += block.bytes().length;
    }
}
