package dev.tenon.execute;

import dev.tenon.execute.aggregate.GroupNumbers;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.Parallel;
import dev.tenon.memory.MemoryBudget;
import dev.tenon.memory.Reservation;
import dev.tenon.spill.Chunk;
import dev.tenon.spill.ChunkStore;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * The distinct rows that a recursive UNION has produced so far. Their memory is pinned, except while the query is
 * suspended or waits for memory. Not thread-safe.
 */
final class SeenRows implements AutoCloseable {
    private final List<Type> types;
    private final OperatorContext context;
    private final Reservation memory;
    private final Deque<Chunk> unloaded = new ArrayDeque<>();
    private GroupNumbers groups;
    private long unloadedBytes;

    SeenRows(List<Type> types, String name, OperatorContext context) {
        this.types = types;
        this.context = context;
        this.memory = context.reserve("the distinct rows of " + name);
        this.groups = new GroupNumbers(types, context.bufferBytes());
    }

    /** Adds the rows, and returns those that are new in a batch that borrows nothing. */
    Batch addAll(Batch batch) {
        if (!unloaded.isEmpty()) {
            // Waits until some more is free, so that the buffers of running queries still fit beside the table.
            long margin = (memory.limit() - MemoryBudget.pinnableShareOf(memory.limit())) / 2;
            memory.resize(Math.max(unloadedBytes, Math.min(unloadedBytes + margin, memory.limit() - margin)));
            memory.resize(unloadedBytes);
        }
        while (!unloaded.isEmpty()) {
            context.scheduler().check();
            groups.restore(unloaded.remove().take());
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
        }
        return added;
    }

    /** Moves the rows to disk until the next are added. */
    void unload() {
        if (groups.count() > 0) {
            unloadedBytes = groups.retainedBytes();
            ChunkStore store = context.newStore("the rows of a suspended query", 0);
            Parallel.SERIAL.forRanges(
                    groups.count(),
                    Math.min(context.batchSize(), Batch.rowsThatFit(groups.count(), groups.retainedBytes())),
                    (from, to) -> unloaded.add(
                            store.add(groups.keys(from, to - from, Scratch.HEAP).copy())));
            groups = new GroupNumbers(types, context.bufferBytes());
            memory.close();
        }
    }

    @Override
    public void close() {
        unloaded.forEach(Chunk::free);
        unloaded.clear();
        groups = new GroupNumbers(types, context.bufferBytes());
        memory.close();
    }
}
