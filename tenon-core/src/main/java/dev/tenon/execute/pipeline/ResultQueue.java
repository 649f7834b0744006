package dev.tenon.execute.pipeline;

import static java.util.Objects.requireNonNull;

import dev.tenon.memory.Reservation;
import dev.tenon.vector.Batch;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Hands a query's rows to the one thread that reads them, in the order of their morsels.
 *
 * <p>Tasks park while the queue is full. The task of the morsel being read goes on whenever the reader has nothing, so
 * the rows of later morsels cannot lock it out.
 */
public final class ResultQueue implements Sink, Sink.Writer {
    private final Scheduler scheduler;
    private final Reservation memory;
    private final long capacityBytes;
    private final Map<Integer, Deque<Batch>> waiting = new HashMap<>();
    private final Set<Integer> ended = new HashSet<>();
    private final Map<Integer, Runnable> parked = new HashMap<>();
    private int head;
    private boolean complete;

    public ResultQueue(Scheduler scheduler, Reservation memory, long capacityBytes) {
        this.scheduler = scheduler;
        this.memory = memory;
        this.capacityBytes = capacityBytes;
        scheduler.onStop(reason -> wakeReader());
    }

    @Override
    public Writer newWriter() {
        return this;
    }

    @Override
    public boolean keepsOrder() {
        return true;
    }

    @Override
    public void accept(int morsel, Batch batch) {
        add(morsel, batch.copy());
    }

    @Override
    public synchronized void endMorsel(int morsel) {
        ended.add(morsel);
        // A reader that is woken only to wait again takes a core from the query.
        if (!waiting.isEmpty()) {
            notifyAll();
        }
    }

    @Override
    public synchronized boolean parks(int morsel, Runnable resume) {
        if (mayProceed(morsel)) {
            return false;
        }
        parked.put(morsel, resume);
        return true;
    }

    /** Says that every pipeline has finished. */
    public synchronized void complete() {
        complete = true;
        notifyAll();
    }

    /** Waits for the next batch; null after the last. */
    public synchronized @Nullable Batch take() {
        while (true) {
            scheduler.check();
            Batch batch = poll();
            resumeParked();
            if (batch != null || complete) {
                return batch;
            }
            try {
                wait();
            } catch (InterruptedException interrupt) {
                throw scheduler.interrupted();
            }
        }
    }

    private synchronized void add(int morsel, Batch batch) {
        memory.grow(batch.retainedBytes());
        waiting.computeIfAbsent(morsel, unused -> new ArrayDeque<>()).add(batch);
        notifyAll();
    }

    private @Nullable Batch poll() {
        while (!waiting.containsKey(head) && ended.remove(head)) {
            head++;
        }
        Deque<Batch> batches = waiting.get(head);
        if (batches == null) {
            return null;
        }
        Batch batch = batches.remove();
        if (batches.isEmpty()) {
            waiting.remove(head);
        }
        memory.shrink(batch.retainedBytes());
        return batch;
    }

    private boolean mayProceed(int morsel) {
        return memory.bytes() < capacityBytes || (morsel == head && !waiting.containsKey(head));
    }

    private void resumeParked() {
        for (int morsel : List.copyOf(parked.keySet())) {
            if (mayProceed(morsel)) {
                requireNonNull(parked.remove(morsel)).run();
            }
        }
    }

    private synchronized void wakeReader() {
        notifyAll();
    }
}
