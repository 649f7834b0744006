package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.testing.Sql;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JavaApiTest {
    private final Database database = Database.open();
    private final Session session = database.openSession();

    private record Customer(long customerId, String name) {}

    private record Everything(
            boolean flag,
            int small,
            Long large,
            double ratio,
            BigDecimal price,
            BigInteger huge,
            String text,
            char letter,
            UUID id,
            DayOfWeek weekday,
            LocalDate date,
            LocalDateTime moment,
            Instant instant,
            Duration span) {}

    @AfterEach
    void close() {
        database.close();
        assertThat(database.reservedBytes()).isZero();
    }

    @Test
    void recordsComeBackAsTheyWent() {
        List<Everything> records = List.of(
                new Everything(
                        true,
                        1,
                        2L,
                        0.5,
                        new BigDecimal("12345678901234567890.125"),
                        BigInteger.TEN.pow(30),
                        "木",
                        'x',
                        new UUID(1, 2),
                        DayOfWeek.MONDAY,
                        LocalDate.of(2024, 2, 29),
                        LocalDateTime.of(2024, 2, 29, 1, 2),
                        Instant.ofEpochSecond(5),
                        Duration.ofHours(30)),
                new Everything(false, 2, null, Double.NaN, null, null, null, ' ', null, null, null, null, null, null));
        session.registerTable("all \"kinds\"; --", Everything.class, records);

        assertThat(session.query(Everything.class, "FROM \"all \"\"kinds\"\"; --\" ORDER BY small"))
                .isEqualTo(records);
    }

    @Test
    void registeringAgainReplacesTheRowsButNoLastingTable() {
        session.registerTable("customers", Customer.class, List.of(new Customer(1, "Ann")));
        session.registerTable("customers", Customer.class, List.of());
        session.execute("CREATE TABLE kept (a INT)");

        assertThat(database.openSession().query(Long.class, "SELECT count(name) FROM customers"))
                .containsExactly(0L);
        assertThatThrownBy(() -> session.registerTable("kept", Customer.class, List.of()))
                .hasMessageContaining("is not temporary");
    }

    @Test
    void componentsTakeTheColumnsOfTheirNames() {
        assertThat(session.query(Customer.class, "SELECT 'Ann' AS NAME, 0 AS other, 7.0 AS customer_id"))
                .containsExactly(new Customer(7, "Ann"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT 1 AS id, 'a' AS name                         | needs one column named customerId
            SELECT 1 AS customerId, 'a' AS name, 'b' AS name    | needs one column named name
            SELECT NULL::INT AS customerId, 'a' AS name         | has NULL, which long cannot hold
            SELECT 1.5 AS customerId, 'a' AS name               | has 1.5, which long cannot hold
            CREATE TABLE t (a INT)                              | gives no rows
            """)
    void refusesRowsThatARecordCannotHold(String sql, String message) {
        assertThatThrownBy(() -> session.query(Customer.class, sql).toList())
                .isInstanceOf(DatabaseException.class)
                .hasMessageContaining(message);
        assertThat(session.tables()).isEmpty();
    }

    @Test
    void aStreamIsLazyAndClosingItStopsTheQuery() {
        try (Stream<Long> endless = session.query(long.class, "FROM range(100000000000)")) {
            assertThat(endless.limit(3)).containsExactly(0L, 1L, 2L);
        }
        assertThat(database.reservedBytes()).isZero();
    }

    @Test
    void aCollectionFillsIn() {
        String query = "SELECT range FROM range(4) WHERE range %s IN (?) ORDER BY 1";

        assertThat(session.query(Long.class, query.formatted(""), Set.of(1, 3L, 9)))
                .containsExactly(1L, 3L);
        assertThat(session.query(Long.class, query.formatted(""), List.of())).isEmpty();
        assertThat(session.query(Long.class, query.formatted("NOT"), List.of())).hasSize(4);
        assertThat(session.query(Long.class, query.formatted("NOT"), Arrays.asList(1, null)))
                .isEmpty();
        assertThat(session.query(Boolean.class, "SELECT 'a' IN (?)", List.of("b') OR ('a' = 'a")))
                .containsExactly(false);
        assertThat(Sql.rows(session.execute("ADVISE " + query.formatted(""), List.of())))
                .isEmpty();
        assertThat(session.query(String.class, "SELECT ?", List.of(1))).containsExactly("[1]");
    }

    @Test
    void aParameterNamesAFile(@TempDir Path folder) {
        Path file = folder.resolve("it's [1].csv");
        session.execute("COPY (SELECT ? AS n) TO ?", 5, file);

        assertThat(session.query(Long.class, "SELECT f.n FROM ? f", file)).containsExactly(5L);
        assertThat(session.query(Long.class, "FROM read_csv(?)", List.of(file, file.toString())))
                .containsExactly(5L, 5L);
        assertThat(Sql.rows(session.execute("ADVISE FROM ?", file))).isEmpty();
    }

    @Test
    void aLambdaIsAFunction() {
        database.registerFunction("Initial", String.class, char.class, name -> name.charAt(0));
        database.registerFunction(
                "later",
                LocalDate.class,
                int.class,
                LocalDate.class,
                (day, days) -> days < 0 ? null : day.plusDays(days));
        database.registerFunction(
                "half", BigDecimal.class, BigDecimal.class, value -> value.divide(BigDecimal.valueOf(2)));
        database.registerFunction(
                "sum3",
                List.of(long.class, long.class, long.class),
                long.class,
                values -> values.stream().mapToLong(Long.class::cast).sum());

        assertThat(
                        Sql.run(
                                session,
                                "SELECT initial(name), later('2024-02-28', n), half(n)::DECIMAL(3, 1), sum3(n, n, 1) FROM (VALUES ('Ann', 1::BIGINT), (NULL, -1), ('Bo', NULL)) t (name, n)"))
                .containsExactly("A | 2024-02-29 | 0.5 | 3", "null | null | -0.5 | -1", "B | null | null | null");
        assertThat(Sql.run(
                        session,
                        "SELECT count(*) FROM range(9000) a JOIN range(9000) b ON sum3(a.range, a.range, 0) = b.range"))
                .containsExactly("4500");
    }

    @Test
    void aFunctionsFaultsAreNamed() {
        database.registerFunction("initial", String.class, char.class, name -> name.charAt(0));
        database.registerFunction("twice", long.class, long.class, n -> 2 * n);

        assertThatThrownBy(() -> Sql.run(session, "SELECT initial('')"))
                .hasMessageContaining("The function initial failed")
                .hasRootCauseInstanceOf(StringIndexOutOfBoundsException.class);
        assertThat(Sql.run(session, "SELECT initial(name) FROM (VALUES (''), ('Bo')) t (name) WHERE name <> ''"))
                .containsExactly("B");
        assertThatThrownBy(() -> Sql.run(session, "SELECT twice(1.5)"))
                .hasMessageContaining("twice takes [BIGINT], not [DECIMAL(2,1)]");
        assertThatThrownBy(() -> Sql.run(session, "SELECT twise(1)")).hasMessageContaining("did you mean \"twice\"");
        assertThatThrownBy(() -> database.registerFunction("SUM", long.class, long.class, n -> n))
                .hasMessageContaining("of its own");
        assertThatThrownBy(
                        () -> Sql.run(
                                session,
                                "SET cluster = 'simulated:3:0'; SET cluster_tasks = 2; SELECT sum(twice(range)) FROM range(9000)"))
                .hasMessageContaining("twice on a cluster is not supported");
    }

    @Test
    void manyAppendersTogetherGatherMoreThanTheMemory() {
        try (WatchedDatabase watched = new WatchedDatabase();
                Session loader = watched.database().openSession()) {
            watched.set("memory_limit='4MB'");
            watched.run("CREATE TABLE loaded (a BIGINT, b BIGINT)");
            List<Appender> appenders =
                    Stream.generate(() -> loader.appender("loaded")).limit(40).toList();
            for (Appender appender : appenders) {
                for (long row = 0; row < 9000; row++) {
                    appender.append(row, -row);
                }
            }
            appenders.forEach(Appender::close);
            assertThat(watched.run("SELECT count(*) FILTER (WHERE a = -b) + max(a) FROM loaded"))
                    .containsExactly(String.valueOf(40 * 9000 + 8999));
            watched.run("DROP TABLE loaded");
            watched.assertNothingIsHeld("the load");
        }
    }

    @Test
    void anAppenderLoadsMoreThanItsMemory() {
        Sql.run(session, "SET memory_limit = '16MB'; CREATE TABLE t (id BIGINT, name VARCHAR, price DECIMAL(9, 2))");
        try (Appender rows = session.appender("t")) {
            for (int id = 0; id < 500_000; id++) {
                rows.append(id, "a rather long name, " + id, id % 2 == 0 ? BigDecimal.ONE : null);
            }
        }

        assertThat(Sql.run(session, "SELECT count(*), sum(id), max(name), sum(price) FROM t"))
                .containsExactly("500000 | 124999750000 | a rather long name, 99999 | 250000.00");
    }

    @Test
    void anAppenderRefusesABadRowAndKeepsTheOthers() {
        session.execute("CREATE TABLE t (id TINYINT PRIMARY KEY, day DATE)");
        try (Appender rows = session.appender("T")) {
            rows.append(1, "2024-01-01");
            assertThatThrownBy(() -> rows.append(2, "never")).hasMessageContainingAll("\"day\"", "'never'");
            assertThatThrownBy(() -> rows.append(300, null)).hasMessageContainingAll("\"id\"", "300");
            assertThatThrownBy(() -> rows.append(2)).hasMessageContaining("1 values for the columns [id, day]");
            rows.flush();
            rows.append(1, null);
            assertThatThrownBy(rows::flush)
                    .isInstanceOfSatisfying(
                            DatabaseException.class,
                            failure -> assertThat(failure.sqlState()).isEqualTo("23505"));
            rows.append(3, null);
        }

        assertThat(Sql.run(session, "FROM t ORDER BY id")).containsExactly("1 | 2024-01-01", "3 | null");
    }

    @Test
    void closingADatabaseFreesItsThreadsAndFiles(@TempDir Path folder) throws InterruptedException {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        // Other databases of this JVM may start workers meanwhile, so ours are those that call the function.
        Set<Thread> started = ConcurrentHashMap.newKeySet();
        database.registerFunction("noted", long.class, long.class, value -> {
            started.add(Thread.currentThread());
            return value;
        });
        session.set("temp_directory", folder.toString());
        Sql.run(session, "SET memory_limit = '8MB'; CREATE TABLE t (id BIGINT PRIMARY KEY) AS FROM range(100000)");
        session.execute(
                        SqlStatement.parse("SELECT md5(noted(range)::VARCHAR) FROM range(400000) ORDER BY 1"),
                        List.of(),
                        new StatementControl(Duration.ofHours(1)))
                .next();
        session.appender("t").append(-1);
        Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !before.contains(thread) && thread.getName().equals("tenon-timeouts"))
                .forEach(started::add);

        database.close();

        assertThat(started).hasSizeGreaterThan(1);
        for (Thread thread : started) {
            // An idle thread would end by itself after a minute.
            thread.join(30_000);
            assertThat(thread.isAlive()).as(thread.getName()).isFalse();
        }
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void anAppendersRowsKeepToTheirTransactionAndTheirColumns() {
        session.execute("CREATE TABLE t (x INT, y INT)");
        try (Appender rows = session.appender("t")) {
            session.execute("BEGIN");
            rows.append(0, 0);
            session.execute("ROLLBACK");
            assertThatThrownBy(rows::flush).hasMessageContaining("they are not added");
            rows.append(1, 2);
            session.execute("CREATE OR REPLACE TABLE t (y INT, x INT)");
        }

        assertThat(Sql.run(session, "SELECT x, y FROM t")).containsExactly("1 | 2");
    }
}
