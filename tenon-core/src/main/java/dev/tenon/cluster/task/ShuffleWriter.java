package dev.tenon.cluster.task;

import dev.tenon.error.ByteSize;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Partitioner;
import dev.tenon.execute.pipeline.TaskOutput;
import dev.tenon.expression.Column;
import dev.tenon.memory.Reservation;
import dev.tenon.spill.BatchCodec;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSplitter;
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
 * <p>Rows are buffered first, so that each partition gets blocks of a useful size. The buffer is bounded by rows and
 * by bytes, and so is each block. Blocks are held back while the whole output is small enough to go to the driver
 * inline, in the task's report, and fits in memory.
 */
final class ShuffleWriter implements TaskOutput {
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
    private final Reservation bufferMemory;
    private final Reservation inlineMemory;
    private final BatchCodec codec = new BatchCodec();
    private final Scratch scratch = new Scratch();
    private final Scratch blockScratch = new Scratch();
    private final Deque<ShuffleBlock> blocks = new ArrayDeque<>();
    private final long[] partitionRows;
    private List<VectorBuilder> buffer = List.of();
    private int bufferedRows;
    private long bytes;
    private boolean inline;

    /** A retry inlines nothing, since its readers expect the rows in the shuffle. */
    ShuffleWriter(StageDescriptor descriptor, int task, boolean isRetry, OperatorContext context) {
        List<Column> layout = descriptor.plan().columns();
        this.routing = descriptor.routing();
        this.types = Layouts.types(layout);
        this.context = context;
        this.partitioner = routing.newPartitioner(layout, task, isRetry);
        this.keys = new FilterKeyCollector(descriptor, layout, context.reserve("the keys of a runtime filter"));
        this.sampler = new SortKeySampler(
                routing instanceof Routing.Unpartitioned ordered ? ordered.sampled() : List.of(),
                layout,
                descriptor.maxKeyBytes());
        this.inlineBytes = descriptor.inlineBytes();
        this.inline = !isRetry && inlineBytes >= 0;
        this.bufferMemory = context.reserve("rows to be exchanged");
        this.inlineMemory = context.reserve("rows to be exchanged");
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
            bufferMemory.resize(stringBytes + (long) Long.BYTES * bufferedRows * types.size());
        }
    }

    @Override
    public boolean isFull() {
        return !blocks.isEmpty() && !inline;
    }

    @Override
    public void finish() {
        flush();
    }

    /** The next block for the shuffle, if one is ready. */
    @Nullable
    ShuffleBlock poll() {
        ShuffleBlock block = inline ? null : blocks.poll();
        if (block != null && blocks.isEmpty()) {
            inlineMemory.close();
            releaseBuffer();
        }
        return block;
    }

    TaskReport.ShuffleOutput report() {
        return new TaskReport.ShuffleOutput(
                partitionRows,
                bytes,
                inline ? List.copyOf(blocks) : null,
                partitioner instanceof KeyPartitioner byKeys ? byKeys.saltedRows() : Map.of(),
                keys.keys(inline),
                sampler.sample());
    }

    private void flush() {
        if (bufferedRows > 0) {
            route(Batch.of(
                    bufferedRows, buffer.stream().map(VectorBuilder::build).toList()));
            buffer = List.of();
            bufferedRows = 0;
            if (!isFull()) {
                releaseBuffer();
            }
        }
    }

    /** The reservation of a flushed buffer stands for its blocks, until they are taken or counted as inline. */
    private void releaseBuffer() {
        if (bufferedRows == 0) {
            bufferMemory.close();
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
            BatchSplitter.split(rows.slice(first, Math.min(context.batchSize(), rows.size() - first), scratch))
                    .forEach(block -> emit(nextPartitionInOrder(), block));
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
                for (Batch block : BatchSplitter.split(rows.select(members, count, blockScratch))) {
                    emit(partition, block);
                }
            }
        }
    }

    private int nextPartitionInOrder() {
        long page = routing instanceof Routing.ResultPages pages ? bytes / pages.pageBytes() : 0;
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
        inline = inline && bytes <= inlineBytes && !hasManyNullKeys() && inlineMemory.tryPin(block.bytes().length);
    }

    private boolean hasManyNullKeys() {
        return routing instanceof Routing.ByKeys byKeys && partitionRows[byKeys.nullPartition()] > MAX_INLINE_NULLS;
    }
}
