package dev.tenon.execute.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.error.Cancellation;
import dev.tenon.error.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class SchedulerTest {
    /** Runs each worker on the calling thread, where anything that escapes it fails the test. */
    @Test
    void aFullHeapStopsTheQueryEvenIfTellingOfItFailsAtFirst() {
        List<Runnable> workers = new ArrayList<>();
        List<ErrorCode> told = new ArrayList<>();
        AtomicInteger attempts = new AtomicInteger();
        try (Scheduler scheduler = new Scheduler(workers::add, 1, new Cancellation(), tasks -> {})) {
            scheduler.onStop(reason -> {
                if (attempts.incrementAndGet() < 3) {
                    throw new OutOfMemoryError();
                }
                told.add(reason.code());
            });
            scheduler.submit(() -> {
                throw new OutOfMemoryError();
            });
            workers.forEach(Runnable::run);
            assertThatThrownBy(scheduler::check).hasMessageContaining("is full; raise the JVM's -Xmx");
        }
        assertThat(told).containsExactly(ErrorCode.OUT_OF_MEMORY);
    }
}
