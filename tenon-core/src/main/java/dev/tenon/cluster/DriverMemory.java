package dev.tenon.cluster;

import dev.tenon.cluster.task.MessageCodec;
import dev.tenon.cluster.task.Routing;
import dev.tenon.cluster.task.TaskInput;
import dev.tenon.cluster.task.TaskReport;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.memory.MemoryBudget;
import dev.tenon.memory.Reservation;
import java.util.List;

/**
 * Bounds the messages that the driver holds for one query, none of which can spill. It reserves memory for all but
 * filter keys and samples, which are small or are dropped as soon as their stage ends.
 *
 * <pre>
 * message                         share of the limit   past it
 * serialized task inputs          1/4                  the query runs on the driver
 * inline output of stages         1/8                  output goes to the shuffle
 * filter keys or a sort's sample  1/16 for a stage     filters are ranges, samples are sparser
 * result pages in transit         1/8                  fewer are fetched at once
 * </pre>
 */
final class DriverMemory implements AutoCloseable {
    private static final int TASK_INPUT_SHARE = 4;
    private static final int INLINE_SHARE = 8;
    private static final int KEYS_SHARE = 16;
    private static final int FETCH_SHARE = 8;

    /** Task inputs up to this total are always accepted, so that file scans run on the cluster under any limit. */
    private static final long MIN_TASK_INPUT_BYTES = 1 << 20;

    /** Serializing an input also holds the rows read for it, and a buffer that grows by doubling. */
    private static final int COPIES_WHILE_SERIALIZING = 4;

    /** Inline output is held in its report, and serialized for the tasks that read it. */
    private static final int INLINE_COPIES = 2;

    /** One task may hold most of a small build side, so its quota does not shrink below this with more tasks. */
    private static final long MIN_KEY_BYTES_PER_TASK = 128 << 10;

    private static final long MIN_PAGE_BYTES = 1 << 20;
    private static final long MAX_PAGE_BYTES = 8 << 20;
    private static final int MAX_PAGES_PER_FETCH = 4;

    private final MemoryBudget budget;
    private final Reservation taskInputs;
    private final Reservation inlineOutput;
    private final Reservation pages;
    private long taskInputBytes;

    DriverMemory(OperatorContext context) {
        this.budget = context.memory().budget();
        this.taskInputs = context.reserve("the input of a cluster's tasks");
        this.inlineOutput = context.reserve("rows to be exchanged");
        this.pages = context.reserve("a query's result");
    }

    /** The routing of a query's result, with pages of which a driver with this memory limit can fetch two at once. */
    static Routing.ResultPages resultPages(long limit) {
        return new Routing.ResultPages(Math.max(MIN_PAGE_BYTES, Math.min(MAX_PAGE_BYTES, limit / FETCH_SHARE / 2)));
    }

    /**
     * Serializes a task's input, which counts until this is closed. The size of the rows in it is known only as they
     * are written, so it is checked on the way.
     *
     * @throws InputTooLargeException if the inputs of the query outgrow their share, or the free memory
     */
    byte[] serialize(TaskInput input) {
        byte[] message = MessageCodec.write(input, this::reserveWhileSerializing);
        taskInputBytes += message.length;
        taskInputs.shrink(Math.max(0, taskInputs.bytes() - taskInputBytes));
        return message;
    }

    /** How much output the next stage may return inline. */
    long inlineAllowance() {
        long free = Math.min(budget.limit() / INLINE_SHARE - inlineOutput.bytes(), budget.pinnableBytes());
        return Math.max(0, free / INLINE_COPIES);
    }

    /** Counts the inline output of a stage, until this is closed. */
    void holdInlineOutput(List<TaskReport> reports) {
        long bytes = reports.stream()
                .map(TaskReport::output)
                .filter(output -> output.inline() != null)
                .mapToLong(TaskReport.ShuffleOutput::bytes)
                .sum();
        inlineOutput.grow(INLINE_COPIES * bytes);
    }

    /** The most bytes of filter keys, or of sampled sort keys, that each of a stage's tasks may report. */
    long keyBytesPerTask(int tasks) {
        return Math.max(MIN_KEY_BYTES_PER_TASK, budget.limit() / KEYS_SHARE / tasks);
    }

    /** Reserves room for the result pages of one fetch, and returns their number. One is fetched even if none fits. */
    int reserveResultPages() {
        long pageBytes = resultPages(budget.limit()).pageBytes();
        int count = (int) Math.min(MAX_PAGES_PER_FETCH, budget.limit() / FETCH_SHARE / pageBytes);
        while (count > 0 && !pages.tryGrow(count * pageBytes, null)) {
            count--;
        }
        return Math.max(1, count);
    }

    void releaseResultPages() {
        pages.close();
    }

    @Override
    public void close() {
        taskInputs.close();
        inlineOutput.close();
        pages.close();
    }

    private void reserveWhileSerializing(long written) {
        long total = taskInputBytes + written;
        if (total <= MIN_TASK_INPUT_BYTES) {
            return;
        }
        long missing = taskInputBytes + COPIES_WHILE_SERIALIZING * written - taskInputs.bytes();
        if (total > budget.limit() / TASK_INPUT_SHARE || !taskInputs.tryGrow(missing, null)) {
            throw new InputTooLargeException();
        }
    }
}
