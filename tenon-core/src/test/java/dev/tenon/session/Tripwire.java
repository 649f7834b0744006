package dev.tenon.session;

import java.util.concurrent.atomic.AtomicLong;

/** Counts events of one kind, on any thread, and trips at a chosen one. */
final class Tripwire {
    private final AtomicLong remaining = new AtomicLong(Long.MAX_VALUE);

    /** Counts from now, and from 1. */
    void tripAt(long event) {
        remaining.set(event);
    }

    void disarm() {
        tripAt(Long.MAX_VALUE);
    }

    /** Counts an event, and tells whether it is the chosen one. */
    boolean trips() {
        return remaining.decrementAndGet() == 0;
    }

    boolean hasTripped() {
        return remaining.get() <= 0;
    }
}
