package dev.tenon.storage;

import dev.tenon.catalog.CatalogKey;
import dev.tenon.error.Cancellation;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Two-version two-phase locking of {@link CatalogKey}s for the writing transactions of one {@link Store}. Thread-safe.
 *
 * <ul>
 *   <li>A write lock on an exclusive key waits for its holder, first come first served.
 *   <li>A read lock does not wait for a write lock, since the reader sees the committed version. The writer's commit waits for
 *       the reader instead, so commit order is a serial order.
 *   <li>A request that would make two commits wait for each other is not granted until the other transaction has ended.
 * </ul>
 *
 * <p>A statement requests all its locks at once. An auto-commit statement therefore holds none while it waits, and cannot
 * deadlock. An explicit transaction can, and the request that would complete the cycle fails.
 *
 * <p>Locks only prevent conflicts. {@link Store#commit} still validates every read, so a read lock may be ignored at the price of
 * aborting its holder. That is done to an explicit transaction that is idle, or that could not commit first anyway.
 */
final class LockManager {
    /** The longest wait for one explicit transaction, which may be forgotten, or belong to the waiting thread itself. */
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    /** A pause between statements after which read locks are ignored. Far longer than a running program's, and short to wait out. */
    private static final Duration IDLE_LIMIT = Duration.ofSeconds(1);

    private static final long POLL_MILLIS = 50;

    private final Set<Owner> holders = new LinkedHashSet<>();

    /** The waiting requests, oldest first. */
    private final List<Request> queue = new ArrayList<>();

    private enum State {
        RUNNING,
        BETWEEN_STATEMENTS,
        WAITING_TO_COMMIT,
        COMMITTING
    }

    /** The locks of one transaction. Guarded by the manager. */
    static final class Owner {
        private final boolean explicit;
        private final Set<CatalogKey> reads = new HashSet<>();
        private final Set<CatalogKey> writes = new HashSet<>();
        private Set<Owner> waitsFor = Set.of();
        private State state = State.RUNNING;
        private long pausedAtNanos;

        Owner(boolean explicit) {
            this.explicit = explicit;
        }

        private boolean isIdle() {
            return state == State.BETWEEN_STATEMENTS && System.nanoTime() - pausedAtNanos > IDLE_LIMIT.toNanos();
        }

        private boolean locksForReading(Set<CatalogKey> keys) {
            return overlap(keys, reads) && !isIdle();
        }

        /** An edge of the waits-for graph: this owner is waiting for the other, or its commit will. */
        private boolean dependsOn(Owner other) {
            return waitsFor.contains(other) || other.locksForReading(writes);
        }
    }

    /** {@code reads} includes {@code earlierReads}, whose results the client has seen, so that they cannot be repeated. */
    private record Request(Owner owner, Set<CatalogKey> earlierReads, Set<CatalogKey> reads, Set<CatalogKey> writes) {
        boolean conflictsWith(Request other) {
            return sharesExclusiveKey(other.writes) || (overlap(writes, other.reads) && overlap(other.writes, reads));
        }

        boolean sharesExclusiveKey(Set<CatalogKey> otherWrites) {
            return writes.stream().anyMatch(key -> key.isExclusive() && otherWrites.contains(key));
        }
    }

    /** Waits until all the locks can be granted. If it fails, the owner keeps those that it had. */
    synchronized void acquire(
            Owner owner,
            Set<CatalogKey> earlierReads,
            Set<CatalogKey> reads,
            Set<CatalogKey> writes,
            Cancellation cancellation) {
        if (owner.reads.containsAll(reads) && owner.writes.containsAll(writes)) {
            return;
        } else if (!owner.explicit) {
            // The statement was bound again and needs other locks. It has written nothing yet.
            release(owner);
        }
        Request request = new Request(owner, earlierReads, union(earlierReads, reads), union(owner.writes, writes));
        queue.add(request);
        try {
            await(owner, () -> blockersOf(request), cancellation);
            owner.reads.addAll(request.reads());
            owner.writes.addAll(writes);
            holders.add(owner);
        } finally {
            queue.removeIf(waiting -> waiting.owner().equals(owner));
            notifyAll();
        }
    }

    /** Waits for the holders of read locks on what the owner writes. No more are granted until it is released. */
    synchronized void prepareCommit(Owner owner, Cancellation cancellation) {
        owner.state = State.WAITING_TO_COMMIT;
        await(owner, () -> readersBlocking(owner), cancellation);
        owner.state = State.COMMITTING;
    }

    synchronized void release(Owner owner) {
        owner.reads.clear();
        owner.writes.clear();
        if (holders.remove(owner)) {
            notifyAll();
        }
    }

    synchronized void statementStarted(Owner owner) {
        owner.state = State.RUNNING;
    }

    synchronized void statementEnded(Owner owner) {
        owner.state = State.BETWEEN_STATEMENTS;
        owner.pausedAtNanos = System.nanoTime();
    }

    synchronized boolean hasHolders() {
        return !holders.isEmpty();
    }

    /** Those that the request must wait for. Throws if one of them cannot end before the requester does. */
    private Set<Owner> blockersOf(Request request) {
        Owner owner = request.owner();
        boolean holdsLocks = holders.contains(owner);
        Set<Owner> dependents = dependentsOf(owner, union(owner.reads, request.earlierReads()));
        Set<Owner> dependentsIfGranted = dependentsOf(owner, union(owner.reads, request.reads()));
        Set<Owner> blockers = new HashSet<>();
        for (Owner other : holdersBut(owner)) {
            boolean writeConflict = request.sharesExclusiveKey(other.writes);
            boolean readConflict = overlap(other.writes, request.reads());
            if (other.state == State.COMMITTING) {
                if (writeConflict || readConflict) {
                    blockers.add(other);
                }
            } else if (writeConflict
                    || (dependentsIfGranted.contains(other) && other.locksForReading(request.writes()))) {
                // A first write to a table that was read can succeed only if the holder rolls back. It waits for an
                // active
                // holder all the same, since a client that retried at once would meet the same holder again.
                if (dependents.contains(other) && (holdsLocks || !writeConflict || other.isIdle())) {
                    throw new TenonException(
                            ErrorCode.WRITE_CONFLICT,
                            "Deadlock: this transaction and another each read or write what the other writes; ROLLBACK, and run it again");
                }
                blockers.add(other);
            } else if (readConflict && other.state == State.WAITING_TO_COMMIT && !dependents.contains(other)) {
                // Otherwise a stream of readers would starve that commit.
                blockers.add(other);
            }
        }
        // An owner that holds locks does not queue, so the queue adds no cycle to the graph.
        if (!holdsLocks) {
            queue.stream()
                    .takeWhile(earlier -> !earlier.owner().equals(owner))
                    .filter(request::conflictsWith)
                    .forEach(earlier -> blockers.add(earlier.owner()));
        }
        return blockers;
    }

    /** A cycle forms when an idle transaction resumes. The first to commit then wins, unless the other is an auto-commit statement. */
    private Set<Owner> readersBlocking(Owner owner) {
        Set<Owner> dependents = dependentsOf(owner, owner.reads);
        return holdersBut(owner).stream()
                .filter(other -> other.locksForReading(owner.writes) && !(other.explicit && dependents.contains(other)))
                .collect(Collectors.toSet());
    }

    /** The holders that, directly or not, could not end before the owner if it had these read locks. */
    private Set<Owner> dependentsOf(Owner owner, Set<CatalogKey> reads) {
        List<Owner> others = holdersBut(owner);
        return closure(
                others.stream().filter(other -> other.waitsFor.contains(owner) || overlap(other.writes, reads)),
                found -> others.stream().filter(other -> other.dependsOn(found)));
    }

    private void await(Owner owner, Supplier<Set<Owner>> blockers, Cancellation cancellation) {
        Map<Owner, Long> deadlines = new HashMap<>();
        try {
            for (owner.waitsFor = blockers.get(); !owner.waitsFor.isEmpty(); owner.waitsFor = blockers.get()) {
                cancellation.check();
                checkTimeout(owner, deadlines);
                wait(POLL_MILLIS);
            }
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
            throw new TenonException(ErrorCode.CANCELLED, "The statement's thread was interrupted", interrupt);
        } finally {
            owner.waitsFor = Set.of();
        }
    }

    /** Each explicit transaction that the owner waits for, directly or not, has its own deadline: a queue that moves never times out. */
    private void checkTimeout(Owner owner, Map<Owner, Long> deadlines) {
        long now = System.nanoTime();
        Set<Owner> awaited = closure(
                owner.waitsFor.stream().filter(holders::contains),
                holder -> holder.waitsFor.stream().filter(holders::contains));
        deadlines.keySet().retainAll(awaited);
        for (Owner holder : awaited) {
            if (holder.explicit && now - deadlines.computeIfAbsent(holder, first -> now + TIMEOUT.toNanos()) > 0) {
                throw new TenonException(
                        ErrorCode.LOCKED,
                        "Another session's transaction is writing, and has not ended within " + TIMEOUT.toSeconds()
                                + " s; it holds a lock that this statement needs");
            }
        }
    }

    private List<Owner> holdersBut(Owner owner) {
        return holders.stream().filter(other -> !other.equals(owner)).toList();
    }

    private static Set<Owner> closure(Stream<Owner> start, Function<Owner, Stream<Owner>> neighbors) {
        Set<Owner> found = new HashSet<>();
        Deque<Owner> pending = start.collect(Collectors.toCollection(ArrayDeque::new));
        while (!pending.isEmpty()) {
            Owner next = pending.pop();
            if (found.add(next)) {
                neighbors.apply(next).forEach(pending::add);
            }
        }
        return found;
    }

    private static boolean overlap(Set<CatalogKey> few, Set<CatalogKey> many) {
        return !Collections.disjoint(many, few);
    }

    private static Set<CatalogKey> union(Set<CatalogKey> one, Set<CatalogKey> other) {
        Set<CatalogKey> both = new HashSet<>(one);
        both.addAll(other);
        return both;
    }
}
