package dev.tenon.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.session.Result;
import java.sql.SQLException;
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
        assertThat(run("FROM shop.own WHERE b IN ('no uuid', 'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11') OR f = 'no mood'"))
                .isEmpty();
    }

    @Test
    void namesAValueThatItsTypeCannotHold() throws SQLException {
        create("ends", "until DATE");
        onServer("INSERT INTO ends VALUES ('infinity')");

        assertFails("FROM shop.ends", "22003", "Column \"until\" of shop.ends has 'infinity'");
        onServer("ALTER TABLE ends ADD at TIME DEFAULT '24:00'");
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
    void warnsOfColumnsThatDifferOnlyInCase() throws SQLException {
        create("twins", "a INT, \"A\" INT");

        try (Result result = session.execute("SELECT a, a_1 FROM shop.twins")) {
            assertThat(result.warnings()).singleElement().asString().contains("the next is \"A_1\"");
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
