package dev.tenon.execute.pipeline;

import dev.tenon.error.Cancellation;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs the tasks of one query on at most {@code threads} threads of a shared pool. A thread goes back to the pool as soon
 * as no task is ready, so a query whose result is not being read holds none.
 *
 * <p>The first error, from a task or from outside, stops the query: running tasks see it at their next {@link #check}.
 */
public final class Scheduler implements Parallel, AutoCloseable {
    private final Executor pool;
    private final int threads;
    private final Cancellation stop = new Cancellation();
    private final Set<PipelineTask> openTasks = ConcurrentHashMap.newKeySet();
    private final Deque<Runnable> ready = new ArrayDeque<>();
    private int workers;

    public Scheduler(Executor pool, int threads, Cancellation cancellation) {
        this.pool = pool;
        this.threads = threads;
        cancellation.onCancel(stop::cancel);
    }

    public int threads() {
        return threads;
    }

    /** Starts a graph, given all of its stages. */
    public void start(List<? extends Stage> stages) {
        stages.forEach(stage -> stage.removeObstacle(this));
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
                int current = item;
                attempt(() -> body.accept(current));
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

    /** Stops the query, waits until no thread works on it, and closes what its tasks left open. */
    @Override
    public void close() {
        stop.cancel(new TenonException(ErrorCode.CLOSED, "The result is closed"));
        awaitIdle();
        openTasks.forEach(PipelineTask::close);
    }

    void opened(PipelineTask task) {
        openTasks.add(task);
    }

    void closed(PipelineTask task) {
        openTasks.remove(task);
    }

    private void work() {
        for (Runnable task = takeOrRetire(); task != null; task = takeOrRetire()) {
            attempt(task);
        }
    }

    private synchronized @Nullable Runnable takeOrRetire() {
        Runnable task = ready.poll();
        if (task == null) {
            workers--;
            notifyAll();
        }
        return task;
    }

    private void attempt(Runnable task) {
        try {
            check();
            task.run();
        } catch (RuntimeException | Error failure) {
            stop.cancel(TenonException.from(failure));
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
