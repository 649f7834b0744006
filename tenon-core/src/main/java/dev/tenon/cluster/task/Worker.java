package dev.tenon.cluster.task;

import dev.tenon.execute.LocalBackend;
import dev.tenon.memory.MemoryBudget;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/**
 * The state of one worker process: its memory budget and its active stages. A worker is not told when a stage ends, so
 * it releases an idle stage when another starts, or after a timeout. Thread-safe.
 */
public final class Worker {
    private static final long IDLE_SECONDS = 5;

    private final ExecutorService pool = LocalBackend.newPool();
    private final MemoryBudget memory = new MemoryBudget(0);
    private final Map<UUID, Entry> stages = new HashMap<>();

    private static final class Entry {
        final WorkerStage stage;
        int running;
        long started;

        Entry(WorkerStage stage) {
            this.stage = stage;
        }
    }

    /** Starts a task that the driver has sent. */
    public FragmentTask start(SerializedStage serialized, byte[] input, TaskHost host) {
        TaskInput taskInput = MessageCodec.read(input, TaskInput.class);
        RetryPolicy retryPolicy = serialized.retryPolicy();
        if (retryPolicy != null && !retryPolicy.needsOutputOf(taskInput.number())) {
            taskInput = new TaskInput(taskInput.number(), Map.of());
        }
        Entry entry = enter(serialized, host);
        try {
            FragmentTask task = new FragmentTask(entry.stage, taskInput, host, retryPolicy != null, () -> leave(entry));
            task.countInput(input.length + serialized.descriptor().length / host.cores());
            return task;
        } catch (RuntimeException | Error failure) {
            leave(entry);
            throw failure;
        }
    }

    private synchronized Entry enter(SerializedStage serialized, TaskHost host) {
        Entry entry = stages.get(serialized.id());
        if (entry == null) {
            dropIdle(any -> true);
            memory.setLimit(host.memoryBytes());
            entry = new Entry(
                    new WorkerStage(MessageCodec.read(serialized.descriptor(), StageDescriptor.class), memory, pool));
            stages.put(serialized.id(), entry);
        }
        entry.running++;
        entry.started++;
        return entry;
    }

    private synchronized void leave(Entry entry) {
        long started = entry.started;
        if (--entry.running == 0) {
            CompletableFuture.delayedExecutor(IDLE_SECONDS, TimeUnit.SECONDS, pool)
                    .execute(() -> dropIdle(other -> other.equals(entry) && other.started == started));
        }
    }

    private synchronized void dropIdle(Predicate<Entry> chosen) {
        Predicate<Entry> dropped = chosen.and(entry -> entry.running == 0);
        stages.values().stream().filter(dropped).forEach(entry -> entry.stage.close());
        stages.values().removeIf(dropped);
    }
}
