package dev.tenon.execute.pipeline;

import dev.tenon.memory.Reservation;
import dev.tenon.plan.Lists;
import dev.tenon.spill.Chunk;
import dev.tenon.spill.ChunkStore;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSplitter;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/**
 * Distributes rows to partitions, each a list of spillable chunks. Threads add concurrently, each through its own
 * {@link Writer}, which buffers rows so that the chunks do not become too small.
 */
public final class Partitioner {
    /** At a usual fan-out, this many rows make chunks of half a batch. */
    private static final int MAX_GATHERED_ROWS = 1 << 15;

    private static final int COLUMNS_PER_BUFFER = 256;
    private static final int MAX_BUFFERS = 2;

    private final List<Type> types;
    private final Rule rule;
    private final ChunkStore store;
    private final OperatorContext context;
    private final List<List<Chunk>> partitions = new ArrayList<>();

    /** The partition function. Thread-safe. */
    public interface Rule {
        int partitionCount();

        int[] partitionsOf(Batch rows, Scratch scratch);
    }

    public Partitioner(List<Type> types, Rule rule, ChunkStore store, OperatorContext context) {
        this.types = types;
        this.rule = rule;
        this.store = store;
        this.context = context;
        for (int partition = 0; partition < rule.partitionCount(); partition++) {
            partitions.add(Collections.synchronizedList(new ArrayList<>()));
        }
    }

    /** What one thread buffers before it partitions. Very many columns get more, or a chunk would be mostly overhead. */
    public static long bufferBytes(int columns, OperatorContext context) {
        return context.bufferBytes() * Math.min(MAX_BUFFERS, 1 + columns / COLUMNS_PER_BUFFER);
    }

    /** The chunks of each partition, once every writer is closed. The caller frees them. */
    public List<List<Chunk>> partitions() {
        return partitions.stream().map(List::copyOf).toList();
    }

    public Writer newWriter() {
        return new Writer();
    }

    /** Partitions the rows of the chunks, and frees the chunks. */
    public void takeAll(List<Chunk> chunks, Parallel parallel) {
        addAll(chunks, Chunk::take, parallel);
    }

    public void addAll(List<Chunk> chunks, Function<Chunk, Batch> reader, Parallel parallel) {
        List<List<Chunk>> groups = Chunks.groups(chunks, Chunk::rows, 4L * MAX_GATHERED_ROWS);
        parallel.forEach(groups.size(), group -> {
            Writer writer = newWriter();
            for (Chunk chunk : groups.get(group)) {
                context.scheduler().check();
                writer.add(reader.apply(chunk));
            }
            writer.finish();
        });
    }

    /** Partitions one batch without buffering, however small the resulting chunks are. */
    public void scatter(Batch rows, Scratch scratch) {
        int[] partitionOfRow = rule.partitionsOf(rows, scratch);
        int[] sizes = new int[partitions.size()];
        for (int row = 0; row < rows.size(); row++) {
            sizes[partitionOfRow[row]]++;
        }
        int[][] members = new int[sizes.length][];
        Arrays.setAll(members, partition -> scratch.ints(sizes[partition]));
        Arrays.fill(sizes, 0);
        for (int row = 0; row < rows.size(); row++) {
            int partition = partitionOfRow[row];
            members[partition][sizes[partition]++] = row;
        }
        for (int partition = 0; partition < sizes.length; partition++) {
            if (sizes[partition] > 0) {
                store.addCopy(
                        rows.select(members[partition], sizes[partition], scratch), partitions.get(partition)::add);
            }
        }
    }

    /** One thread's buffer of rows that are not partitioned yet. */
    public final class Writer {
        private final Reservation memory = context.reserve("partitioning rows");
        private final Scratch scratch = new Scratch();
        private List<VectorBuilder> gathered = List.of();
        private int capacity;
        private int rows;

        public void add(Batch batch) {
            BatchSplitter.split(batch).forEach(this::gather);
        }

        private void gather(Batch batch) {
            if (gathered.isEmpty()) {
                capacity = (int) Math.min(
                        MAX_GATHERED_ROWS,
                        Math.max(1, bufferBytes(types.size(), context) / Long.BYTES / (types.size() + 1)));
                gathered = types.stream()
                        .map(type -> VectorBuilder.of(type, capacity))
                        .toList();
            }
            long stringBytes = 0;
            rows += batch.size();
            for (int column = 0; column < gathered.size(); column++) {
                gathered.get(column).append(batch.column(column));
                stringBytes += gathered.get(column).stringBytes();
            }
            memory.resize(Math.max(
                    memory.bytes(), stringBytes + (long) Long.BYTES * Math.max(rows, capacity) * types.size()));
            long limit = bufferBytes(types.size(), context);
            if (stringBytes > 2 * limit) {
                // Arrays that grew for a very long value are not kept, since their memory cannot spill.
                finish();
            } else if (rows + batch.size() > capacity
                    || stringBytes + (long) Long.BYTES * rows * types.size() >= limit) {
                // Flushes before the next batch could make the builders grow.
                flush();
            }
        }

        /** Partitions the buffered rows and frees the buffer. More rows may follow. */
        public void finish() {
            flush();
            gathered = List.of();
            memory.close();
        }

        private void flush() {
            if (rows > 0) {
                scratch.reset();
                scatter(Batch.of(rows, Lists.map(gathered, VectorBuilder::build)), scratch);
                gathered.forEach(VectorBuilder::clear);
            }
            rows = 0;
        }
    }
}
