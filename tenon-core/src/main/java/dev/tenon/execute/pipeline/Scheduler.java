package dev.tenon.execute.pipeline;

import dev.tenon.error.Cancellation;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.memory.StatementMemory;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the tasks of one query on at most {@code threads} workers of a shared pool. A worker goes back to the pool when no task is
 * ready, so an unread result holds none, and at the end of a time slice if another query should go first.
 *
 * <p>The first error, from a task or from outside, stops the query: running tasks see it at their next {@link #check}.
 * A full heap is such an error too, and nothing between catching it and waking the query's reader may need memory.
 */
public final class Scheduler implements Parallel, AutoCloseable {
    /** Enough for the threads of a query to close its files and build its error message. */
    private static final int SPARE_HEAP_BYTES = 1 << 20;

    /** Given up when the heap is full, and taken again by the next query. */
    private static final AtomicReference<byte @Nullable []> SPARE_HEAP = new AtomicReference<>();

    private final Executor pool;
    private final IntConsumer taskMemory;
    private final Cancellation stop = new Cancellation();
    private final TenonException heapFull = TenonException.heapFull();
    private final Job job = new Job();
    private final AtomicLong usedNanos = new AtomicLong();
    private final Deque<PipelineTask> openTasks = new ArrayDeque<>();
    private final Deque<Runnable> ready = new ArrayDeque<>();
    private final List<Scheduler> nested = new ArrayList<>();
    private final List<Runnable> unloaders = new ArrayList<>();

    /** The running workers. The pool's threads come and go, so a profile identifies a worker by its slot here. */
    private final @Nullable Thread[] slots;

    private volatile int threads;
    private int running;

    /** Workers that have been asked of the pool and have not arrived. */
    private int requested;

    /** @param taskMemory reserves the fixed memory of so many more tasks, or frees it for a negative number */
    public Scheduler(Executor pool, int threads, Cancellation cancellation, IntConsumer taskMemory) {
        this.pool = pool;
        this.threads = threads;
        this.taskMemory = taskMemory;
        this.slots = new Thread[threads];
        cancellation.onCancel(stop::cancel);
        if (SPARE_HEAP.get() == null) {
            SPARE_HEAP.set(new byte[SPARE_HEAP_BYTES]);
        }
    }

    public int threads() {
        return threads;
    }

    /** Lowers {@link #threads} for the pipelines and loops that start from now on. */
    public synchronized void limitThreads(int most) {
        threads = Math.max(1, Math.min(threads, most));
    }

    /**
     * Runs another graph to its end within one of this query's tasks. The calling worker runs the graph's tasks itself, so it never
     * depends on a free worker; if {@code parallel}, other workers help.
     *
     * @param cancellation is to be cancelled if this scheduler stops
     * @param graphs gives the events, made for the scheduler that will run them
     */
    public void runNested(
            boolean parallel, Cancellation cancellation, Function<Scheduler, List<PipelineEvent>> graphs) {
        Scheduler inner = new Scheduler(pool, parallel ? threads : 1, cancellation, taskMemory);
        inner.usedNanos.set(usedNanos.get());
        synchronized (this) {
            nested.add(inner);
        }
        try (inner) {
            inner.runToEnd(graphs.apply(inner));
        } catch (InterruptedException interrupt) {
            throw interrupted();
        } finally {
            synchronized (this) {
                nested.remove(inner);
            }
        }
    }

    /** Starts a graph, given all of its events. */
    public void start(List<? extends PipelineEvent> events) {
        events.forEach(event -> event.dependencyFinished(this));
    }

    public synchronized void submit(Runnable task) {
        ready.add(task);
        requestWorker();
        // The caller of a nested graph may be waiting for a task.
        notifyAll();
    }

    /** Registers how an operator moves a structure to disk when the query is suspended. No task runs meanwhile. */
    public synchronized void onSuspend(Runnable unloader) {
        unloaders.add(unloader);
    }

    /** Whether some task is ready or on a core, as opposed to parked or blocked. */
    public synchronized boolean isRunning() {
        return requested > 0
                || Stream.of(slots).anyMatch(StatementMemory::isOnCore)
                || nested.stream().anyMatch(Scheduler::isRunning);
    }

    /** Throws the error that stopped the query, if one has. */
    public void check() {
        stop.check();
    }

    public boolean isStopped() {
        return stop.isCancelled();
    }

    public synchronized boolean hasWorkers() {
        return running > 0;
    }

    public void onStop(Consumer<TenonException> listener) {
        stop.onCancel(listener);
    }

    /** The caller takes items too, and then waits only for those that other threads have begun, so it cannot deadlock. */
    @Override
    public void forEach(int count, IntConsumer body) {
        AtomicInteger next = new AtomicInteger();
        CountDownLatch unfinished = new CountDownLatch(count);
        Runnable share = () -> {
            for (int item = next.getAndIncrement(); item < count; item = next.getAndIncrement()) {
                attempt(body, item);
                unfinished.countDown();
            }
        };
        for (int helper = 1; helper < Math.min(threads, count); helper++) {
            submit(share);
        }
        share.run();
        try {
            unfinished.await();
        } catch (InterruptedException interrupt) {
            throw interrupted();
        }
        check();
    }

    /** The error for a thread that was interrupted while it waited for this query, which is thereby cancelled. */
    public TenonException interrupted() {
        TenonException error = TenonException.interrupted();
        stop.cancel(error);
        return error;
    }

    public void stop() {
        if (!stop.isCancelled()) {
            stop.cancel(new TenonException(ErrorCode.CLOSED, "The result is closed"));
        }
    }

    /** Stops the query, waits until no thread works on it, and closes what its tasks left open. */
    @Override
    public void close() {
        stop();
        awaitIdle();
        for (PipelineTask task = takeOpenTask(); task != null; task = takeOpenTask()) {
            task.close();
        }
        synchronized (this) {
            ready.clear();
            unloaders.clear();
        }
    }

    /** Whether no task is running or ready, so that all open ones are parked. */
    synchronized boolean isIdle() {
        return running == 0 && ready.isEmpty();
    }

    /** Moves the operators' shared structures to disk, unless an open task still refers to them. The scheduler must be idle. */
    void unload() {
        List<Runnable> registered;
        synchronized (this) {
            registered = openTasks.stream().allMatch(PipelineTask::isDetached) ? List.copyOf(unloaders) : List.of();
        }
        registered.forEach(Runnable::run);
    }

    /** Takes back a task whose time slice is over. It goes first, so that no other task opens, and takes memory, in its place. */
    synchronized void requeue(PipelineTask task) {
        ready.addFirst(task);
    }

    void reserveForTasks(int count) {
        taskMemory.accept(count);
    }

    synchronized void opened(PipelineTask task) {
        openTasks.add(task);
    }

    synchronized void closed(PipelineTask task) {
        openTasks.remove(task);
    }

    /** The slot of the calling worker; the first for any other thread. */
    synchronized int slot() {
        return Math.max(0, slotOf(Thread.currentThread()));
    }

    private synchronized @Nullable PipelineTask takeOpenTask() {
        return openTasks.poll();
    }

    private int slotOf(@Nullable Thread thread) {
        int slot = slots.length - 1;
        while (slot >= 0 && !Objects.equals(slots[slot], thread)) {
            slot--;
        }
        return slot;
    }

    private void requestWorker() {
        if (running + requested < slots.length) {
            pool.execute(job);
            requested++;
        }
    }

    private synchronized void takeSlot() {
        slots[slotOf(null)] = Thread.currentThread();
        running++;
    }

    private synchronized void leaveSlot() {
        slots[slot()] = null;
        running--;
        notifyAll();
    }

    /** The next task. Without one, the worker has left its slot. */
    private synchronized @Nullable Runnable takeOrLeave() {
        Runnable task = stop.isCancelled() ? null : ready.poll();
        if (task == null) {
            leaveSlot();
        }
        return task;
    }

    /** Leaves the slot and queues up in the pool again. Returns false, still in the slot, if the pool refuses. */
    private synchronized boolean yieldSlot() {
        try {
            if (!ready.isEmpty()) {
                pool.execute(job);
                requested++;
            }
        } catch (RuntimeException | Error failure) {
            return false;
        }
        leaveSlot();
        return true;
    }

    private void runToEnd(List<PipelineEvent> events) throws InterruptedException {
        takeSlot();
        try {
            start(events);
            for (Runnable task = awaitTask(); task != null; task = awaitTask()) {
                attempt(task);
            }
        } finally {
            leaveSlot();
        }
        check();
    }

    /** The next task of a nested graph; null once no other worker is left that could submit one. */
    private synchronized @Nullable Runnable awaitTask() throws InterruptedException {
        while (ready.isEmpty() && running > 1) {
            wait();
        }
        return ready.poll();
    }

    private void attempt(Runnable task) {
        try {
            check();
            task.run();
        } catch (RuntimeException | Error failure) {
            fail(failure);
        }
    }

    private void attempt(IntConsumer body, int item) {
        try {
            check();
            body.accept(item);
        } catch (RuntimeException | Error failure) {
            fail(failure);
        }
    }

    /** Never throws: a worker that died here would leave the reader, and {@link #close}, waiting for ever. */
    private void fail(Throwable failure) {
        boolean exhausted = failure instanceof OutOfMemoryError;
        while (true) {
            try {
                if (exhausted) {
                    SPARE_HEAP.set(null);
                }
                stop.cancel(exhausted ? heapFull : TenonException.from(failure));
                return;
            } catch (OutOfMemoryError again) {
                // The other workers stop meanwhile, and let go of what they were making.
                exhausted = true;
            }
        }
    }

    /** The wait is short, and the memory may be freed only after it; so an interrupt is kept for later. */
    private synchronized void awaitIdle() {
        boolean interrupted = false;
        while (running > 0) {
            try {
                wait();
            } catch (InterruptedException interrupt) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** What a worker does for this query: run ready tasks until there is none, or until it must yield. */
    private final class Job implements WorkerPool.Job {
        @Override
        public long usedNanos() {
            return usedNanos.get();
        }

        @Override
        public int threads() {
            return slots.length;
        }

        @Override
        public void run() {
            synchronized (Scheduler.this) {
                requested--;
                takeSlot();
            }
            long sliceStart = System.nanoTime();
            for (Runnable task = takeOrLeave(); task != null; task = takeOrLeave()) {
                attempt(task);
                long now = System.nanoTime();
                if (now - sliceStart >= WorkerPool.SLICE_NANOS) {
                    usedNanos.addAndGet(now - sliceStart);
                    sliceStart = now;
                    if (!WorkerPool.renewSlice(this) && yieldSlot()) {
                        return;
                    }
                }
            }
            usedNanos.addAndGet(System.nanoTime() - sliceStart);
        }
    }
}
