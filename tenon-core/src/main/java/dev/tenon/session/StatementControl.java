package dev.tenon.session;

import dev.tenon.error.ErrorCode;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The timeout, cancellation and progress of a statement, or of several that run one after another. Any thread may use it. It
 * also applies while a statement waits for admission, and while its result is read. Once it is cancelled or has timed out,
 * every statement that is given it fails.
 */
public final class StatementControl {
    private final long startNanos = System.nanoTime();
    private final @Nullable Duration timeout;
    private @Nullable Execution current;
    private boolean cancelled;

    /** A control with no time limit. */
    public StatementControl() {
        this.timeout = null;
    }

    /** A control whose timeout runs from now. */
    public StatementControl(Duration timeout) {
        this.timeout = timeout;
    }

    /** Asks the statement to stop, and returns at once. */
    public synchronized void cancel() {
        cancelled = true;
        if (current != null) {
            current.stop(ErrorCode.CANCELLED, "The statement was cancelled");
        }
    }

    /** Roughly how much of the current statement's work is done, from 0 to 1. */
    public synchronized double progress() {
        return current == null ? 0 : current.progress();
    }

    /** Makes an execution the current one, and returns the timer task of its timeout, if any. */
    synchronized @Nullable Future<?> attach(Execution execution, Engine engine) {
        current = execution;
        if (cancelled) {
            cancel();
        }
        if (timeout == null) {
            return null;
        }
        String limit = BigDecimal.valueOf(TimeUnit.MILLISECONDS.convert(timeout), 3)
                .stripTrailingZeros()
                .toPlainString();
        Runnable expire =
                () -> execution.stop(ErrorCode.TIMED_OUT, "The statement ran past its timeout of " + limit + " s");
        long remainingNanos = TimeUnit.NANOSECONDS.convert(timeout.minusNanos(System.nanoTime() - startNanos));
        if (remainingNanos <= 0) {
            expire.run();
            return null;
        }
        return engine.schedule(expire, remainingNanos);
    }
}
