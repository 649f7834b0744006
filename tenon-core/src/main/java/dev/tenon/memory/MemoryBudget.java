package dev.tenon.memory;

import static java.util.Objects.requireNonNullElse;

import dev.tenon.error.ByteSize;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A memory limit and what is reserved under it. Budgets form a tree, and a reservation counts against every level. Thread-safe.
 *
 * <pre>heap (JVM) -> database -> statement -> MemoryAccount (query or table) -> Reservation (one structure)</pre>
 *
 * Reserved memory is either {@link Spillable} or pinned. When a reservation does not fit, the largest spillable holder is
 * asked to make room, and then the {@link MemoryArbitrator}. Large pinned structures, such as hash tables, are {@linkplain
 * Reservation#tryPin optional}: they leave part of the limit free for the small buffers without which nothing can run.
 */
public final class MemoryBudget {
    /** The share of the limit that optional structures may pin. */
    private static final double PINNABLE_SHARE = 0.75;

    /** A statement with less than this fraction of the limit does not count when the pinnable memory is divided. */
    private static final int SMALL_STATEMENTS_PER_LIMIT = 32;

    /** The share of the limit that the cache keeps while anything can spill, so that short queries stay fast beside large ones. */
    private static final double KEPT_CACHE_SHARE = 1.0 / 16;

    private final MemoryCache cache;

    /** The caches that count against this level: a database's own, or those of all databases in the heap. */
    private final List<MemoryCache> caches = new CopyOnWriteArrayList<>();

    private final AtomicLong reserved = new AtomicLong();
    private final Set<Spillable> spillables = ConcurrentHashMap.newKeySet();
    private final BooleanSupplier admits;
    private final @Nullable MemoryBudget parent;
    private final @Nullable StatementMemory statement;
    private final MemoryArbitrator arbitrator;

    /** Whether this is the level that all databases share. A database whose own limit is higher may use that much of it. */
    private final boolean heap;

    private volatile long limit;

    public MemoryBudget(long limit) {
        this(limit, () -> true);
    }

    /** A budget that also refuses each request that {@code admits} does, so that tests can fail any one of them. */
    public MemoryBudget(long limit, BooleanSupplier admits) {
        this(limit, admits, null, null, false);
    }

    private MemoryBudget(
            long limit,
            BooleanSupplier admits,
            @Nullable MemoryBudget parent,
            @Nullable StatementMemory statement,
            boolean heap) {
        this.limit = limit;
        this.admits = admits;
        this.parent = parent;
        this.statement = statement;
        this.heap = heap;
        this.arbitrator = parent == null ? new MemoryArbitrator() : parent.arbitrator;
        this.cache = parent == null || parent.heap ? new MemoryCache(this) : parent.cache;
        for (MemoryBudget level = this; level != null && cache.budget().equals(this); level = level.parent) {
            level.caches.add(cache);
        }
    }

    /** The root for several databases in one heap, each of which takes a {@link #part}. */
    public static MemoryBudget ofHeap(long limit) {
        return new MemoryBudget(limit, () -> true, null, null, true);
    }

    /** How much of a limit optional structures may pin. */
    public static long pinnableShareOf(long limit) {
        return (long) (limit * PINNABLE_SHARE);
    }

    /** A budget with a limit of its own, whose memory counts against this one too. */
    public MemoryBudget part(long bytes) {
        return new MemoryBudget(bytes, admits, this, statement, false);
    }

    public MemoryAccount openAccount() {
        return openAccount(() -> {});
    }

    /** An account whose threads call {@code check} while they wait for memory. It throws if their work has been stopped. */
    public MemoryAccount openAccount(Runnable check) {
        return new MemoryAccount(this, check);
    }

    /** The lowest limit of this budget and those above it, up to the database's. */
    public long limit() {
        return parent == null || parent.heap ? limit : Math.min(limit, parent.limit());
    }

    /** A lower limit takes nothing back until the next reservation needs room. */
    public void setLimit(long bytes) {
        limit = bytes;
    }

    /** The database's cache, which counts against the limit but not as {@linkplain #reservedBytes reserved}. */
    public MemoryCache cache() {
        return cache;
    }

    /** Takes the budget of a database that has closed out of the heap's. */
    public void leaveParent() {
        if (parent != null) {
            parent.caches.remove(cache);
            parent.spillables.removeAll(spillables);
        }
    }

    public long reservedBytes() {
        return reserved.get();
    }

    /** The reserved bytes that cannot be spilled. */
    public long pinnedBytes() {
        long pinned = reserved.get();
        for (Spillable holder : spillables) {
            pinned -= holder.spillableBytes();
        }
        return pinned;
    }

    /** How much more optional structures may pin at the moment. */
    public long pinnableBytes() {
        long least = Long.MAX_VALUE;
        for (MemoryBudget level = this; level != null; level = level.parent) {
            least = Math.min(least, pinnableAt(level));
        }
        return least;
    }

    /** This statement's share of {@link #pinnableBytes}, for structures that it sizes first and reserves later. */
    public long fairShareBytes() {
        return pinnableBytes()
                / (statement == null ? 1 : arbitrator.countWorking(statement, limit() / SMALL_STATEMENTS_PER_LIMIT));
    }

    MemoryBudget partFor(StatementMemory owner) {
        return new MemoryBudget(Long.MAX_VALUE, admits, this, owner, false);
    }

    @Nullable
    MemoryBudget parent() {
        return parent;
    }

    MemoryArbitrator arbitrator() {
        return arbitrator;
    }

    boolean isWithin(MemoryBudget level) {
        return equals(level) || (parent != null && parent.isWithin(level));
    }

    /** The limit of a level, at or above this one, for reservations from this budget. */
    long limitAt(MemoryBudget level) {
        return level.heap && parent != null
                ? parent.heap ? Math.max(level.limit, limit) : parent.limitAt(level)
                : level.limit;
    }

    /** Takes memory, making others spill for it. A {@code requester} that is itself the largest holder is refused instead. */
    boolean take(long bytes, @Nullable Spillable requester) {
        return admits.getAsBoolean() && takeOrSpill(bytes, requester);
    }

    /** Takes memory that the caller cannot do without. A statement waits for it if other statements can give it back. */
    boolean takeOrWait(long bytes, Runnable check) {
        return admits.getAsBoolean()
                && (takeOrSpill(bytes, null) || (statement != null && arbitrator.await(statement, this, bytes, check)));
    }

    boolean takeOrSpill(long bytes, @Nullable Spillable requester) {
        return takeFrom(this, bytes, requester);
    }

    /** Takes memory for an optional structure, for which it may suspend idle queries. */
    boolean pin(long bytes) {
        if (statement != null
                && bytes <= pinnableShareOf(limit()) - statement.budget().pinnedBytes()) {
            arbitrator.makeRoom(statement, this, bytes);
        }
        // One at a time, so that two structures cannot both count on the same room.
        synchronized (arbitrator) {
            return bytes <= pinnableBytes() && take(bytes, null);
        }
    }

    /** The lowest level at which so many bytes are not free; null if they are free at all levels. */
    @Nullable
    MemoryBudget levelThatCannotTake(long bytes) {
        return firstLevel(level -> bytes > limitAt(level) - level.reserved.get());
    }

    @Nullable
    MemoryBudget levelThatCannotPin(long bytes) {
        return firstLevel(level -> bytes > pinnableAt(level));
    }

    /** For the message of a refused reservation: how much of which limit is in use. */
    String usage(long wanted) {
        MemoryBudget level = requireNonNullElse(levelThatCannotTake(wanted), this);
        return (level.heap ? "%s of the %s that all databases of this JVM share" : "%s of the memory_limit of %s")
                .formatted(
                        ByteSize.format(level.reservedBytes()),
                        ByteSize.format(level.heap ? limitAt(level) : level.limit()));
    }

    void giveBack(long bytes) {
        for (MemoryBudget level = this; level != null; level = level.parent) {
            level.reserved.addAndGet(-bytes);
        }
    }

    void register(Spillable holder) {
        for (MemoryBudget level = this; level != null; level = level.parent) {
            level.spillables.add(holder);
        }
    }

    void unregister(Spillable holder) {
        for (MemoryBudget level = this; level != null; level = level.parent) {
            level.spillables.remove(holder);
        }
    }

    @Nullable
    StatementMemory statement() {
        return statement;
    }

    private @Nullable MemoryBudget firstLevel(Predicate<MemoryBudget> test) {
        MemoryBudget level = this;
        while (level != null && !test.test(level)) {
            level = level.parent;
        }
        return level;
    }

    private long pinnableAt(MemoryBudget level) {
        return Math.max(0, pinnableShareOf(limitAt(level)) - level.pinnedBytes());
    }

    /** Takes the bytes at this level and all above it, or at none. */
    private boolean takeFrom(MemoryBudget level, long bytes, @Nullable Spillable requester) {
        long ceiling = limitAt(level);
        while (!level.takeIfFree(bytes, ceiling)) {
            long missing = bytes - (ceiling - level.reserved.get() - level.cachedBytes());
            if (level.evict(missing, (long) (ceiling * KEPT_CACHE_SHARE))) {
                continue;
            }
            Spillable largest = level.largestHolder();
            if (largest == null && (level.evict(missing, 0) || bytes <= ceiling - level.reserved.get())) {
                continue;
            }
            if (largest == null || largest.equals(requester) || bytes > ceiling) {
                return false;
            }
            largest.spill(missing);
        }
        boolean taken = false;
        try {
            taken = level.parent == null || takeFrom(level.parent, bytes, requester);
        } finally {
            level.reserved.addAndGet(taken ? 0 : -bytes);
        }
        return taken;
    }

    private long cachedBytes() {
        long bytes = 0;
        for (MemoryCache counted : caches) {
            bytes += counted.cachedBytes();
        }
        return bytes;
    }

    /** Evicts from the first cache that holds more than its part of {@code kept}. Returns whether there was one. */
    private boolean evict(long bytes, long kept) {
        long keptByEach = kept / Math.max(1, caches.size());
        return caches.stream().anyMatch(counted -> counted.evict(bytes, keptByEach));
    }

    private boolean takeIfFree(long bytes, long ceiling) {
        long before;
        do {
            before = reserved.get();
            if (bytes > ceiling - before - cachedBytes()) {
                return false;
            }
        } while (!reserved.compareAndSet(before, before + bytes));
        return true;
    }

    private @Nullable Spillable largestHolder() {
        return spillables.stream()
                .filter(holder -> holder.spillableBytes() > 0)
                .max(Comparator.comparingLong(Spillable::spillableBytes))
                .orElse(null);
    }
}
