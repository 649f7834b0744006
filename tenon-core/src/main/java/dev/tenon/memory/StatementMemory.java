package dev.tenon.memory;

import dev.tenon.error.Cancellation;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One statement's part of a {@link MemoryBudget}, and what the {@link MemoryArbitrator} must know of the statement: whether it is
 * making progress, how much it is expected to need, and whether it could be run again. Thread-safe.
 */
public final class StatementMemory implements AutoCloseable {
    /** Covers the handovers between threads, and a client's pauses between the batches of a result that it is reading. */
    private static final long ACTIVE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    /** After this long, what a statement holds says more about its needs than the optimizer's estimate does. */
    private static final long ESTIMATE_NANOS = TimeUnit.SECONDS.toNanos(10);

    private static final AtomicLong NUMBERS = new AtomicLong();

    private final long number = NUMBERS.incrementAndGet();
    private final MemoryBudget budget;
    private final MemoryArbitrator arbitrator;
    private final Cancellation cancellation;
    private final Set<Suspendable> queries = ConcurrentHashMap.newKeySet();
    private final AtomicInteger waitingThreads = new AtomicInteger();
    private final AtomicBoolean retry = new AtomicBoolean();
    private volatile boolean preempted;
    private volatile @Nullable Thread client;
    private volatile long lastActive = System.nanoTime();
    private volatile boolean restartable = true;
    private volatile boolean admitted;
    private volatile long estimate;
    private volatile long estimatedAt;

    public StatementMemory(MemoryBudget database, Cancellation cancellation) {
        this.budget = database.partFor(this);
        this.arbitrator = database.arbitrator();
        this.cancellation = cancellation;
        arbitrator.add(this);
    }

    /** Whether the thread is running or about to. One that waits for a lock, a future or memory is not. */
    public static boolean isOnCore(@Nullable Thread thread) {
        Thread.State state = thread == null ? Thread.State.TERMINATED : thread.getState();
        return state == Thread.State.RUNNABLE || state == Thread.State.BLOCKED;
    }

    /** The budget from which all of the statement's accounts are opened. */
    public MemoryBudget budget() {
        return budget;
    }

    /** Statements are numbered in the order of their start. */
    public long number() {
        return number;
    }

    /** Runs one call of the client into the statement. After the first, the client may have seen rows, so it cannot be restarted. */
    public <T> T serve(Supplier<T> call) {
        if (client != null) {
            return call.get();
        }
        client = Thread.currentThread();
        try {
            return call.get();
        } finally {
            restartable = false;
            lastActive = System.nanoTime();
            client = null;
        }
    }

    /** Claims so much memory for a plan, if the claims of the other statements leave room for it. It reserves nothing. */
    public boolean tryClaim(long bytes) {
        return arbitrator.tryClaim(this, bytes);
    }

    /** From now on, the statement claims only what it holds. */
    public void dropClaim() {
        estimate = 0;
    }

    /** Suspends the queries of unread results until so much can be pinned, as far as that is possible. */
    public void makeRoom(long bytes) {
        arbitrator.makeRoom(this, budget, bytes);
    }

    /**
     * Decides whether to run the statement again, after it has run out of memory. It does if it was preempted. It also does, once, if
     * a plan failed while other statements were running, since their unreserved buffers may have filled the heap.
     */
    public boolean retriesAfterOutOfMemory(boolean planFailed) {
        boolean again = retry.getAndSet(false) || (planFailed && !preempted && arbitrator.countWorking(this, 0) > 1);
        if (again) {
            preempted = true;
        }
        return again && restartable;
    }

    /** Whether some attempt at the statement has had to give way to others. */
    public boolean wasPreempted() {
        return preempted;
    }

    @Override
    public void close() {
        arbitrator.remove(this);
    }

    /** Whether it is making progress, or was a moment ago. */
    public boolean isActive() {
        if (isWaiting()) {
            return false;
        }
        long now = System.nanoTime();
        if (isOnCore(client) || queries.stream().anyMatch(Suspendable::isRunning)) {
            lastActive = now;
        }
        return now - lastActive < ACTIVE_NANOS;
    }

    /** Whether one of its threads is waiting for memory. */
    public boolean isWaiting() {
        return waitingThreads.get() > 0;
    }

    /** Whether the client is waiting for it, as opposed to leaving its result unread. */
    boolean isServing() {
        return client != null;
    }

    boolean isRestartable() {
        return restartable;
    }

    long idleNanos(long now) {
        return now - lastActive;
    }

    Set<Suspendable> queries() {
        return queries;
    }

    boolean suspend() {
        return queries.stream().anyMatch(Suspendable::suspend);
    }

    void check() {
        cancellation.check();
    }

    void addWaitingThreads(int count) {
        waitingThreads.addAndGet(count);
        lastActive = System.nanoTime();
    }

    void markPreempted() {
        retry.set(true);
    }

    void setClaim(long bytes) {
        estimate = bytes;
        estimatedAt = System.nanoTime();
        lastActive = estimatedAt;
        admitted = true;
    }

    /** The memory that statements in the admission queue must leave to this one. */
    long claim() {
        if (isWaiting()) {
            return budget.limit();
        } else if (!admitted || !isActive()) {
            return 0;
        }
        return Math.max(budget.reservedBytes(), System.nanoTime() - estimatedAt < ESTIMATE_NANOS ? estimate : 0);
    }
}
