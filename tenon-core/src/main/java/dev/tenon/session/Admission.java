package dev.tenon.session;

import dev.tenon.error.Cancellation;
import dev.tenon.error.TenonException;
import dev.tenon.execute.pipeline.WorkerPool;
import dev.tenon.memory.MemoryBudget;
import dev.tenon.memory.StatementMemory;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;

/**
 * The queue in which the plans of one database wait to start, oldest statement first. Thread-safe.
 *
 * <p>The first in the queue starts when a slot is free and its memory fits beside the claims of the running statements. A slot is held
 * only while the client waits for a plan: not while a result lies unread, and not while a writer waits for a lock or commits.
 *
 * <p>No wait can be for ever. A slot stops counting once its statement has run long or is blocked, a statement that would run alone
 * always fits, and a statement that a user function runs on a worker does not queue, since its caller holds a slot.
 */
final class Admission {
    /** Each query uses all cores, so more at once only compete for the cache. A few fill each other's serial phases. */
    private static final int SLOTS = Math.max(4, Runtime.getRuntime().availableProcessors());

    /** A statement that has run this long shares the workers by time slice with those that come after it. */
    private static final long SLOT_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** Claims also end without a slot being released, so the first in the queue looks again this often. */
    private static final long POLL_MILLISECONDS = 10;

    /** Any plan that is not cheap needs this fraction of the limit for its buffers. */
    private static final int MIN_SHARE_OF_LIMIT = 16;

    /** A statement that was preempted runs again nearly alone. */
    private static final double SHARE_AFTER_PREEMPTION = 0.9;

    private final int slots;
    private final NavigableSet<Long> queue = new TreeSet<>();
    private final List<Slot> taken = new ArrayList<>();

    /** The permission to run one plan. Closing it twice is harmless. */
    final class Slot implements AutoCloseable {
        private final StatementMemory statement;
        private final long since = System.nanoTime();

        private Slot(StatementMemory statement) {
            this.statement = statement;
        }

        private boolean counts() {
            return System.nanoTime() - since < SLOT_NANOS && statement.isActive();
        }

        @Override
        public void close() {
            release(this);
        }
    }

    Admission() {
        this(SLOTS);
    }

    Admission(int slots) {
        this.slots = slots;
    }

    /** The claim for a plan. It is at most half of what can be pinned, so that one huge query, which spills anyway, lets others run. */
    static long claimFor(MemoryEstimate estimate, long limit, boolean preempted) {
        long pinnable = MemoryBudget.pinnableShareOf(limit);
        return preempted
                ? (long) (SHARE_AFTER_PREEMPTION * pinnable)
                : Math.min(pinnable / 2, limit / MIN_SHARE_OF_LIMIT + Math.min(pinnable, (long) estimate.bytes()));
    }

    /** Waits for a slot and for {@code bytes} of memory, and suspends unread results that are in the way. Throws if cancelled. */
    Slot admit(StatementMemory statement, long bytes, Cancellation cancellation) {
        Slot slot = WorkerPool.isWorkerThread() ? new Slot(statement) : await(statement, bytes, cancellation);
        try {
            statement.makeRoom(bytes);
            return slot;
        } catch (RuntimeException | Error failure) {
            slot.close();
            throw failure;
        }
    }

    /** The number of statements in the queue. */
    synchronized int waiting() {
        return queue.size();
    }

    private synchronized Slot await(StatementMemory statement, long bytes, Cancellation cancellation) {
        long number = statement.number();
        queue.add(number);
        try {
            for (boolean listening = false; !mayStart(statement, bytes); listening = true) {
                if (!listening) {
                    cancellation.onCancel(reason -> wakeAll());
                }
                cancellation.check();
                wait(queue.first() == number ? POLL_MILLISECONDS : 0);
            }
            Slot slot = new Slot(statement);
            taken.add(slot);
            return slot;
        } catch (InterruptedException interrupt) {
            throw TenonException.interrupted();
        } finally {
            queue.remove(number);
            notifyAll();
        }
    }

    private boolean mayStart(StatementMemory statement, long bytes) {
        return queue.first() == statement.number()
                && taken.stream().filter(Slot::counts).count() < slots
                && statement.tryClaim(bytes);
    }

    private synchronized void release(Slot slot) {
        if (taken.remove(slot)) {
            slot.statement.dropClaim();
            notifyAll();
        }
    }

    private synchronized void wakeAll() {
        notifyAll();
    }
}
