package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.memory.DeepStack;
import dev.tenon.testing.Sql;
import java.util.AbstractList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Only a statement that reaches long views leaves its caller's thread for one with a deep stack. */
class DeepViewTest {
    private static final int LEVELS = 500;

    private final Database database = Database.open();
    private final Session session = database.openSession();

    /** The threads that have bound a statement with {@link #one} as its parameter. */
    private final List<Thread> binders = new CopyOnWriteArrayList<>();

    private final List<Integer> one = new AbstractList<>() {
        @Override
        public Integer get(int index) {
            binders.add(Thread.currentThread());
            return 1;
        }

        @Override
        public int size() {
            return 1;
        }
    };

    @BeforeEach
    void createViews() {
        session.execute("CREATE VIEW deep AS SELECT " + "abs(".repeat(LEVELS) + "range" + ")".repeat(LEVELS)
                + " AS n FROM range(3)");
        session.execute("CREATE VIEW over_deep AS FROM deep");
        session.execute("CREATE VIEW shallow AS SELECT range AS n FROM range(3)");
    }

    @AfterEach
    void close() {
        database.close();
    }

    @Test
    void viewsThatAStatementDoesNotReadCostItNoThread() {
        assertThat(ones("shallow")).containsExactly(1L);
        assertThat(binders).containsOnly(Thread.currentThread());
    }

    @Test
    void aShortStatementReadsADeepViewFromASmallStackInsideATransaction() throws Exception {
        session.execute("CREATE TABLE t (n BIGINT)");
        session.execute("BEGIN");
        FutureTask<List<Long>> task = new FutureTask<>(() -> {
            session.execute("INSERT INTO t FROM over_deep");
            return ones("over_deep");
        });
        new Thread(null, task, "small stack", 256 << 10).start();
        assertThat(task.get()).containsExactly(1L);
        session.execute("COMMIT");
        assertThat(session.query(Long.class, "SELECT count(*) FROM t")).containsExactly(3L);
    }

    @Test
    void theProfileOfADeepPlanIsShownFromASmallStack() throws Exception {
        session.set("enable_profile", "true");
        assertThat(ones("deep")).containsExactly(1L);
        FutureTask<List<String>> task = new FutureTask<>(() -> Sql.run(session, "SHOW PROFILE"));
        new Thread(null, task, "small stack", 256 << 10).start();

        assertThat(task.get()).anyMatch(line -> line.contains("abs(abs("));
    }

    @Test
    void deepThreadsAreReused() {
        int runs = 40;
        session.execute("CREATE VIEW wordy AS SELECT 1 AS n, '" + "x".repeat(1000) + "' AS text");
        for (int run = 0; run < runs; run++) {
            assertThat(ones("wordy")).containsExactly(1L);
        }
        assertThat(binders.stream().filter(DeepStack.class::isInstance).distinct())
                .hasSizeBetween(1, runs - 1);
    }

    private List<Long> ones(String view) {
        return session.query(Long.class, "SELECT n FROM " + view + " WHERE n IN (?)", one)
                .toList();
    }
}
