package dev.tenon.profile;

import dev.tenon.plan.RuntimeFilter;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The counters of one node of a plan, summed over threads. Thread-safe. */
public final class OperatorProfile {
    private final Map<Counter, Long> counters = new EnumMap<>(Counter.class);
    private final Map<RuntimeFilter, FilterProfile> filters = new HashMap<>();
    private final List<Share> shares = new ArrayList<>();
    private long reservedBytes;

    /** The work of one worker slot or cluster task: its time, and its input rows or, at a source, its output rows. */
    public record Share(long rows, long nanoseconds) {}

    public synchronized void add(Counter counter, long amount) {
        counters.merge(counter, amount, Long::sum);
    }

    /** Sets the counter to {@code value} unless it is higher. */
    public synchronized void raise(Counter counter, long value) {
        counters.merge(counter, value, Math::max);
    }

    /** Tracks a change in the node's reserved memory, for {@link Counter#PEAK_MEMORY}. */
    public synchronized void memoryChanged(long bytes) {
        reservedBytes += bytes;
        raise(Counter.PEAK_MEMORY, reservedBytes);
    }

    /** The counters that the operator keeps, in their declared order. */
    public synchronized Map<Counter, Long> counters() {
        return new EnumMap<>(counters);
    }

    public synchronized void add(RuntimeFilter filter, FilterProfile work) {
        filters.merge(filter, work, FilterProfile::plus);
    }

    public synchronized Optional<FilterProfile> filter(RuntimeFilter filter) {
        return Optional.ofNullable(filters.get(filter));
    }

    /** Adds to the share of the thread or task with this number. */
    public synchronized void addShare(int worker, long rows, long nanoseconds) {
        while (shares.size() <= worker) {
            shares.add(new Share(0, 0));
        }
        Share before = shares.get(worker);
        shares.set(worker, new Share(before.rows() + rows, before.nanoseconds() + nanoseconds));
    }

    /** The shares of the workers or tasks that took part. */
    public synchronized List<Share> shares() {
        return shares.stream().filter(share -> share.nanoseconds() > 0).toList();
    }

    /** The value of a counter, or 0 if the operator does not keep it. */
    public synchronized long get(Counter counter) {
        return counters.getOrDefault(counter, 0L);
    }

    public synchronized Totals totals() {
        return new Totals(counters(), Map.copyOf(filters));
    }

    /** Merges the counters of another task for the same plan node. */
    public synchronized void add(Totals other) {
        other.counters()
                .forEach((counter, value) ->
                        counters.merge(counter, value, counter.isAdditive() ? Long::sum : Math::max));
        other.filters().forEach(this::add);
    }

    /** A serializable snapshot of the counters. */
    public record Totals(Map<Counter, Long> counters, Map<RuntimeFilter, FilterProfile> filters)
            implements Serializable {}
}
