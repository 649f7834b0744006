package dev.tenon.function;

import dev.tenon.error.Cancellation;
import java.io.Serial;
import java.io.Serializable;
import java.time.Instant;
import java.time.ZoneId;

/**
 * The context in which a statement's expressions are evaluated: the time zone and start time, both fixed for the
 * statement, and its cancellation.
 */
public final class Environment implements Serializable {
    @Serial
    private static final long serialVersionUID = 1;

    private final ZoneId timeZone;
    private final Instant now;

    /** Not serialized: each task on a cluster has its own. */
    private final transient Cancellation cancellation;

    /** An environment that cannot be cancelled. */
    public Environment(ZoneId timeZone, Instant now) {
        this(timeZone, now, new Cancellation());
    }

    private Environment(ZoneId timeZone, Instant now, Cancellation cancellation) {
        this.timeZone = timeZone;
        this.now = now;
        this.cancellation = cancellation;
    }

    public Environment with(Cancellation other) {
        return new Environment(timeZone, now, other);
    }

    public ZoneId timeZone() {
        return timeZone;
    }

    public Instant now() {
        return now;
    }

    public Cancellation cancellation() {
        return cancellation;
    }

    @Serial
    private Object readResolve() {
        return new Environment(timeZone, now);
    }
}
