package dev.tenon.execute.pipeline;

import dev.tenon.error.Cancellation;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the tasks of one query on at most {@code threads} threads of a shared pool. A thread goes back to the pool as soon
 * as no task is ready, so a query whose result is not being read holds none.
 *
 * <p>The first error, from a task or from outside, stops the query: running tasks see it at their next {@link #check}.
 * A full heap is such an error too, and nothing between catching it and waking the query's reader may need memory.
 */
public final class Scheduler implements Parallel, AutoCloseable {
    /** Enough for the threads of a query to close its files and word its error. */
    private static final int SPARE_HEAP_BYTES = 1 << 20;

    /** Given up when the heap is full, and taken again by the next query. */
    private static final AtomicReference<byte @Nullable []> SPARE_HEAP = new AtomicReference<>();

    private final Executor pool;
    private final int threads;
    private final Cancellation stop = new Cancellation();
    private final TenonException heapFull = TenonException.heapFull();
    private final Deque<PipelineTask> openTasks = new ArrayDeque<>();
    private final Deque<Runnable> ready = new ArrayDeque<>();
    /** The workers at the moment. The pool's threads come and go, so a profile knows a worker by its place here. */
    private final @Nullable Thread[] seats;

    private int workers;

    public Scheduler(Executor pool, int threads, Cancellation cancellation) {
        this.pool = pool;
        this.threads = threads;
        this.seats = new Thread[threads];
        cancellation.onCancel(stop::cancel);
        if (SPARE_HEAP.get() == null) {
            SPARE_HEAP.set(new byte[SPARE_HEAP_BYTES]);
        }
    }

    public int threads() {
        return threads;
    }

    /**
     * Runs another graph to its end within one of this one's tasks, which waits meanwhile. Unless it is {@code parallel}, the task's own
     * thread does all the work, which saves waking others.
     *
     * @param cancellation is to be cancelled if this scheduler stops
     * @param graphs gives the stages, made for the scheduler that will run them
     */
    public void runNested(
            boolean parallel, Cancellation cancellation, Function<Scheduler, List<PipelineEvent>> graphs) {
        Deque<Runnable> own = new ArrayDeque<>();
        CountDownLatch over = new CountDownLatch(1);
        try (Scheduler nested = parallel && threads > 1
                ? new Scheduler(pool, threads, cancellation)
                : new Scheduler(own::add, 1, cancellation)) {
            List<PipelineEvent> events = graphs.apply(nested);
            PipelineEvent last = PipelineEvent.of(over::countDown);
            last.dependOn(events);
            nested.onStop(reason -> over.countDown());
            nested.start(Stream.concat(events.stream(), Stream.of(last)).toList());
            for (Runnable work = own.poll(); work != null; work = own.poll()) {
                work.run();
            }
            over.await();
            nested.check();
        } catch (InterruptedException interrupt) {
            throw interrupted();
        }
    }

    /** Starts a graph, given all of its stages. */
    public void start(List<? extends PipelineEvent> events) {
        events.forEach(event -> event.removeObstacle(this));
    }

    public synchronized void submit(Runnable task) {
        ready.add(task);
        if (workers < threads) {
            pool.execute(this::work);
            workers++;
        }
    }

    /** Throws the error that stopped the query, if one has. */
    public void check() {
        stop.check();
    }

    public void onStop(Consumer<TenonException> listener) {
        stop.onCancel(listener);
    }

    /** The caller works too, and then waits only for items that other threads have begun; so it cannot deadlock. */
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
        Thread.currentThread().interrupt();
        TenonException error = new TenonException(ErrorCode.CANCELLED, "The statement's thread was interrupted");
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
    }

    synchronized void opened(PipelineTask task) {
        openTasks.add(task);
    }

    synchronized void closed(PipelineTask task) {
        openTasks.remove(task);
    }

    private synchronized @Nullable PipelineTask takeOpenTask() {
        return openTasks.poll();
    }

    /** That of the calling worker; the first for any other thread. */
    synchronized int seat() {
        return Math.max(0, seatOf(Thread.currentThread()));
    }

    private int seatOf(@Nullable Thread thread) {
        int seat = seats.length - 1;
        while (seat >= 0 && !Objects.equals(seats[seat], thread)) {
            seat--;
        }
        return seat;
    }

    private synchronized void sitDown() {
        seats[seatOf(null)] = Thread.currentThread();
    }

    private void work() {
        sitDown();
        for (Runnable task = takeOrRetire(); task != null; task = takeOrRetire()) {
            attempt(task);
        }
    }

    private synchronized @Nullable Runnable takeOrRetire() {
        Runnable task = ready.poll();
        if (task == null) {
            workers--;
            seats[seat()] = null;
            notifyAll();
        }
        return task;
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
        while (workers > 0) {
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
}
