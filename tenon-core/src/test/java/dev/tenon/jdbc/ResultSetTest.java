package dev.tenon.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Calendar;
import java.util.List;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;

class ResultSetTest extends ConnectedTest {
    @Test
    void convertsBetweenNumbersStringsAndBooleans() throws SQLException {
        ResultSet row = firstRow("SELECT -2.75 AS exact, 2.75e0, '12', true, 300, sum(range) FROM range(4)");
        assertThat(List.of(row.getInt("EXACT"), row.getInt(2), row.getInt(3), row.getInt(4), row.getInt(6)))
                .containsExactly(-2, 2, 12, 1, 6);
        assertThat(List.of(row.getDouble(1), row.getDouble(3), row.getDouble(5)))
                .containsExactly(-2.75, 12.0, 300.0);
        assertThat(row.getBigDecimal(2)).isEqualTo("2.75");
        assertThat(row.getBoolean(5)).isTrue();
        assertFails(() -> row.getByte(5), "22003", "300 is out of range");
        assertThat(row.getShort(5)).isEqualTo((short) 300);
    }

    @Test
    void aValueThatWillNotConvertIsNamed() throws SQLException {
        ResultSet row = firstRow("SELECT 'twelve', 1e30, INTERVAL 1 MONTH");
        assertFails(() -> row.getInt(1), "22018", "twelve");
        assertFails(() -> row.getBigDecimal(1), "22018", "twelve");
        assertFails(() -> row.getLong(2), "22003", "BIGINT");
        assertFails(() -> row.getObject(3, Duration.class), "22018", "1 month");
    }

    @Test
    void nullIsZeroOrNullAndIsNoted() throws SQLException {
        ResultSet row = firstRow("SELECT CAST(NULL AS INTEGER), NULL, 0");
        assertThat(row.getInt(1)).isZero();
        assertThat(row.wasNull()).isTrue();
        assertThat(row.getObject(2)).isNull();
        assertThat(row.getTimestamp(2)).isNull();
        assertThat(row.getDouble(3)).isZero();
        assertThat(row.wasNull()).isFalse();
    }

    @Test
    void timesKeepTheirWallClockOrTheirInstant() throws SQLException {
        statement.execute("SET time_zone = 'Asia/Tokyo'");
        ResultSet row = firstRow(
                "SELECT TIMESTAMP '1970-01-01 09:00:01', CAST('1970-01-01 00:00:01+00' AS TIMESTAMP WITH TIME ZONE), '2024-02-29'");
        assertThat(row.getTimestamp(1, Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo")))
                        .getTime())
                .isEqualTo(1000);
        assertThat(row.getObject(1)).isEqualTo(Timestamp.valueOf("1970-01-01 09:00:01"));
        assertThat(row.getTimestamp(2).getTime()).isEqualTo(1000);
        assertThat(row.getObject(2)).hasToString("1970-01-01T09:00:01+09:00");
        assertThat(row.getDate(1)).hasToString("1970-01-01");
        assertThat(row.getTime(1)).hasToString("09:00:01");
        assertThat(row.getObject(3, LocalDate.class)).isEqualTo("2024-02-29");
    }

    @Test
    void knowsWhereItIsAcrossBatches() throws SQLException {
        statement.execute("SET batch_size = 1");
        ResultSet result = statement.executeQuery("SELECT range AS n FROM range(2)");
        assertThat(result.isBeforeFirst()).isTrue();
        assertFails(() -> result.getInt(1), "24000", "next()");
        result.next();
        assertThat(List.of(result.isFirst(), result.isLast(), result.getInt(1))).isEqualTo(List.of(true, false, 0));
        result.next();
        assertThat(List.of(result.getRow(), result.isLast(), result.getInt(1))).isEqualTo(List.of(2, true, 1));
        assertFails(() -> result.getInt(0), "07009", "from 1 to 1");
        assertFails(() -> result.getInt("other"), "42703", "other");
        assertThat(List.of(result.next(), result.next(), result.isAfterLast())).containsExactly(false, false, true);
        assertThat(statement.executeQuery("SELECT 1 WHERE false").isBeforeFirst())
                .isFalse();
    }
}
