package dev.tenon.execute.pipeline;

import dev.tenon.memory.DeepStack;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The worker threads of one database, which its queries share by time slice. Thread-safe.
 *
 * <ul>
 *   <li>As many workers run at once as there are cores, or as a query's {@code threads} asks for if that is more.
 *   <li>Waiting jobs run by earliest deadline. A job's deadline is its arrival plus a delay that grows with the time its query
 *       has used, so short queries overtake long ones and none starves.
 *   <li>A worker that overruns its slice stops counting against the limit, and another thread takes its place. It is blocked on a
 *       remote server, on memory or in a user function, or it is in a step that cannot yield. So no limit can deadlock.
 * </ul>
 */
public final class WorkerPool implements Executor, AutoCloseable {
    /** Long enough that a switch between queries costs little cache, and short enough that a lookup hardly waits. */
    static final long SLICE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private static final long OVERRUN_NANOS = 3 * SLICE_NANOS;
    private static final int DELAY_PER_TIME_USED = 4;
    private static final long MAX_DELAY_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
    private static final long KEEP_ALIVE_NANOS = TimeUnit.SECONDS.toNanos(60);
    private static final ThreadLocal<@Nullable Worker> CURRENT = new ThreadLocal<>();

    private final int size;
    private final long origin = System.nanoTime();
    private final Queue<Waiting> queue = new PriorityQueue<>(Comparator.comparingLong(Waiting::deadline));
    private final List<Worker> busy = new ArrayList<>();

    /** Threads that wait for a job, or have been started and not yet asked for one. */
    private int idle;

    /** Idle threads that wake by themselves, because a job waits for a busy worker to overrun. */
    private int watching;

    private boolean closed;

    /** One thread's worth of a query's work. Any other {@link Runnable} counts as a new query with one thread. */
    interface Job extends Runnable {
        /** The worker time that the query has used so far. */
        long usedNanos();

        /** How many workers the query may occupy. */
        int threads();
    }

    private record Waiting(Runnable job, int threads, long deadline) {}

    public WorkerPool() {
        this(Runtime.getRuntime().availableProcessors());
    }

    WorkerPool(int size) {
        this.size = size;
    }

    /** Whether the caller is a worker of some pool, and so runs on behalf of a query. */
    public static boolean isWorkerThread() {
        return CURRENT.get() != null;
    }

    /** Starts another slice for the calling worker, unless a waiting job should go first. Other threads never have to yield. */
    static boolean renewSlice(Job job) {
        Worker worker = CURRENT.get();
        return worker == null || worker.renewSlice(job);
    }

    /** A job that arrives after {@link #close} still runs, so that its query can see that it is stopped. */
    @Override
    public synchronized void execute(Runnable work) {
        queue.add(
                work instanceof Job job ? new Waiting(job, job.threads(), deadline(job)) : new Waiting(work, 1, now()));
        wakeWorker();
    }

    /** Lets the threads end as soon as no job is left. */
    @Override
    public synchronized void close() {
        closed = true;
        notifyAll();
    }

    private long now() {
        return System.nanoTime() - origin;
    }

    private long deadline(Job job) {
        return now() + Math.min(MAX_DELAY_NANOS, DELAY_PER_TIME_USED * job.usedNanos());
    }

    /** Makes sure that some thread will take the first job, now or when there is room for it. */
    private void wakeWorker() {
        if (queue.isEmpty()) {
            return;
        }
        if (idle == 0) {
            new DeepStack(new Worker()).start();
            idle++;
        } else if (watching == 0 || hasRoomFor(queue.element())) {
            notify();
        }
    }

    private boolean hasRoomFor(Waiting waiting) {
        long overrunSince = now() - OVERRUN_NANOS;
        int counted = 0;
        // By index: a worker must survive a full heap, so it allocates nothing between jobs.
        for (int index = 0; index < busy.size(); index++) {
            counted += busy.get(index).sliceStart > overrunSince ? 1 : 0;
        }
        return counted < Math.max(size, waiting.threads());
    }

    /** The worker's next job; null if its thread is to end. */
    private synchronized @Nullable Runnable take(Worker worker) {
        idle += busy.remove(worker) ? 1 : 0;
        long idleUntil = now() + KEEP_ALIVE_NANOS;
        while (queue.isEmpty() || !hasRoomFor(queue.element())) {
            // Threads that stood in for blocked workers end as soon as they are spare.
            if (idle > Math.max(size, worker.lastThreads) + 1 || (queue.isEmpty() && (closed || now() >= idleUntil))) {
                idle--;
                wakeWorker();
                return null;
            }
            pause(!queue.isEmpty());
        }
        Waiting first = queue.remove();
        worker.sliceStart = now();
        worker.lastThreads = first.threads();
        busy.add(worker);
        idle--;
        try {
            wakeWorker();
        } catch (OutOfMemoryError noThread) {
            // The next job waits until this one is done.
        }
        return first.job();
    }

    private void pause(boolean watches) {
        watching += watches ? 1 : 0;
        try {
            TimeUnit.NANOSECONDS.timedWait(this, watches ? SLICE_NANOS : KEEP_ALIVE_NANOS);
        } catch (InterruptedException ignored) {
            // Only a user function interrupts a worker, and its query has seen that already.
        } finally {
            watching -= watches ? 1 : 0;
        }
    }

    /** One thread. Its fields are guarded by the pool's lock. */
    private final class Worker implements Runnable {
        private long sliceStart;
        private int lastThreads;

        @Override
        public void run() {
            CURRENT.set(this);
            while (runNext()) {
                Thread.interrupted();
            }
        }

        /** A method of its own, so that an idle thread keeps no query reachable. */
        private boolean runNext() {
            Runnable job = take(this);
            if (job != null) {
                job.run();
            }
            return job != null;
        }

        boolean renewSlice(Job job) {
            synchronized (WorkerPool.this) {
                if (!queue.isEmpty() && queue.element().deadline() <= deadline(job)) {
                    return false;
                }
                sliceStart = now();
                return true;
            }
        }
    }
}
