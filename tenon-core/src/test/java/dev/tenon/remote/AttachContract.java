package dev.tenon.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tenon.session.Database;
import dev.tenon.session.DatabaseException;
import dev.tenon.session.Result;
import dev.tenon.session.Session;
import dev.tenon.session.SqlStatement;
import dev.tenon.session.StatementControl;
import dev.tenon.testing.Sql;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What holds for every server. Most answers are compared with those for a copy of the tables in Tenon. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class AttachContract {
    static final String USER = "tenon";

    /** The build also puts it in the variable TENON_TEST_PASSWORD. */
    static final String PASSWORD = "open-sesame-7";

    private static final int ORDERS = 60_000;
    private static final List<String> WORDS =
            List.of("a", "A", "a ", "ä", "b", "B", "ss", "ß", "", "it's", "\\", "%", "z");

    Session session;
    private Connection server;
    private Relay relay;
    private Database database;

    abstract int port();

    abstract String url(int port);

    /** A type of text whose comparisons differ from Tenon's, as far as the server has one. */
    abstract String looseText();

    /** A query for a column {@code n} from 1 to the count. */
    abstract String numbers(int count);

    /** A query that gives one row after a minute or more. */
    abstract String slowQuery();

    void prepare() throws SQLException {}

    void stopServer() {}

    @BeforeAll
    void fillServer() throws SQLException {
        server = DriverManager.getConnection(url(port()), USER, PASSWORD);
        onServer("DROP VIEW IF EXISTS slow");
        prepare();
        create("orders", "id BIGINT PRIMARY KEY, customer INT, placed DATE, total DECIMAL(10, 2), note VARCHAR(200)");
        onServer(
                "INSERT INTO orders SELECT n, NULLIF(MOD(n, 5000), 7), CASE WHEN MOD(n, 2) = 0 THEN DATE '2024-02-29' ELSE DATE '2024-03-01' END, n * 0.25, CONCAT(REPEAT('x', 100), n) FROM ("
                        + numbers(ORDERS) + ") numbers");
        onServer("CREATE INDEX by_customer ON orders (customer, placed)");
        create("words", "word " + looseText() + ", n INT");
        onServer("CREATE INDEX by_word ON words (word)");
        try (PreparedStatement insert = server.prepareStatement("INSERT INTO words VALUES (?, ?)")) {
            for (int n = 0; n <= WORDS.size(); n++) {
                insert.setString(1, n < WORDS.size() ? WORDS.get(n) : null);
                insert.setInt(2, n);
                insert.executeUpdate();
            }
        }
        onServer("CREATE VIEW slow AS " + slowQuery());
    }

    @AfterAll
    void leaveServer() throws SQLException {
        server.close();
        stopServer();
    }

    @BeforeEach
    void attach() throws IOException {
        relay = new Relay(port());
        database = Database.open();
        session = database.openSession();
        session.set("time_zone", "UTC");
        session.execute("ATTACH ? AS shop (USER 'tenon', PASSWORD_ENV 'TENON_TEST_PASSWORD')", url(relay.port()));
    }

    @AfterEach
    void closingLeavesNoConnection() throws IOException {
        database.close();
        await(() -> relay.openConnections() == 0);
        relay.close();
    }

    @Test
    void readsTheUsualTypes() throws SQLException {
        create(
                "kinds",
                "a SMALLINT, b BIGINT, c DECIMAL(30, 4), d DOUBLE PRECISION, e CHAR(5), f DATE, g TIME(3), h "
                        + (url(0).matches(".*(mysql|mariadb).*") ? "DATETIME(6)" : "TIMESTAMP(6)"));
        onServer(
                "INSERT INTO kinds VALUES (-1, 9223372036854775807, 12345678901234567890.1234, 0.1, 'ab', '1500-02-28', '23:59:59.5', '2024-03-10 02:30:00.123456'), (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)");

        assertThat(run("SELECT * FROM shop.kinds ORDER BY a"))
                .containsExactly(
                        "-1 | 9223372036854775807 | 12345678901234567890.1234 | 0.1 | ab | 1500-02-28 | 23:59:59.5 | 2024-03-10 02:30:00.123456",
                        "null | null | null | null | null | null | null | null");
        assertEachValueFindsItsRow("kinds");
    }

    @Test
    void joinsWithAFileAndATable(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("wanted.csv"), "id,tier\n4,1\n8,2\n0,1\n");
        run("CREATE TABLE tiers AS FROM (VALUES (1, 'gold'), (2, 'tin')) t (tier, name)");

        assertThat(Sql.rows(session.execute(
                        "SELECT name, total FROM ? w JOIN shop.orders o ON o.id = w.id JOIN tiers USING (tier) ORDER BY 1",
                        file)))
                .containsExactly("gold | 1.00", "tin | 2.00");
    }

    @Test
    void sendsColumnsFiltersAndRuntimeFilters() {
        run(
                "CREATE TABLE few AS FROM (VALUES (3.25), (14000.00)) t (total); CREATE TABLE many AS SELECT range + 100 AS id FROM range(5000); SET join_algorithm = hash");
        long whole = bytesOf("SELECT max(note), max(id) FROM shop.orders");

        assertThat(bytesOf("SELECT max(id) FROM shop.orders")).isLessThan(whole / 3);
        assertThat(bytesOf("SELECT max(note) FROM shop.orders WHERE id < 10 OR customer IN (1, 2)"))
                .isLessThan(whole / 50);
        assertThat(bytesOf("SELECT max(note) FROM shop.orders JOIN few USING (total)"))
                .isLessThan(whole / 50);
        assertThat(bytesOf("SELECT max(note) FROM shop.orders JOIN many USING (id)"))
                .isLessThan(whole / 5);
        assertThat(String.join("\n", run("EXPLAIN SELECT total FROM shop.orders WHERE id > 5 AND note < 'y'")))
                .containsIgnoringCase("SCAN shop.orders")
                .containsPattern("(?i)sends: SELECT .id., .total., .note. FROM .* WHERE .id. > \\?(\n|$)");
    }

    @Test
    void theServersCollationChangesNoAnswer() {
        run("CREATE TABLE words AS FROM shop.words");
        for (String word :
                Stream.concat(WORDS.stream(), Stream.of("😀", "\0", "c")).toList()) {
            for (String test : List.of(
                    "= ?", "<> ?", "< ?", ">= ?", "IN (?, 'b')", "NOT IN (?, 'b')", "LIKE ?", "IS DISTINCT FROM ?")) {
                assertAsOnCopy("SELECT n FROM %swords WHERE word " + test, word);
            }
        }
        assertAsOnCopy("SELECT count(DISTINCT word), min(word), count(*) FILTER (WHERE word IS NULL) FROM %swords");
    }

    /** The keys 'A' and 'a' sort far apart, and so are sent in different queries. */
    @ParameterizedTest
    @ValueSource(strings = {"index_nested_loop", "hash"})
    void keysThatTheServerTakesForOneFindOnlyTheirOwnRows(String algorithm) {
        run(
                "CREATE TABLE words AS FROM shop.words; CREATE TABLE keys AS SELECT word FROM words UNION ALL SELECT 'K' || range FROM range(2500) UNION ALL VALUES ('😀'), (chr(0)), (repeat('long', 100000)); SET join_algorithm = "
                        + algorithm);

        assertAsOnCopy("SELECT w.n FROM keys k JOIN %swords w ON w.word = k.word");
        assertAsOnCopy(
                "SELECT w.n FROM (FROM keys WHERE length(word) < 9) k JOIN %swords w ON w.word IS NOT DISTINCT FROM k.word");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT k.id, o.total FROM keys k JOIN %sorders o ON o.id = k.id",
                "SELECT k.id, o.total FROM keys k LEFT JOIN %sorders o ON o.id = k.id AND o.total > 100",
                "SELECT id FROM keys k WHERE EXISTS (FROM %sorders o WHERE o.customer = k.id)",
                "SELECT id FROM keys k WHERE NOT EXISTS (FROM %sorders o WHERE o.id = k.id)",
                "SELECT id, id NOT IN (SELECT id FROM %sorders) FROM keys",
                "SELECT id, id IN (SELECT customer FROM %sorders) FROM keys",
                "SELECT k.id, o.id FROM keys k JOIN %sorders o ON o.customer = k.id AND o.placed = k.placed",
                "SELECT k.id, o.id FROM keys k JOIN %sorders o ON o.customer = k.id AND o.placed > k.placed",
                "SELECT k.id, o.id FROM (FROM keys WHERE id < 900) k JOIN %sorders o ON o.id BETWEEN k.id AND k.id + 2"
            })
    void anIndexJoinSendsItsKeysInBatches(String query) {
        run(
                "CREATE TABLE orders AS SELECT * EXCLUDE (note) FROM shop.orders; CREATE TABLE keys AS SELECT NULLIF(range * 50 - 100, 0) AS id, DATE '2024-02-29' AS placed FROM range(1300); SET join_algorithm = index_nested_loop");

        assertThat(String.join("\n", run("EXPLAIN ANALYZE " + query.formatted("shop."))))
                .contains("INDEX NESTED LOOP")
                .containsPattern("rescans 1\\b");
        assertAsOnCopy(query);
        run("SET rescan_batch_size = 100");
        assertAsOnCopy(query);
    }

    @Test
    void looksUpAFewKeysAndScansForMany() {
        String query = "EXPLAIN SELECT max(note) FROM range(%d) r LEFT JOIN shop.orders ON id = range";

        assertThat(String.join("\n", run(query.formatted(100)))).contains("INDEX NESTED LOOP");
        assertThat(String.join("\n", run(query.formatted(1_000_000)))).contains("HASH JOIN");
    }

    @Test
    void takesMoreValuesThanADriverDoes() {
        List<Long> ids = LongStream.range(0, 70_000).boxed().toList();

        assertThat(session.query(Long.class, "SELECT count(*) FROM shop.orders WHERE id IN (?)", ids))
                .containsExactly((long) ORDERS);
    }

    @Test
    void streamsALargeTableThroughLittleMemory() {
        run("SET memory_limit = '4MB'");

        assertThat(run("SELECT count(*), min(length(note)) FROM shop.orders")).containsExactly(ORDERS + " | 101");
        assertThat(run("SELECT length(note) > 100 FROM shop.orders LIMIT 1")).containsExactly("true");
        assertThat(run("SELECT count(*) FROM shop.words")).containsExactly("14");
    }

    @Test
    void givesTheSameOnACluster() {
        run("CREATE TABLE orders AS FROM shop.orders; SET cluster = 'simulated:3:0'; SET cluster_tasks = 3");

        assertAsOnCopy("SELECT count(*), sum(total) FROM range(0, 90000, 3) JOIN %sorders ON total = range");
        assertAsOnCopy("SELECT range, total FROM range(-5, 50) LEFT JOIN %sorders ON id = range");
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "index_nested_loop"})
    void aLostConnectionIsAnErrorAndTheNextStatementConnectsAgain(String algorithm) throws IOException {
        String query = "SELECT count(note) FROM range(20000) LEFT JOIN shop.orders ON id = range";
        run("SET join_algorithm = " + algorithm + "; " + query);
        relay.cutAfter(1_000_000);

        assertFails(query, "HV000", "Cannot read shop.");
        assertThat(run(query)).containsExactly("19999");
        relay.cutAll();
        assertThat(run(query)).containsExactly("19999");
    }

    @Test
    void aTimeoutEndsTheWaitForTheServer() {
        assertThatThrownBy(() -> Sql.rows(session.execute(
                        SqlStatement.parse("SELECT * FROM shop.slow"),
                        List.of(),
                        new StatementControl(Duration.ofMillis(700)))))
                .hasMessageContaining("timeout");
        assertThat(run("SELECT count(*) FROM shop.words")).containsExactly("14");
    }

    @Test
    void seesTheServerAsItIsNow() throws SQLException {
        create("later", "a INT");
        onServer("INSERT INTO later VALUES (1)");
        assertThat(run("FROM shop.later")).containsExactly("1");
        create("later", "a DECIMAL(5, 2)");
        onServer("INSERT INTO later VALUES (1.75)");

        assertThat(run("USE shop; FROM later")).containsExactly("1.75");
        assertThat(run("SHOW TABLES")).anyMatch("later"::equalsIgnoreCase);
        assertThat(session.tables("shop"))
                .filteredOn(table -> table.name().equalsIgnoreCase("later"))
                .singleElement()
                .extracting(table -> table.columns().get(0).typeName())
                .isEqualTo("DECIMAL(5,2)");
        assertFails("FROM shop.order_s", "42P01", "did you mean");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT INTO shop.words VALUES ('x', 1)",
                "UPDATE shop.words SET n = 1",
                "DELETE FROM shop.words",
                "TRUNCATE shop.words",
                "DROP TABLE shop.words",
                "CREATE TABLE shop.t (a INT)",
                "CREATE OR REPLACE VIEW shop.slow AS SELECT 1",
                "ALTER TABLE shop.words ADD b INT",
                "CREATE INDEX i ON shop.words (n)",
                "DROP SCHEMA shop CASCADE",
                "CREATE SCHEMA shop"
            })
    void isReadOnly(String change) {
        assertFails(change, "25006", "read-only");
    }

    @Test
    void detaches() {
        assertFails("ATTACH '" + url(port()) + "' AS SHOP", "42710", "already");
        run("ATTACH IF NOT EXISTS '" + url(port()) + "' AS shop; DETACH shop; DETACH IF EXISTS shop");

        assertFails("FROM shop.words", "42704", "no schema");
        await(() -> relay.openConnections() == 0);
    }

    @Test
    void showsAndStoresNoPassword(@TempDir Path folder) throws IOException {
        String login = url(port()) + (url(0).contains(":h2:") ? ";USER=tenon;PASSWORD=" : "?user=tenon&password=");
        String query = "SELECT count(*) FROM v JOIN range(5) ON n = range";
        try (Database stored = Database.open(folder)) {
            Session own = stored.openSession();
            Sql.run(
                    own,
                    "ATTACH '" + login + PASSWORD
                            + "' AS shop; CREATE VIEW v AS FROM shop.words; CREATE TABLE t AS FROM v; SET enable_profile = true");
            for (String sql : List.of(
                    "EXPLAIN ANALYZE FORMAT=JSON " + query,
                    "SHOW PROFILE",
                    "ADVISE VERIFY " + query,
                    "COMPARE JOINS " + query,
                    "SHOW STATISTICS shop.words")) {
                assertThat(Sql.run(own, sql).toString()).doesNotContain(PASSWORD);
            }
        }
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                assertThat(Files.readString(file, StandardCharsets.ISO_8859_1)).doesNotContain(PASSWORD, "jdbc:");
            }
        }
        assertThat(Sql.run(folder, "SHOW SCHEMAS")).containsExactly("main");
        assertThat(stackTraceOf("SELECT 1; ATTACH '" + login + "wrong-sesame' AS other"))
                .contains("Cannot attach other")
                .doesNotContain("sesame");
    }

    /** Equality, order and tests for NULL must keep each row that they keep of a copy. */
    void assertEachValueFindsItsRow(String table) {
        run("CREATE OR REPLACE TABLE " + table + " AS FROM shop." + table);
        for (String column : session.query(Described.class, "DESCRIBE " + table)
                .map(Described::columnName)
                .toList()) {
            assertAsOnCopy("SELECT count(*) FROM %s" + table + " WHERE " + column + " IS NULL");
            assertAsOnCopy("SELECT count(*) FROM %s" + table + " WHERE " + column + " IS NOT NULL");
            for (String test : List.of("= ?", "<= ?", ">= ?")) {
                try (Result values = session.execute("SELECT " + column + " FROM " + table)) {
                    while (values.next()) {
                        assertAsOnCopy(
                                "SELECT count(*) FROM %s" + table + " WHERE " + column + " " + test, values.get(0));
                    }
                }
            }
        }
    }

    private record Described(String columnName) {}

    void assertAsOnCopy(String query, Object... parameters) {
        Function<String, List<String>> rows =
                schema -> Sql.rows(session.execute(query.formatted(schema), parameters)).stream()
                        .sorted()
                        .toList();
        assertThat(rows.apply("shop."))
                .as("%s with %s", query, Arrays.toString(parameters))
                .isEqualTo(rows.apply("main."));
    }

    void assertFails(String sql, String state, String message) {
        assertThatThrownBy(() -> run(sql))
                .hasMessageContaining(message)
                .extracting(failure -> ((DatabaseException) failure).sqlState())
                .isEqualTo(state);
    }

    List<String> run(String script) {
        return Sql.run(session, script);
    }

    void create(String table, String columns) throws SQLException {
        onServer("DROP TABLE IF EXISTS " + table);
        onServer("CREATE TABLE " + table + " (" + columns + ")");
    }

    void onServer(String sql) throws SQLException {
        try (Statement statement = server.createStatement()) {
            statement.execute(sql);
        }
    }

    String stackTraceOf(String sql) {
        StringWriter text = new StringWriter();
        catchThrowable(() -> run(sql)).printStackTrace(new PrintWriter(text));
        return text.toString();
    }

    private long bytesOf(String query) {
        return relay.bytesReceivedDuring(() -> run(query));
    }

    /** The deadline only turns a hang into a failure. */
    private static void await(BooleanSupplier condition) {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(30);
        while (!condition.getAsBoolean() && System.nanoTime() < deadline) {
            LockSupport.parkNanos(1_000_000);
        }
        assertThat(condition.getAsBoolean()).isTrue();
    }
}
