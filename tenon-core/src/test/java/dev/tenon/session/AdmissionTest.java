package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.error.Cancellation;
import dev.tenon.memory.MemoryAccount;
import dev.tenon.memory.MemoryBudget;
import dev.tenon.memory.Reservation;
import dev.tenon.memory.StatementMemory;
import dev.tenon.memory.Suspendable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Statements wait their turn for slots and memory, and no wait is for ever. */
@Timeout(120)
class AdmissionTest {
    private static final long LIMIT = 1 << 20;
    private static final String JOIN =
            "SELECT count(*) FROM (SELECT a.text FROM t a JOIN t b ON a.text = b.text GROUP BY a.text)";

    private final MemoryBudget budget = new MemoryBudget(LIMIT);
    private final ExecutorService clients = Executors.newCachedThreadPool();

    @AfterEach
    void stopClients() {
        clients.shutdownNow();
    }

    @Test
    void statementsWaitForMemoryInOrderAndLeaveTheQueueWhenCancelled() throws Exception {
        Admission admission = new Admission(4);
        StatementMemory running = runningStatement(budget);
        Admission.Slot first = admission.admit(running, LIMIT / 2, new Cancellation());
        Cancellation cancellation = new Cancellation();
        Future<?> large = enqueue(admission, LIMIT / 2, cancellation);
        Future<?> small = enqueue(admission, 1, new Cancellation());
        Future<?> last = enqueue(admission, LIMIT / 2, new Cancellation());
        cancellation.cancel();
        assertThatThrownBy(large::get).hasRootCauseMessage("The statement was cancelled");
        small.get();
        assertThat(last).isNotDone();
        first.close();
        last.get();
    }

    @Test
    void aReservationWaitsForAStatementThatIsRunning() throws Exception {
        MemoryAccount held = runningStatement(budget).budget().openAccount();
        held.reserve("a table").grow(LIMIT);
        StatementMemory waiter = new StatementMemory(budget, new Cancellation());
        Future<?> granted = clients.submit(
                () -> waiter.budget().openAccount().reserve("a buffer").grow(100));
        await(waiter::isWaiting);
        held.close();
        granted.get();
        assertThat(budget.reservedBytes()).isEqualTo(100);
    }

    @Test
    void ofTwoStatementsThatWaitForEachOtherTheYoungerRunsAgain() throws Exception {
        try (Database database = Database.open()) {
            Session session = database.openSession();
            session.set("memory_limit", "1MB");
            CountDownLatch bothHoldHalf = new CountDownLatch(2);
            List<Future<Integer>> attempts = new ArrayList<>();
            for (int statement = 0; statement < 2; statement++) {
                Execution execution = new Execution(session, SqlStatement.parse("SELECT 1"), session.settings());
                AtomicInteger count = new AtomicInteger();
                attempts.add(clients.submit(() -> execution.retrying(() -> {
                    count.incrementAndGet();
                    try (Reservation memory = execution.memory().reserve("a test")) {
                        if (count.get() > 1) {
                            await(attempts.get(0)::isDone);
                        }
                        memory.grow(LIMIT / 2);
                        bothHoldHalf.countDown();
                        await(() -> bothHoldHalf.getCount() == 0);
                        memory.grow(LIMIT / 2);
                    }
                    return count.get();
                })));
            }
            assertThat(List.of(attempts.get(0).get(), attempts.get(1).get())).containsExactly(1, 2);
        }
    }

    @Test
    void databasesInOneHeapShareItsLimitUnlessTheirOwnIsHigher() {
        MemoryBudget heap = MemoryBudget.ofHeap(LIMIT);
        MemoryBudget second = heap.part(LIMIT);
        heap.part(LIMIT).openAccount().reserve("a table").grow(LIMIT);
        Reservation more = second.openAccount().reserve("another table");
        assertThatThrownBy(() -> more.grow(100)).hasMessageContaining("1MB that all databases of this JVM share");
        second.setLimit(2 * LIMIT);
        more.grow(LIMIT);
        assertThat(heap.reservedBytes()).isEqualTo(2 * LIMIT);
    }

    @Test
    void manyJoinsAtOnceAllAnswer() throws Exception {
        try (WatchedDatabase database = new WatchedDatabase()) {
            database.set("memory_limit='2MB'");
            database.run("CREATE VIEW t AS SELECT 'a text of some length, number ' || range AS text FROM range(8000)");
            for (Future<List<String>> answer : clients.invokeAll(
                    Collections.<Callable<List<String>>>nCopies(16, () -> database.runInNewSession(JOIN)))) {
                assertThat(answer.get()).containsExactly("8000");
            }
            database.assertNothingIsHeld("the joins");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aUserFunctionMayRunAQueryWhileAllSlotsAreTaken(boolean onAnotherThread) throws Exception {
        try (WatchedDatabase database = new WatchedDatabase()) {
            Supplier<Long> inner =
                    () -> Long.valueOf(database.runInNewSession("SELECT count(DISTINCT range % 7) FROM range(60000)")
                            .get(0));
            database.database()
                    .registerFunction(
                            "nested",
                            long.class,
                            long.class,
                            n -> n > 0
                                    ? 0
                                    : onAnotherThread
                                            ? CompletableFuture.supplyAsync(inner, clients)
                                                    .join()
                                            : inner.get());
            Callable<List<String>> outer =
                    () -> database.runInNewSession("SELECT sum(nested(range)) FROM range(60000)");
            for (Future<List<String>> answer : clients.invokeAll(Collections.nCopies(6, outer))) {
                assertThat(answer.get()).containsExactly("7");
            }
        }
    }

    private Future<?> enqueue(Admission admission, long bytes, Cancellation cancellation) {
        int before = admission.waiting();
        StatementMemory statement = new StatementMemory(budget, cancellation);
        Future<?> admitted = clients.submit(
                () -> admission.admit(statement, bytes, cancellation).close());
        await(() -> admission.waiting() > before);
        return admitted;
    }

    /** A statement whose query never stops making progress. */
    private static StatementMemory runningStatement(MemoryBudget database) {
        StatementMemory statement = new StatementMemory(database, new Cancellation());
        statement.budget().openAccount().registerQuery(new Suspendable() {
            @Override
            public boolean isRunning() {
                return true;
            }

            @Override
            public boolean suspend() {
                return false;
            }
        });
        return statement;
    }

    private static void await(BooleanSupplier condition) {
        while (!condition.getAsBoolean() && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(100_000);
        }
    }
}
