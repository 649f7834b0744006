package dev.tenon.profile;

import java.util.EnumMap;
import java.util.Map;

/** The counters of one node of a plan, summed over threads. Thread-safe. */
public final class OperatorProfile {
    private final Map<Counter, Long> counters = new EnumMap<>(Counter.class);

    public synchronized void add(Counter counter, long amount) {
        counters.merge(counter, amount, Long::sum);
    }

    /** The counters that the operator keeps, in their declared order. */
    public synchronized Map<Counter, Long> counters() {
        return new EnumMap<>(counters);
    }
}
