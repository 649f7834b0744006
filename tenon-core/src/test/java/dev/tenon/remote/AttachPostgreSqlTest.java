package dev.tenon.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.session.Result;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Runs within {@code .ci/databases}. */
@EnabledIfEnvironmentVariable(named = "TENON_POSTGRESQL_PORT", matches = "\\d+")
class AttachPostgreSqlTest extends AttachContract {
    @Override
    int port() {
        return Integer.parseInt(System.getenv("TENON_POSTGRESQL_PORT"));
    }

    @Override
    String url(int port) {
        return "jdbc:postgresql://127.0.0.1:" + port + "/shop";
    }

    @Override
    void prepare() throws SQLException {
        onServer(
                "CREATE COLLATION IF NOT EXISTS loose (provider = icu, locale = 'und-u-ks-level1', deterministic = false)");
    }

    @Override
    String looseText() {
        return "TEXT COLLATE loose";
    }

    @Override
    String numbers(int count) {
        return "SELECT generate_series(1, " + count + ") AS n";
    }

    @Override
    String slowQuery() {
        return "SELECT 1 AS n FROM pg_sleep(100)";
    }

    @Override
    String wideDecimal() {
        return "NUMERIC";
    }

    @Test
    void usesTlsUnlessTheUrlSaysNotTo() throws SQLException {
        onServer("CREATE OR REPLACE VIEW tls AS SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()");
        session.execute("ATTACH ? AS other (USER ?, PASSWORD ?)", url(port()) + "?sslmode=disable", USER, PASSWORD);

        assertThat(run("FROM shop.tls, other.tls o")).containsExactly("true | false");
    }

    @Test
    void readsTheColumnsThatAreGranted() throws SQLException {
        onServer("DROP ROLE IF EXISTS reader; CREATE ROLE reader LOGIN PASSWORD '" + PASSWORD + "'");
        onServer("GRANT SELECT (id, total) ON orders TO reader");
        attachReader("");

        assertThat(run("FROM other.orders WHERE id = 4")).containsExactly("4 | 1.00");
        assertFails("FROM other.words", "HV000", "permission denied");
    }

    @Test
    void aFinerNumberInTheLastRowSetsTheScale() throws SQLException {
        create("late", "x NUMERIC");
        onServer("INSERT INTO late SELECT generate_series(1, 300000) UNION ALL SELECT 1 / 3.0");
        run("SET memory_limit = '4MB'");

        assertThat(run("FROM shop.late")).hasSize(300_001).last().isEqualTo("0.33333333333333333333");
    }

    /** A table that is truncated after a snapshot was taken looks empty in it. */
    @Test
    void aTableThatIsReloadedMeanwhileIsNotTakenForEmpty() throws Exception {
        create("reloaded", "n INT");
        onServer("BEGIN; TRUNCATE reloaded; INSERT INTO reloaded VALUES (7)");
        CompletableFuture<List<String>> rows = CompletableFuture.supplyAsync(() -> run("FROM shop.reloaded"));
        onServer(
                "DO $$ BEGIN WHILE NOT EXISTS (SELECT FROM pg_locks WHERE NOT granted) LOOP PERFORM pg_sleep(0.01); END LOOP; END $$; COMMIT");

        assertThat(rows.get()).containsExactly("7");
    }

    @Test
    void readsItsOwnTypes() throws SQLException {
        onServer("DROP TYPE IF EXISTS mood CASCADE; CREATE TYPE mood AS ENUM ('sad', 'glad')");
        create(
                "own",
                "a BOOLEAN, b UUID, c TIMESTAMPTZ, d BYTEA, e NUMERIC, f mood, g JSONB, h INT[], i MONEY, j REAL, k BIT(3), l INTERVAL");
        onServer(
                "INSERT INTO own VALUES (true, 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '2024-01-01 12:00+02', '\\x00ff', 12345678901234567890.5, 'glad', '[1]', '{1,2}', 1234.5, 0.1, '101', '1 day')");

        assertThat(run("FROM shop.own"))
                .containsExactly(
                        "true | a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11 | 2024-01-01 10:00:00+00 | \\x00\\xFF | 12345678901234567890.500000000000000000 | glad | [1] | {1,2} | 1234.500000000000000000 | 0.1 | 101 | 1 day");
        assertEachValueFindsItsRow("own");
        assertThat(
                        run(
                                "SELECT typeof(b) FROM shop.own WHERE b = 'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11' OR f = 'no mood'"))
                .containsExactly("UUID");
        assertThat(
                        run(
                                "SELECT count(*) FROM (VALUES ('A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11'), ('no uuid')) k (id) JOIN shop.own ON b = id"))
                .containsExactly("1");
    }

    @Test
    void readsInfinity() throws SQLException {
        create("open_ends", "until DATE, a TIMESTAMP, b TIMESTAMPTZ");
        onServer("INSERT INTO open_ends VALUES ('infinity', 'infinity', '-infinity'), ('2020-01-01', NULL, NULL)");

        assertThat(run("FROM shop.open_ends WHERE until = 'infinity' AND a > '2024-01-01'"))
                .containsExactly("infinity | infinity | -infinity");
    }

    @Test
    void namesAValueThatItsTypeCannotHold() throws SQLException {
        create("ends", "at TIME");
        onServer("INSERT INTO ends VALUES ('24:00')");

        assertFails("SELECT at FROM shop.ends", "22003", "has '24:00:00'");
    }

    @Test
    void aValueIsSpelledAlikeHoweverOftenItIsRead() throws SQLException {
        create("odd", "a INT[], b POINT, c \"char\"");
        onServer("INSERT INTO odd VALUES ('{1,2}', '(1,2)', ' ')");

        for (int run = 0; run < 8; run++) {
            assertThat(run("FROM shop.odd WHERE c = ' '")).containsExactly("{1,2} | (1,2) |  ");
        }
    }

    @Test
    void tellsApartColumnsThatDifferOnlyInCase() throws SQLException {
        create("twins", "a INT, \"A\" INT, \"Id\" INT, \"ID\" INT");
        onServer("INSERT INTO twins VALUES (1, 2, 3, 4)");

        assertThat(run("SELECT a, \"A\", t.\"Id\", ID FROM shop.twins t WHERE \"A\" = 2"))
                .containsExactly("1 | 2 | 3 | 4");
        assertThat(run("SELECT \"A\" FROM (FROM shop.twins)")).containsExactly("2");
        assertFails("SELECT id FROM shop.twins", "42702", "spell it \"Id\" or \"ID\"");
        try (Result result = session.execute("SELECT a, a_1 FROM shop.twins")) {
            assertThat(result.warnings()).first().asString().contains("the next is \"A_1\"");
        }
    }

    @Test
    void takesAnotherSchemaAndOddNames() throws SQLException {
        onServer(
                "DROP SCHEMA IF EXISTS \"a_b\" CASCADE; CREATE SCHEMA a_b; CREATE TABLE a_b.\"x\"\"; --?\" AS SELECT 1 AS \"Order\"");
        session.execute("ATTACH ? AS other (USER ?, PASSWORD ?, SCHEMA 'A_B')", url(port()), USER, PASSWORD);

        assertThat(run("FROM other.\"x\"\"; --?\" WHERE \"order\" = 1")).containsExactly("1");
    }
}
