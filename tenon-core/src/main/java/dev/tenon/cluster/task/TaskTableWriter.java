package dev.tenon.cluster.task;

import dev.tenon.catalog.source.DelegatingWriter;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.TaskOutput;
import dev.tenon.memory.Reservation;
import dev.tenon.vector.Batch;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** The sink of a task that writes to a table. It buffers rows and appends them to the task's own writer. */
final class TaskTableWriter<P> implements TaskOutput, AutoCloseable {
    /** Bounds the buffered rows, which cannot spill and are in memory twice while they are encoded. */
    private static final int BUFFERS_PER_WRITE = 4;

    private final DelegatingWriter<P> writer;
    private final Reservation memory;
    private final long maxBufferedBytes;
    private final List<Batch> buffered = new ArrayList<>();
    private int bufferedRows;

    TaskTableWriter(DelegatingWriter<P> writer, OperatorContext context) {
        this.writer = writer;
        this.memory = context.reserve("rows being written");
        this.maxBufferedBytes = BUFFERS_PER_WRITE * context.bufferBytes();
    }

    @Override
    public void accept(Batch batch) {
        Batch copy = batch.copy();
        memory.grow(copy.retainedBytes());
        buffered.add(copy);
        bufferedRows += copy.size();
        if (bufferedRows >= writer.preferredRows() || memory.bytes() >= maxBufferedBytes) {
            flush();
        }
    }

    @Override
    public boolean isFull() {
        return false;
    }

    @Override
    public void finish() {
        flush();
        writer.commit();
    }

    Serializable receipt() {
        return writer.commitMessage();
    }

    @Override
    public void close() {
        writer.close();
    }

    private void flush() {
        if (!buffered.isEmpty()) {
            writer.append(writer.encode(buffered));
        }
        buffered.clear();
        bufferedRows = 0;
        memory.resize(0);
    }
}
