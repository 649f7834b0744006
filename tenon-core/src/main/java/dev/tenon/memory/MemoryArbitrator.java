package dev.tenon.memory;

import dev.tenon.error.TenonException;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Shares memory that cannot be spilled among the statements of a tree of {@link MemoryBudget}s. Thread-safe.
 *
 * <p>When a statement needs more than spilling can free, the first of these that applies happens:
 *
 * <ol>
 *   <li>If the other statements together hold too little to make up for it, the reservation fails.
 *   <li>A query that is parked on an unread result is suspended, the longest idle first.
 *   <li>While a statement that holds memory makes progress, the requester waits.
 *   <li>If all holders wait for each other, the youngest that can be restarted is preempted: its reservation fails, and the session
 *       runs it again.
 * </ol>
 *
 * Waiters poll, which keeps notifications off the path that frees memory.
 */
final class MemoryArbitrator {
    private static final long POLL_MILLISECONDS = 2;

    /** The statements are not inspected at one instant, so a refusal stands only after so many polls in a row. */
    private static final int CONFIRMATIONS = 3;

    /** An amount of memory is negligible beside one that is so many times as large. */
    private static final int NEGLIGIBLE = 16;

    /** How long an optional structure waits for suspended queries to drain, before its operator spills instead. */
    private static final long DRAIN_NANOS = TimeUnit.SECONDS.toNanos(2);

    /** How long to wait for a holder that is blocked, as in a user function. It may be waiting for the requester. */
    private static final long STALL_NANOS = TimeUnit.SECONDS.toNanos(10);

    private static final Comparator<StatementMemory> PREEMPTED_LAST_TO_FIRST =
            Comparator.comparing(StatementMemory::isRestartable).thenComparingLong(StatementMemory::number);

    private final Set<StatementMemory> statements = ConcurrentHashMap.newKeySet();

    private enum Verdict {
        /** Memory is being freed. */
        PROGRESS,
        /** A holder is blocked, or another waiter is to be preempted. */
        WAIT,
        PREEMPT,
        REFUSE
    }

    void add(StatementMemory statement) {
        statements.add(statement);
    }

    void remove(StatementMemory statement) {
        statements.remove(statement);
    }

    /** A statement that would run alone always gets its claim. */
    synchronized boolean tryClaim(StatementMemory requester, long bytes) {
        for (MemoryBudget level = requester.budget().parent(); level != null; level = level.parent()) {
            double claimed =
                    others(requester, level).mapToDouble(StatementMemory::claim).sum();
            if (claimed > 0
                    && claimed + bytes
                            > MemoryBudget.pinnableShareOf(requester.budget().limitAt(level))) {
                return false;
            }
        }
        requester.setClaim(bytes);
        return true;
    }

    /** The statements that are working, and that each hold more than {@code bytes}, counting the requester in any case. */
    int countWorking(StatementMemory requester, long bytes) {
        return 1
                + (int) statements.stream()
                        .filter(other -> !other.equals(requester)
                                && other.budget().reservedBytes() > bytes
                                && (other.isServing() || other.isActive()))
                        .count();
    }

    /** Suspends idle queries until the budget can pin so much, for a structure that the requester can do without. */
    void makeRoom(StatementMemory requester, MemoryBudget budget, long bytes) {
        MemoryBudget level = budget.levelThatCannotPin(bytes);
        if (level == null) {
            return;
        }
        long start = System.nanoTime();
        for (StatementMemory holder : holders(requester, level)) {
            boolean idle = !holder.isServing() && !holder.isActive();
            while (idle
                    && budget.pinnableBytes() < bytes
                    && System.nanoTime() - start < DRAIN_NANOS
                    && holder.suspend()) {
                pause(requester);
            }
        }
    }

    /**
     * Takes memory that is not free now, by the steps above. Returns false if it cannot be had.
     *
     * @param check throws if the requester's query has stopped
     */
    boolean await(StatementMemory requester, MemoryBudget budget, long bytes, Runnable check) {
        requester.addWaitingThreads(1);
        try {
            long lastProgress = System.nanoTime();
            for (int refusals = 0; !budget.takeOrSpill(bytes, null); pause(requester)) {
                check.run();
                Verdict verdict = arbitrate(requester, budget, bytes, System.nanoTime() - lastProgress);
                if (verdict == Verdict.PROGRESS) {
                    lastProgress = System.nanoTime();
                }
                refusals = verdict == Verdict.REFUSE || verdict == Verdict.PREEMPT ? refusals + 1 : 0;
                if (refusals == CONFIRMATIONS) {
                    if (verdict == Verdict.PREEMPT) {
                        requester.markPreempted();
                    }
                    return false;
                }
            }
            return true;
        } finally {
            requester.addWaitingThreads(-1);
        }
    }

    private Verdict arbitrate(StatementMemory requester, MemoryBudget budget, long bytes, long stalledNanos) {
        MemoryBudget level = budget.levelThatCannotTake(bytes);
        if (level == null) {
            return Verdict.PROGRESS;
        }
        long missing = bytes - (budget.limitAt(level) - level.pinnedBytes());
        List<StatementMemory> holders = holders(requester, level);
        if (pinnedBy(holders.stream()) < missing) {
            return Verdict.REFUSE;
        } else if (holders.stream().anyMatch(StatementMemory::suspend)) {
            return Verdict.PROGRESS;
        }
        // Statements that hold next to nothing, such as a stream of lookups, must not keep a deadlock from being seen.
        long active = pinnedBy(holders.stream().filter(StatementMemory::isActive));
        List<StatementMemory> waiting =
                holders.stream().filter(StatementMemory::isWaiting).toList();
        if (active >= missing || (!waiting.isEmpty() && active > pinnedBy(waiting.stream()) / NEGLIGIBLE)) {
            return Verdict.PROGRESS;
        }
        long blocked = pinnedBy(holders.stream().filter(holder -> holder.isServing() && !holder.isWaiting()));
        if (active + blocked >= missing && stalledNanos < STALL_NANOS) {
            return Verdict.WAIT;
        } else if (waiting.isEmpty()) {
            return Verdict.REFUSE;
        }
        return waiting.stream().allMatch(other -> PREEMPTED_LAST_TO_FIRST.compare(other, requester) < 0)
                ? Verdict.PREEMPT
                : Verdict.WAIT;
    }

    private Stream<StatementMemory> others(StatementMemory requester, MemoryBudget level) {
        return statements.stream()
                .filter(other -> !other.equals(requester) && other.budget().isWithin(level));
    }

    /** The other statements that have pinned memory of this budget, the longest idle first. */
    private List<StatementMemory> holders(StatementMemory requester, MemoryBudget level) {
        record Idle(StatementMemory statement, long nanos) {}
        long now = System.nanoTime();
        return others(requester, level)
                .filter(other -> other.budget().pinnedBytes() > 0)
                .map(other -> new Idle(other, other.idleNanos(now)))
                .sorted(Comparator.comparingLong(Idle::nanos).reversed())
                .map(Idle::statement)
                .toList();
    }

    private static long pinnedBy(Stream<StatementMemory> holders) {
        return holders.mapToLong(holder -> holder.budget().pinnedBytes()).sum();
    }

    private static void pause(StatementMemory requester) {
        requester.check();
        try {
            Thread.sleep(POLL_MILLISECONDS);
        } catch (InterruptedException interrupt) {
            throw TenonException.interrupted();
        }
    }
}
