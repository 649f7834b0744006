package dev.tenon.memory;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * Threads with room for the deepest statement that Tenon takes, which every stage walks by recursion. The room is only address
 * space until it is used.
 */
public final class DeepStack extends Thread {
    private static final long STACK_BYTES = 256L << 20;

    /** A level takes two characters at least, and any thread has room for 300 levels. */
    private static final int SHALLOW_CHARACTERS = 600;

    private static final AtomicInteger NUMBERS = new AtomicInteger();

    public DeepStack(Runnable work) {
        super(null, work, "tenon-" + NUMBERS.incrementAndGet(), STACK_BYTES);
        setDaemon(true);
    }

    /** Does work on so much SQL text, as if the caller did it itself: it gets the work's failure, and passes on an interrupt. */
    public static <T> T call(long characters, Supplier<T> work) {
        if (characters <= SHALLOW_CHARACTERS || currentThread() instanceof DeepStack) {
            return work.get();
        }
        CompletableFuture<T> result = new CompletableFuture<>();
        Thread helper = new DeepStack(() -> result.completeAsync(work, Runnable::run));
        boolean interrupted = false;
        helper.start();
        while (helper.isAlive()) {
            try {
                helper.join();
            } catch (InterruptedException interrupt) {
                interrupted = true;
                helper.interrupt();
            }
        }
        if (interrupted) {
            currentThread().interrupt();
        }
        try {
            return result.join();
        } catch (CompletionException failure) {
            if (failure.getCause() instanceof Error error) {
                throw error;
            }
            throw (RuntimeException) requireNonNull(failure.getCause());
        }
    }
}
