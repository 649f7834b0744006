package dev.tenon.execute.sort;

import dev.tenon.execute.pipeline.ChunkedRows;
import dev.tenon.execute.pipeline.Chunks;
import dev.tenon.execute.pipeline.Layouts;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Parallel;
import dev.tenon.execute.pipeline.Partitioner;
import dev.tenon.execute.pipeline.RandomAccessRows;
import dev.tenon.execute.pipeline.UnloadableRows;
import dev.tenon.expression.Column;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.SortKey;
import dev.tenon.profile.Counter;
import dev.tenon.spill.Chunk;
import dev.tenon.spill.ChunkStore;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntConsumer;

/**
 * A parallel sort of any number of chunks, in memory or out of core.
 *
 * <ul>
 *   <li>Rows that are in order already stay as they are.
 *   <li>Rows that fit in memory get a {@link RadixSort}.
 *   <li>Others get a distribution sort: {@link Splitters} cut them into ranges that each fit one thread's share, and the sorted ranges are concatenated. Unlike a merge sort, that has no serial phase.
 * </ul>
 */
public final class ExternalSort {
    /** More ranges would make the chunks of each too small. */
    private static final int MAX_RANGES = 64;

    private static final int ROWS_PER_CHUNK = 2048;

    private final List<Type> types;
    private final SortKeys keys;
    private final ChunkStore store;
    private final long cap;
    private final OperatorContext context;

    /** A sort that spills to {@code store}, and sorts at most {@code cap} bytes in memory at once. */
    public ExternalSort(List<Column> layout, List<SortKey> keys, ChunkStore store, long cap, OperatorContext context) {
        this.types = Layouts.types(layout);
        this.keys = SortKeys.of(keys, layout);
        this.store = store;
        this.cap = cap;
        this.context = context;
    }

    /** Sorts the chunks, and takes ownership of them. */
    public RandomAccessRows sort(List<Chunk> chunks) {
        if (isSorted(chunks)) {
            context.profile().add(Counter.ROWS_SORTED, 0);
            return new ChunkedRows(chunks, types);
        }
        context.profile().add(Counter.ROWS_SORTED, Chunk.rows(chunks));
        Reservation memory = context.reserve("a sort");
        if (tryPin(chunks, cap, memory)) {
            return UnloadableRows.untilSuspended(sortInMemory(chunks, memory, context.scheduler()), types, context);
        }
        return new ChunkedRows(distribute(chunks, Math.min(cap, context.threadShare()), context.scheduler()), types);
    }

    private boolean isSorted(List<Chunk> chunks) {
        AtomicBoolean sorted = new AtomicBoolean(true);
        IntConsumer check = index -> {
            if (sorted.get() && !followsInOrder(chunks, index)) {
                sorted.set(false);
            }
        };
        // Most input fails in its first chunk, before other threads could even start.
        Parallel.SERIAL.forEach(Math.min(1, chunks.size()), check);
        if (sorted.get()) {
            context.scheduler().forEach(chunks.size(), check);
        }
        return sorted.get();
    }

    private boolean followsInOrder(List<Chunk> chunks, int index) {
        KeyColumns rows = keys.in(chunks.get(index).read(), Scratch.HEAP);
        if (!rows.isSorted()) {
            return false;
        }
        KeyColumns before = index == 0 ? null : keys.in(chunks.get(index - 1).read(), Scratch.HEAP);
        return before == null || before.compare(before.size() - 1, rows, 0) <= 0;
    }

    private boolean tryPin(List<Chunk> chunks, long limit, Reservation memory) {
        long bytes = bytesToSort(chunks);
        return bytes <= limit && Chunks.fitInArrays(chunks) && context.tryPin(memory, bytes);
    }

    private SortedBatch sortInMemory(List<Chunk> chunks, Reservation memory, Parallel parallel) {
        Batch rows = Chunks.load(chunks, Chunk::take, types, memory, parallel);
        int[] order = keys.in(rows, Scratch.HEAP).order(memory, context.scheduler(), parallel);
        memory.trim();
        return new SortedBatch(rows, order, memory);
    }

    private List<Chunk> distribute(List<Chunk> chunks, long share, Parallel parallel) {
        int ranges = (int) Math.max(2, Math.min(MAX_RANGES, 2 * bytesToSort(chunks) / share + 1));
        Partitioner partitioner =
                new Partitioner(types, Splitters.sample(chunks, keys, ranges, context), store, context);
        partitioner.takeAll(chunks, parallel);
        List<List<Chunk>> partitions = new ArrayList<>(partitioner.partitions());
        parallel.forEach(partitions.size(), partition -> {
            if (!Splitters.holdsOneKey(partition) && !partitions.get(partition).isEmpty()) {
                partitions.set(partition, sortRange(partitions.get(partition), share));
            }
        });
        return partitions.stream().flatMap(List::stream).toList();
    }

    private List<Chunk> sortRange(List<Chunk> chunks, long share) {
        try (Reservation memory = context.reserve("a sort")) {
            if (!tryPin(chunks, share, memory)) {
                return distribute(chunks, share, Parallel.SERIAL);
            }
            SortedBatch sorted = sortInMemory(chunks, memory, Parallel.SERIAL);
            List<Chunk> written = new ArrayList<>();
            Parallel.SERIAL.forRanges(sorted.size(), ROWS_PER_CHUNK, (from, to) -> {
                context.scheduler().check();
                store.addCopy(sorted.read(from, to - from, Scratch.HEAP), written::add);
            });
            return written;
        }
    }

    private static long bytesToSort(List<Chunk> chunks) {
        return Chunk.bytes(chunks) + RadixSort.BYTES_PER_ROW * Chunk.rows(chunks);
    }
}
