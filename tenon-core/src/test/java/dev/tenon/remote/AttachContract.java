package dev.tenon.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.session.Database;
import dev.tenon.session.Session;
import dev.tenon.session.SqlStatement;
import dev.tenon.session.StatementControl;
import dev.tenon.testing.Sql;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What holds for every server. Most answers are compared with those for a copy of the tables in Tenon. */
abstract class AttachContract extends AttachFixture {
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
    void sendsOnlyRuntimeFiltersOnBareColumns() {
        run("CREATE TABLE few AS FROM (VALUES (NULL), (9)) t (n); SET disable_join_reorder = true");
        run("SET disabled_rules = 'index_joins'");
        String join = "SELECT count(note) FROM shop.orders JOIN few ON ";
        long whole = bytesOf("SELECT max(note) FROM shop.orders");

        assertThat(run(join + "customer IS NOT DISTINCT FROM n")).containsExactly("24");
        assertThat(bytesOf(join + "customer IS NOT DISTINCT FROM n")).isLessThan(whole / 50);
        assertThat(bytesOf(join + "id < n")).isLessThan(whole / 50);
        assertThat(run(join + "customer + 1 = n")).containsExactly("12");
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
    @Tag("slow")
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
    @Tag("slow")
    void givesTheSameOnACluster() {
        run("CREATE TABLE orders AS FROM shop.orders; SET cluster = 'simulated:3:0'; SET cluster_tasks = 3");

        assertAsOnCopy("SELECT count(*), sum(total) FROM range(0, 90000, 3) JOIN %sorders ON total = range");
        assertAsOnCopy("SELECT range, total FROM range(-5, 50) LEFT JOIN %sorders ON id = range");
        assertAsOnCopy(
                "WITH RECURSIVE r (n) AS (SELECT CAST(1 AS BIGINT) UNION SELECT id * 9 FROM r JOIN %sorders ON id = n) FROM r");
        String wide = "SELECT max(note) FROM range(90000) JOIN %sorders ON id = range";
        assertThat(run("EXPLAIN ANALYZE " + wide.formatted("shop.")).toString()).contains("FRAGMENT");
        run("SET memory_limit = '16MB'");
        assertThat(run("EXPLAIN ANALYZE " + wide.formatted("shop.")).toString()).doesNotContain("FRAGMENT");
        assertAsOnCopy(wide);
    }

    /** The function commits a change on the server once the statement has read a row, and before it reads the rest. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT sum(a.n + b.n) FROM (FROM shop.moving WHERE change(n) = n) a JOIN shop.moving b ON b.id = change(a.id)",
                "SET join_algorithm = index_nested_loop; SET rescan_batch_size = 2; SELECT 2 * sum(change(n)) FROM range(1, 11) JOIN shop.moving ON id = range",
                "SELECT sum(n) FROM (SELECT change(n) AS n FROM shop.moving UNION ALL SELECT change(n) FROM twin.moving)",
                "SELECT sum(change(n)) + (SELECT sum(change(n)) FROM shop.moving) FROM shop.moving",
                "WITH RECURSIVE r (i, v) AS (SELECT 0, 0 UNION ALL SELECT id, change(n) FROM r JOIN shop.moving ON id = i + 1) SELECT 2 * sum(v) FROM r"
            })
    void aStatementSeesOneSnapshot(String query) throws SQLException {
        createMoving();
        session.execute("ATTACH ? AS twin (USER 'tenon', PASSWORD_ENV 'TENON_TEST_PASSWORD')", url(relay.port()));
        database.registerFunction("change", Integer.class, Integer.class, n -> {
            move();
            return n;
        });

        assertThat(run("SET threads = 1; SET batch_size = 2; " + query)).containsExactly("20");
        assertThat(run("SELECT min(n) > 1 FROM shop.moving")).containsExactly("true");
    }

    @ParameterizedTest
    @ValueSource(strings = {"RESET cluster", "SET cluster = 'simulated:3:0'; SET cluster_tasks = 3"})
    void scansAgreeWhileTheServerCommits(String where) throws SQLException {
        createMoving();
        run(where);
        AtomicBoolean over = new AtomicBoolean();
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
            while (!over.get()) {
                move();
            }
        });
        try {
            for (int run = 0; run < 5; run++) {
                assertThat(run("SELECT count(*) FROM shop.moving a JOIN shop.moving b USING (id, n)"))
                        .containsExactly("10");
            }
        } finally {
            over.set(true);
            writer.join();
        }
    }

    @Test
    @Tag("slow")
    void twoScansStreamAtOnceThroughLittleMemory() {
        run("SET memory_limit = '4MB'; SET threads = 2");

        assertThat(
                        run(
                                "SELECT count(*), min(length(note)) FROM (SELECT note FROM shop.orders UNION ALL SELECT note FROM shop.orders)"))
                .containsExactly(2 * ORDERS + " | 101");
        assertThat(
                        run(
                                "SET join_algorithm = index_nested_loop; SELECT count(*), min(length(a.note)) FROM shop.orders a LEFT JOIN shop.words w ON w.word = CASE WHEN a.id % 9000 = 1 THEN 'z' END"))
                .containsExactly(ORDERS + " | 101");
    }

    @Test
    void aDroppedKeyRemovesNoJoin() throws SQLException {
        create("once", "id INT NOT NULL, CONSTRAINT one_each UNIQUE (id)");
        String query = "SELECT count(*) FROM range(3) LEFT JOIN shop.once ON id = range";
        assertThat(run(query)).containsExactly("3");
        onServer("ALTER TABLE once DROP CONSTRAINT one_each");
        onServer("INSERT INTO once VALUES (1), (1), (1)");

        assertThat(run(query)).containsExactly("5");
        assertThat(run("SET join_algorithm = index_nested_loop; " + query)).containsExactly("5");
    }

    @Test
    void aWideDecimalIsNeverRounded() throws SQLException {
        create("wide", "id INT, price " + wideDecimal() + ", quantity " + wideDecimal());
        onServer("CREATE INDEX by_price ON wide (price)");
        onServer(
                "INSERT INTO wide VALUES (1, 19.99, 12), (2, 0.1234567890123456789012, 1), (3, 0.1234567890123456789013, 1), (4, 1000000000000000000000000000.5, 1)");

        assertThat(run("SELECT sum(price * quantity) FROM shop.wide WHERE id = 1"))
                .containsExactly("239.880000000000000000");
        assertThat(run("SELECT sum(price), count(DISTINCT price) FROM shop.wide WHERE id < 4"))
                .containsExactly("20.2369135780246913578025 | 3");
        assertThat(run("SELECT price FROM shop.wide WHERE price > 20"))
                .containsExactly("1000000000000000000000000000.5000000000");
        assertThat(run("SELECT id FROM shop.wide WHERE id < 4 AND price = 0.1234567890123456789013"))
                .containsExactly("3");
        assertThat(run("SELECT id FROM shop.wide WHERE price = 0.123456789012345679"))
                .isEmpty();
        for (String algorithm : List.of("hash", "index_nested_loop")) {
            assertThat(
                            run(
                                    "SET join_algorithm = " + algorithm
                                            + "; SELECT id FROM (VALUES (0.1234567890123456789012), (19.99)) k (p) JOIN shop.wide ON price = p WHERE id < 4 ORDER BY 1"))
                    .containsExactly("1", "2");
        }
        for (String finer : List.of(
                "price IN (7, 0.1234567890123456789013)",
                "price > 0.1234567890123456789012 AND price < 1",
                "price IN (SELECT p FROM (VALUES ('0.1234567890123456789013'), ('1e-30')) k (p))")) {
            assertThat(run("SELECT id FROM shop.wide WHERE id < 4 AND " + finer))
                    .containsExactly("3");
        }
        assertThat(
                        run(
                                "SELECT id FROM (FROM shop.wide WHERE id = 3 UNION ALL FROM shop.wide WHERE id = 1) u (id, p) WHERE p IN (7, 0.1234567890123456789013)"))
                .containsExactly("3");
        assertThat(run("CREATE TABLE fine AS FROM shop.wide WHERE id = 2; SELECT price FROM fine"))
                .containsExactly("0.1234567890123456789012");
        assertThat(String.join("", run("EXPLAIN FROM fine WHERE price > 1e-30::DECIMAL(31, 30)")))
                .as("a stored column's scale is final")
                .doesNotContain("CAST");
        assertFails("SELECT max(price) FROM shop.wide", "22003", "need more than 38 digits");
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "index_nested_loop"})
    @Tag("slow")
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
}
