package dev.tenon.error;

import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Lets another thread stop a statement. Long work calls {@link #check} about once per batch. */
public final class Cancellation {
    private final CompletableFuture<TenonException> reason = new CompletableFuture<>();

    public void cancel() {
        cancel(new TenonException(ErrorCode.CANCELLED, "The statement was cancelled"));
    }

    /** Stops the statement with the given error. Only the first call counts. */
    public void cancel(TenonException why) {
        reason.complete(why);
    }

    public void check() {
        if (reason.isDone()) {
            throw reason.join();
        }
    }

    /** Tells work that is waiting, and so cannot check. The listener runs at once if it is too late to wait. */
    public void onCancel(Consumer<TenonException> listener) {
        var unused = reason.thenAccept(listener);
    }
}
