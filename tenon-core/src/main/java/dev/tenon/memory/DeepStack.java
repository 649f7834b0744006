package dev.tenon.memory;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A thread with room for the deepest statement that Tenon accepts, since every stage walks trees by recursion. The stack
 * is only address space until it is used.
 */
public final class DeepStack extends Thread {
    private static final long STACK_BYTES = 256L << 20;

    /** An idle thread ends after this time, which returns the stack that it has touched. */
    private static final long KEEP_ALIVE_SECONDS = 5;

    private static final AtomicInteger NUMBERS = new AtomicInteger();

    private static final Executor POOL = new ThreadPoolExecutor(
            0, Integer.MAX_VALUE, KEEP_ALIVE_SECONDS, TimeUnit.SECONDS, new SynchronousQueue<>(), DeepStack::new);

    public DeepStack(Runnable work) {
        super(null, work, "tenon-" + NUMBERS.incrementAndGet(), STACK_BYTES);
        setDaemon(true);
    }

    /**
     * Runs work on so much SQL text: on the calling thread if its stack is enough, and otherwise on a pooled one. Work that
     * exceeds its {@link StackBudget} starts again there. The caller gets its failure, and passes on an interrupt.
     */
    public static <T> T call(long characters, Supplier<T> work) {
        if (!StackBudget.fits(characters)) {
            return call(work);
        }
        try {
            return work.get();
        } catch (StackBudget.ExceededException exceeded) {
            return call(work);
        }
    }

    /** Runs work of unknown depth on a pooled thread. */
    public static <T> T call(Supplier<T> work) {
        return new Call<>(work).await();
    }

    /** One piece of work on a pooled thread, on behalf of a caller that waits for it. */
    private static final class Call<T> {
        private final Supplier<T> work;
        private final CompletableFuture<T> result = new CompletableFuture<>();
        private final CountDownLatch finished = new CountDownLatch(1);

        /** ATTACH finds JDBC drivers through it. */
        private final @Nullable ClassLoader loader = currentThread().getContextClassLoader();

        private @Nullable Thread runner;
        private boolean interrupted;

        Call(Supplier<T> work) {
            this.work = work;
        }

        T await() {
            POOL.execute(this::run);
            while (finished.getCount() > 0) {
                try {
                    finished.await();
                } catch (InterruptedException interrupt) {
                    forwardInterrupt();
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

        private void run() {
            try {
                currentThread().setContextClassLoader(loader);
                setRunner(currentThread());
                result.completeAsync(work, Runnable::run);
            } finally {
                setRunner(null);
                finished.countDown();
            }
        }

        private synchronized void forwardInterrupt() {
            interrupted = true;
            setRunner(runner);
        }

        /** Under the lock, so that an interrupt reaches this call's work and never the thread's next. */
        private synchronized void setRunner(@Nullable Thread thread) {
            runner = thread;
            if (thread != null && interrupted) {
                thread.interrupt();
            }
        }
    }
}
