package dev.tenon.execute.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.error.Cancellation;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Phaser;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class WorkerPoolTest {
    private final WorkerPool pool = new WorkerPool(1);

    @AfterEach
    void close() {
        pool.close();
    }

    @Test
    void aQueryThatNeverEndsTakesTurnsWithOthers() {
        try (Scheduler endless = scheduler(1);
                Scheduler other = scheduler(1)) {
            endless.submit(new Runnable() {
                @Override
                public void run() {
                    endless.submit(this);
                }
            });
            CompletableFuture<Boolean> ran = new CompletableFuture<>();
            other.submit(() -> ran.complete(WorkerPool.isWorkerThread()));
            assertThat(ran.join()).isTrue();
        }
    }

    @Test
    void aBlockedWorkerIsReplaced() {
        CompletableFuture<String> later = new CompletableFuture<>();
        CompletableFuture<String> blocked = CompletableFuture.supplyAsync(later::join, pool);
        pool.execute(() -> later.complete("done"));
        assertThat(blocked.join()).isEqualTo("done");
    }

    @Test
    void aQueryGetsMoreThreadsThanThePoolsSizeIfItAsks() {
        Phaser together = new Phaser(4);
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        try (Scheduler scheduler = scheduler(4)) {
            scheduler.forEach(4, item -> {
                threads.add(Thread.currentThread());
                together.arriveAndAwaitAdvance();
            });
        }
        assertThat(threads).hasSize(4);
    }

    @Test
    void theCallerOfANestedGraphNeedsNoOtherWorker() {
        List<Integer> ran = new ArrayList<>();
        try (Scheduler scheduler = new Scheduler(neverRun -> {}, 4, new Cancellation(), tasks -> {})) {
            scheduler.runNested(true, new Cancellation(), nested -> {
                PipelineEvent first = PipelineEvent.of(() -> ran.add(1));
                PipelineEvent second = PipelineEvent.of(() -> ran.add(2));
                second.dependOn(List.of(first));
                return List.of(second, first);
            });
        }
        assertThat(ran).containsExactly(1, 2);
    }

    private Scheduler scheduler(int threads) {
        return new Scheduler(pool, threads, new Cancellation(), tasks -> {});
    }
}
