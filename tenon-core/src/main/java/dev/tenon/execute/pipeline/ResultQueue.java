package dev.tenon.execute.pipeline;

import static java.util.Objects.requireNonNull;

import dev.tenon.spill.Chunk;
import dev.tenon.spill.ChunkStore;
import dev.tenon.vector.Batch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Hands a query's rows to the one thread that reads them, in the order of their morsels. Queued batches can spill.
 *
 * <p>Tasks park while the queue is full. The task of the morsel being read goes on whenever the reader has nothing, so the rows of
 * later morsels cannot lock it out. The queue also drives the {@link Suspension} of a query that stays parked.
 */
public final class ResultQueue implements Sink, Sink.Writer {
    private static final int CHUNK_OVERHEAD_BYTES = 256;

    private final Scheduler scheduler;
    private final ChunkStore store;
    private final long capacityBytes;
    private final Map<Integer, Deque<Chunk>> queued = new HashMap<>();
    private final Set<Integer> ended = new HashSet<>();
    private final Map<Integer, Runnable> parked = new HashMap<>();
    private final List<Runnable> deferred = new ArrayList<>();
    private volatile Suspension suspension = Suspension.NONE;
    private long queuedBytes;
    private long drainLimitBytes;

    /** The morsel being read. */
    private int head;

    private boolean complete;

    public ResultQueue(Scheduler scheduler, ChunkStore store, long capacityBytes) {
        this.scheduler = scheduler;
        this.store = store;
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
        add(morsel, store.add(batch.copy()));
    }

    @Override
    public synchronized void endMorsel(int morsel) {
        ended.add(morsel);
        // A reader that is woken only to wait again takes a core from the query.
        if (!queued.isEmpty() || !parked.isEmpty()) {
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

    @Override
    public Suspension suspension() {
        return suspension;
    }

    @Override
    public Optional<ChunkStore> detachedRows() {
        return suspension == Suspension.DETACHING ? Optional.of(store) : Optional.empty();
    }

    @Override
    public synchronized boolean defers(Runnable start) {
        return suspension != Suspension.NONE && deferred.add(start);
    }

    /** Called when every pipeline has finished. */
    public synchronized void complete() {
        complete = true;
        notifyAll();
    }

    /** Waits for the next batch; null after the last. */
    public @Nullable Batch take() {
        Chunk chunk = awaitChunk();
        return chunk == null ? null : chunk.take();
    }

    /**
     * Takes the next step of suspending the query, if it is parked and the last step is over.
     *
     * @param extraBytes how much output the tasks may queue beyond the capacity, in order to finish their morsels
     * @return whether another call, now or later, may free more
     */
    public synchronized boolean suspend(long extraBytes) {
        if (complete || suspension == Suspension.UNLOADED) {
            return false;
        } else if (!scheduler.isIdle()) {
            return suspension != Suspension.NONE;
        } else if (suspension == Suspension.DETACHING) {
            scheduler.unload();
            suspension = Suspension.UNLOADED;
        } else if (suspension == Suspension.DRAINING) {
            suspension = Suspension.DETACHING;
            parked.values().forEach(Runnable::run);
            parked.clear();
        } else if (isEmptyAtHead()) {
            return false;
        } else {
            suspension = Suspension.DRAINING;
            drainLimitBytes = capacityBytes + extraBytes;
            resumeParked();
        }
        return true;
    }

    /** Whether the next {@link #take} will resume a suspended query. */
    public synchronized boolean needsResume() {
        return suspension != Suspension.NONE && !complete && isEmptyAtHead();
    }

    /** Waits until {@link #take} would not. */
    public synchronized void await() {
        while (true) {
            scheduler.check();
            if (needsResume()) {
                suspension = Suspension.NONE;
                deferred.forEach(Runnable::run);
                deferred.clear();
            }
            if (!isEmptyAtHead() || complete) {
                return;
            }
            resumeParked();
            try {
                wait();
            } catch (InterruptedException interrupt) {
                throw scheduler.interrupted();
            }
        }
    }

    private synchronized @Nullable Chunk awaitChunk() {
        await();
        Chunk chunk = isEmptyAtHead() ? null : removeHead();
        resumeParked();
        return chunk;
    }

    private synchronized void add(int morsel, Chunk chunk) {
        queuedBytes += weight(chunk);
        queued.computeIfAbsent(morsel, unused -> new ArrayDeque<>()).add(chunk);
        notifyAll();
    }

    /** Moves past the morsels that have been read to their end, and tells whether the reader would have to wait. */
    private boolean isEmptyAtHead() {
        while (!queued.containsKey(head) && ended.remove(head)) {
            head++;
        }
        return !queued.containsKey(head);
    }

    private Chunk removeHead() {
        Deque<Chunk> chunks = requireNonNull(queued.get(head));
        Chunk chunk = chunks.remove();
        if (chunks.isEmpty()) {
            queued.remove(head);
        }
        queuedBytes -= weight(chunk);
        return chunk;
    }

    private boolean mayProceed(int morsel) {
        return switch (suspension) {
            case NONE -> queuedBytes < capacityBytes || (morsel == head && !queued.containsKey(head));
            case DRAINING -> queuedBytes < drainLimitBytes;
            case DETACHING, UNLOADED -> false;
        };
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

    /** Counts the objects too, or batches of one row, or of no column, would queue up without bound. */
    private static long weight(Chunk chunk) {
        return chunk.bytes() + CHUNK_OVERHEAD_BYTES;
    }
}
