package dev.tenon.error;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Lets another thread stop a statement. Long work calls {@link #check} about once per batch.
 *
 * <p>A full heap is one reason to stop, so passing on an error allocates nothing here.
 */
public final class Cancellation {
    /** The listeners not yet called. Dropping the others lets the stopped work's memory be collected. */
    private final Deque<Consumer<TenonException>> listeners = new ArrayDeque<>();

    private volatile @Nullable TenonException reason;

    public void cancel() {
        cancel(new TenonException(ErrorCode.CANCELLED, "The statement was cancelled"));
    }

    /** Stops the statement with the given error. Only the first error counts. */
    public void cancel(TenonException why) {
        TenonException first = keepFirst(why);
        for (Consumer<TenonException> listener = nextListener(); listener != null; listener = nextListener()) {
            try {
                listener.accept(first);
            } catch (OutOfMemoryError exhausted) {
                enqueue(listener);
                throw exhausted;
            }
        }
    }

    public boolean isCancelled() {
        return reason != null;
    }

    public void check() {
        TenonException why = reason;
        if (why != null) {
            throw why;
        }
    }

    /**
     * Registers a listener for work that is waiting and so cannot check. It runs at once if the statement is already cancelled.
     * A listener that runs out of heap is called again by the next {@link #cancel}.
     */
    public void onCancel(Consumer<TenonException> listener) {
        enqueue(listener);
        TenonException why = reason;
        if (why != null) {
            cancel(why);
        }
    }

    private synchronized TenonException keepFirst(TenonException why) {
        if (reason == null) {
            reason = why;
        }
        return reason;
    }

    private synchronized @Nullable Consumer<TenonException> nextListener() {
        return listeners.poll();
    }

    private synchronized void enqueue(Consumer<TenonException> listener) {
        listeners.add(listener);
    }
}
