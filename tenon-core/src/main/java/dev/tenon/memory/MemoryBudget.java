package dev.tenon.memory;

import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The memory of one database, shared by its queries and in-memory tables.
 *
 * <pre>MemoryBudget (database) -> MemoryAccount (statement or table) -> Reservation (one structure)</pre>
 *
 * Reserved memory is either {@link Spillable} or pinned. When a reservation does not fit, the largest spillable holder is
 * asked to make room. Large pinned structures, such as hash tables, are {@linkplain Reservation#tryPin optional}: they
 * leave part of the limit free for the small buffers without which nothing can run.
 */
public final class MemoryBudget {
    /** The share of the limit that optional structures may pin. */
    private static final double PINNABLE_SHARE = 0.75;

    /** The share of the limit that the cache keeps while anything can spill, so that short queries stay fast beside large ones. */
    private static final double KEPT_CACHE_SHARE = 1.0 / 16;

    private final MemoryCache cache = new MemoryCache(this);
    private final AtomicLong reserved = new AtomicLong();
    private final Set<Spillable> spillables = ConcurrentHashMap.newKeySet();
    private final BooleanSupplier admits;
    private final @Nullable MemoryBudget whole;
    private volatile long limit;

    public MemoryBudget(long limit) {
        this(limit, () -> true);
    }

    /** A budget that also refuses each request that {@code admits} does, so that tests can fail any one of them. */
    public MemoryBudget(long limit, BooleanSupplier admits) {
        this(limit, admits, null);
    }

    private MemoryBudget(long limit, BooleanSupplier admits, @Nullable MemoryBudget whole) {
        this.limit = limit;
        this.admits = admits;
        this.whole = whole;
    }

    /** A lower limit for one statement, whose memory counts against this budget too. */
    public MemoryBudget part(long bytes) {
        return new MemoryBudget(bytes, () -> true, this);
    }

    public MemoryAccount openAccount() {
        return new MemoryAccount(this);
    }

    public long limit() {
        return limit;
    }

    /** A lower limit takes nothing back until the next reservation needs room. */
    public void setLimit(long bytes) {
        limit = bytes;
    }

    /** The cache, which counts against the limit but not as {@linkplain #reservedBytes reserved}. */
    public MemoryCache cache() {
        return whole == null ? cache : whole.cache();
    }

    public long reservedBytes() {
        return reserved.get();
    }

    /** How much more optional structures may pin at the moment. */
    public long pinnableBytes() {
        long spillable =
                spillables.stream().mapToLong(Spillable::spillableBytes).sum();
        long own = Math.max(0, (long) (limit * PINNABLE_SHARE) - (reserved.get() - spillable));
        return whole == null ? own : Math.min(own, whole.pinnableBytes());
    }

    /** Takes memory, making others spill for it. A {@code requester} that is itself the largest holder is refused instead. */
    boolean take(long bytes, @Nullable Spillable requester) {
        if (!admits.getAsBoolean()) {
            return false;
        }
        while (!takeIfFree(bytes)) {
            long missing = bytes - (limit - reserved.get() - cache.cachedBytes());
            if (cache.evict(missing, (long) (limit * KEPT_CACHE_SHARE))) {
                continue;
            }
            Spillable largest = largestHolder();
            if (largest == null && (cache.evict(missing, 0) || bytes <= limit - reserved.get())) {
                continue;
            }
            if (largest == null || largest.equals(requester) || bytes > limit) {
                return false;
            }
            largest.spill(missing);
        }
        if (whole != null && !whole.take(bytes, requester)) {
            reserved.addAndGet(-bytes);
            return false;
        }
        return true;
    }

    /** One at a time, so that two structures cannot both count on the same room. */
    synchronized boolean pin(long bytes) {
        return bytes <= pinnableBytes() && take(bytes, null);
    }

    void giveBack(long bytes) {
        reserved.addAndGet(-bytes);
        if (whole != null) {
            whole.giveBack(bytes);
        }
    }

    void register(Spillable holder) {
        spillables.add(holder);
        if (whole != null) {
            whole.register(holder);
        }
    }

    void unregister(Spillable holder) {
        spillables.remove(holder);
        if (whole != null) {
            whole.unregister(holder);
        }
    }

    private boolean takeIfFree(long bytes) {
        long before;
        do {
            before = reserved.get();
            if (bytes > limit - before - cache.cachedBytes()) {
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
