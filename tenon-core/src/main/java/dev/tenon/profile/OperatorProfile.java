package dev.tenon.profile;

import dev.tenon.memory.Reservation;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The counters of one node of a plan, summed over threads. Thread-safe. */
public final class OperatorProfile {
    private final Map<Counter, Long> counters = new EnumMap<>(Counter.class);
    private final List<Reservation> reservations = new ArrayList<>();

    /** Counts the reservation's peak towards {@link Counter#PEAK_MEMORY}. */
    public synchronized void track(Reservation reservation) {
        reservations.add(reservation);
    }

    public synchronized void add(Counter counter, long amount) {
        counters.merge(counter, amount, Long::sum);
    }

    /** The counters that the operator keeps, in their declared order. */
    public synchronized Map<Counter, Long> counters() {
        Map<Counter, Long> all = new EnumMap<>(counters);
        reservations.forEach(reservation -> all.merge(Counter.PEAK_MEMORY, reservation.peakBytes(), Long::sum));
        return all;
    }
}
