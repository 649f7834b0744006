package dev.tenon.remote;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Runs within {@code .ci/databases}. */
@EnabledIfEnvironmentVariable(named = "TENON_MARIADB_PORT", matches = "\\d+")
class AttachMariaDbTest extends AttachContract {
    @Override
    int port() {
        return Integer.parseInt(System.getenv("TENON_MARIADB_PORT"));
    }

    @Override
    String url(int port) {
        return "jdbc:mariadb://127.0.0.1:" + port + "/shop";
    }

    @Override
    String looseText() {
        return "VARCHAR(20) CHARACTER SET latin1 COLLATE latin1_german2_ci";
    }

    @Override
    String numbers(int count) {
        return "SELECT seq AS n FROM seq_1_to_" + count;
    }

    @Override
    String slowQuery() {
        return "SELECT sleep(100) AS n";
    }

    @Test
    void readsItsOwnTypes() throws SQLException {
        create(
                "own",
                "a TINYINT(1), b BIGINT UNSIGNED, c INT UNSIGNED, d FLOAT, e YEAR, f BIT(1), g BIT(12), h TIMESTAMP NULL, i DATE, j ENUM('x', '1'), k BINARY(2), l TEXT CHARACTER SET utf8mb3, m DECIMAL(60, 2), n JSON");
        onServer(
                "INSERT INTO own VALUES (2, 18446744073709551615, 4294967295, 1234567.1, 2024, 1, 4095, from_unixtime(86400), '0000-00-00', '1', X'00FF', 'é', 1.5, '[1]')");

        assertThat(run("FROM shop.own"))
                .containsExactly(
                        "2 | 18446744073709551615 | 4294967295 | 1234567.1 | 2024 | true | 4095 | 1970-01-02 00:00:00+00 | null | 1 | \\x00\\xFF | é | 1.50 | [1]");
        assertEachValueFindsItsRow("own");
        assertThat(run("FROM shop.own WHERE l = '😀'")).isEmpty();
    }

    @Test
    void namesAValueThatItsTypeCannotHold() throws SQLException {
        create("spans", "span TIME");
        onServer("INSERT INTO spans VALUES ('100:00:00')");

        assertFails("FROM shop.spans", "22003", "Column \"span\" of shop.spans has '100:00:00'");
    }
}
