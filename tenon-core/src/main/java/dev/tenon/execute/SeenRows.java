package dev.tenon.execute;

import dev.tenon.execute.aggregate.GroupNumbers;
import dev.tenon.execute.pipeline.HashPartitions;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Parallel;
import dev.tenon.execute.pipeline.Partitioner;
import dev.tenon.memory.MemoryBudget;
import dev.tenon.memory.Reservation;
import dev.tenon.spill.Chunk;
import dev.tenon.spill.ChunkStore;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * The distinct rows that a recursive UNION has produced so far. They are in one pinned hash table, except while the query is
 * suspended or waits for memory. A table that outgrows the memory is split into hash partitions on disk, and each round
 * then loads those that it has rows for, one at a time. Not thread-safe.
 */
final class SeenRows implements AutoCloseable {
    private static final int FAN_OUT = 16;

    /** A table that cannot be pinned is split if it takes more than this part of the limit. A smaller one waits for memory. */
    private static final int SHARE_OF_LIMIT = 2;

    private final List<Type> types;
    private final OperatorContext context;
    private final Reservation memory;
    private final ChunkStore disk;
    private final int level;

    /** The first groups of the table, in their order. */
    private final List<Chunk> saved = new ArrayList<>();

    private GroupNumbers groups;

    /** The size of the table when it was last loaded. */
    private long tableBytes;

    /** Empty until the table is split. */
    private final List<SeenRows> partitions = new ArrayList<>();

    SeenRows(List<Type> types, String name, OperatorContext context) {
        this(types, context, context.reserve("the distinct rows of " + name), context.newStore(name, 0), 0);
    }

    private SeenRows(List<Type> types, OperatorContext context, Reservation memory, ChunkStore disk, int level) {
        this.types = types;
        this.context = context;
        this.memory = memory;
        this.disk = disk;
        this.level = level;
        this.groups = new GroupNumbers(types, context.bufferBytes());
    }

    /** Takes the chunks, and returns those of their rows that are new, as chunks of {@code store}. */
    List<Chunk> addAll(List<Chunk> chunks, ChunkStore store) {
        List<Chunk> added = new ArrayList<>();
        int next = 0;
        while (next < chunks.size() && partitions.isEmpty()) {
            Batch rows = add(chunks.get(next++).take());
            if (rows.size() > 0) {
                added.add(store.add(rows));
            }
        }
        if (next < chunks.size()) {
            List<List<Chunk>> parts = partition(chunks.subList(next, chunks.size()), GroupNumbers::storedForm, store);
            for (int part = 0; part < FAN_OUT; part++) {
                added.addAll(partitions.get(part).addAll(parts.get(part), store));
                partitions.get(part).unload();
            }
        }
        return added;
    }

    /** Moves the table to disk until the next rows are added. */
    void unload() {
        if (groups.count() > 0) {
            tableBytes = groups.retainedBytes();
            int first = (int) Chunk.rows(saved);
            Parallel.SERIAL.forRanges(
                    groups.count() - first,
                    Math.min(context.batchSize(), Batch.rowsThatFit(groups.count(), tableBytes)),
                    (from, to) -> saved.add(disk.add(
                            groups.keys(first + from, to - from, Scratch.HEAP).copy())));
            groups = new GroupNumbers(types, context.bufferBytes());
            memory.close();
        }
    }

    @Override
    public void close() {
        partitions.forEach(SeenRows::close);
        saved.forEach(Chunk::free);
        saved.clear();
        groups = new GroupNumbers(types, context.bufferBytes());
        memory.close();
    }

    /** Adds the rows to the table, and returns those that are new in a batch that borrows nothing. */
    private Batch add(Batch batch) {
        if (groups.count() == 0 && !saved.isEmpty()) {
            load();
        }
        int before = groups.count();
        int[] numbers = groups.of(batch);
        // Groups are numbered as they arrive, so a row is new if it has the next number.
        int[] rows = new int[groups.count() - before];
        for (int row = 0, found = 0; found < rows.length; row++) {
            if (numbers[row] == before + found) {
                rows[found++] = row;
            }
        }
        Batch added = batch.select(rows, rows.length, Scratch.HEAP).copy();
        // A query that has returned rows cannot be restarted, so it must not hold the table while it waits for more.
        long growth = groups.retainedBytes() - memory.bytes();
        boolean leavesRoom = growth <= 0 || growth <= context.memory().budget().pinnableBytes();
        if (!leavesRoom || !memory.tryGrow(growth, null)) {
            unload();
            if (tableBytes > memory.limit() / SHARE_OF_LIMIT && Chunk.rows(saved) > FAN_OUT) {
                split();
            }
        }
        return added;
    }

    private void load() {
        // Waits until some more is free, so that the buffers of running queries still fit beside the table.
        long margin = (memory.limit() - MemoryBudget.pinnableShareOf(memory.limit())) / 2;
        memory.resize(Math.max(tableBytes, Math.min(tableBytes + margin, memory.limit() - margin)));
        memory.resize(tableBytes);
        for (Chunk chunk : saved) {
            context.scheduler().check();
            groups.restore(chunk.read());
        }
    }

    private void split() {
        for (List<Chunk> part : partition(saved, UnaryOperator.identity(), disk)) {
            SeenRows partition = new SeenRows(types, context, memory, disk, level + 1);
            partition.saved.addAll(part);
            partition.tableBytes = tableBytes / FAN_OUT;
            partitions.add(partition);
        }
        saved.clear();
    }

    /** Takes the chunks, and partitions their rows by the hash of the form in which the table stores them. */
    private List<List<Chunk>> partition(List<Chunk> chunks, UnaryOperator<Batch> storedForm, ChunkStore store) {
        HashPartitions hashed =
                new HashPartitions(types, IntStream.range(0, types.size()).toArray(), level, FAN_OUT);
        Partitioner.Rule rule = new Partitioner.Rule() {
            @Override
            public int partitionCount() {
                return FAN_OUT;
            }

            @Override
            public int[] partitionsOf(Batch rows, Scratch scratch) {
                return hashed.partitionsOf(storedForm.apply(rows), scratch);
            }
        };
        Partitioner partitioner = new Partitioner(types, rule, store, context);
        partitioner.takeAll(chunks, Parallel.SERIAL);
        return partitioner.partitions();
    }
}
