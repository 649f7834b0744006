package dev.tenon.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.util.Calendar;
import java.util.List;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class PreparedStatementTest extends ConnectedTest {
    static Stream<Arguments> values() {
        return Stream.of(
                Arguments.of(true, "BOOLEAN", "true"),
                Arguments.of((byte) -8, "TINYINT", "-8"),
                Arguments.of((short) 300, "SMALLINT", "300"),
                Arguments.of(7, "INTEGER", "7"),
                Arguments.of(Long.MIN_VALUE, "BIGINT", "-9223372036854775808"),
                Arguments.of(BigInteger.TEN.pow(30), "HUGEINT", "1" + "0".repeat(30)),
                Arguments.of(1.5f, "FLOAT", "1.5"),
                Arguments.of(0.1, "DOUBLE", "0.1"),
                Arguments.of(new BigDecimal("-12.340"), "DECIMAL(5,3)", "-12.340"),
                Arguments.of("it's ? -- 木", "VARCHAR", "it's ? -- 木"),
                Arguments.of(new byte[] {'a', 0}, "BLOB", "a\\x00"),
                Arguments.of(LocalDate.of(2024, 2, 29), "DATE", "2024-02-29"),
                Arguments.of(Date.valueOf("1500-03-01"), "DATE", "1500-03-01"),
                Arguments.of(LocalTime.of(1, 2, 3), "TIME", "01:02:03"),
                Arguments.of(Time.valueOf("23:59:58"), "TIME", "23:59:58"),
                Arguments.of(LocalDateTime.parse("1969-12-31T23:59:59.5"), "TIMESTAMP", "1969-12-31 23:59:59.5"),
                Arguments.of(
                        Timestamp.valueOf("2024-01-02 03:04:05.000006"), "TIMESTAMP", "2024-01-02 03:04:05.000006"),
                Arguments.of(
                        OffsetDateTime.parse("2024-01-02T03:04:05Z"),
                        "TIMESTAMP WITH TIME ZONE",
                        "2024-01-02 03:04:05+00"),
                Arguments.of(Duration.ofMinutes(90), "INTERVAL", "01:30:00"),
                Arguments.of(Period.of(1, 2, 3), "INTERVAL", "1 year 2 months 3 days"));
    }

    @ParameterizedTest
    @MethodSource("values")
    void aValueComesBackAsItWent(Object value, String type, String text) throws SQLException {
        PreparedStatement select = connection.prepareStatement("SELECT ?");
        select.setObject(1, value);
        ResultSet result = select.executeQuery();
        assertThat(result.next()).isTrue();
        assertThat(result.getMetaData().getColumnTypeName(1)).isEqualTo(type);
        assertThat(result.getString(1)).isEqualTo(text);
        assertThat((Object) result.getObject(1, value.getClass())).isEqualTo(value);
        assertThat(result.getObject(1).getClass().getName())
                .isEqualTo(result.getMetaData().getColumnClassName(1));
    }

    @ParameterizedTest
    @CsvSource({
        "1E+3, 1000",
        "0.001, 0.001",
        "0E+50, 0",
        "9.999999999999999999999999999999999999999, 10.000000000000000000000000000000000000"
    })
    void aDecimalIsFittedToThirtyEightDigits(BigDecimal value, String text) throws SQLException {
        PreparedStatement select = connection.prepareStatement("SELECT ?");
        select.setBigDecimal(1, value);
        assertThat(rows(select.executeQuery())).containsExactly(text);
    }

    @Test
    void aDecimalIsComparedWithAllItsDigits() throws SQLException {
        PreparedStatement select = connection.prepareStatement("SELECT 1 < ?");
        select.setBigDecimal(1, BigDecimal.ONE.add(new BigDecimal("1E-40")));
        assertThat(rows(select.executeQuery())).containsExactly("true");
    }

    @Test
    void settersConvertAndReadStreams() throws SQLException {
        PreparedStatement select = connection.prepareStatement("SELECT ? + 1, ?, ?, ?, ?, ?");
        select.setObject(1, "41", Types.INTEGER);
        select.setObject(2, 1.256, Types.DECIMAL, 2);
        select.setCharacterStream(3, new StringReader("abcdef"), 3);
        select.setBinaryStream(4, new ByteArrayInputStream(new byte[] {'x', 'y'}));
        select.setTimestamp(5, new Timestamp(0), Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo")));
        select.setNull(6, Types.INTEGER);
        assertThat(rows(select.executeQuery())).containsExactly("42|1.26|abc|xy|1970-01-01 09:00:00|null");
    }

    @Test
    void aBatchKeepsEachSetOfValues() throws SQLException {
        statement.execute("CREATE TABLE t (id BIGINT, day DATE, tag BLOB)");
        PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?, ?)");
        byte[] reused = new byte[1];
        for (int id = 1; id <= 3; id++) {
            reused[0] = (byte) ('a' + id);
            insert.setInt(1, id);
            insert.setString(2, id == 2 ? null : "2024-01-0" + id);
            insert.setBytes(3, reused);
            insert.addBatch();
        }
        assertThat(insert.executeBatch()).containsExactly(1, 1, 1);
        assertThat(rows("SELECT * FROM t ORDER BY id")).containsExactly("1|2024-01-01|b", "2|null|c", "3|2024-01-03|d");
    }

    @Test
    void parametersAreNumberedAcrossStatementsAndSeeNewTables() throws SQLException {
        PreparedStatement both =
                connection.prepareStatement("CREATE OR REPLACE TABLE t AS SELECT ? AS a; SELECT a * ? FROM t LIMIT ?");
        both.setInt(2, 10);
        both.setInt(3, 5);
        for (int value : List.of(1, 2)) {
            both.setInt(1, value);
            assertThat(rows(both.executeQuery())).containsExactly(value + "0");
        }
    }

    @Test
    void describesItselfWithoutRunning() throws SQLException {
        PreparedStatement select =
                connection.prepareStatement("SELECT range AS n, '?' FROM range(100000000000) WHERE range > ?");
        assertThat(select.getParameterMetaData().getParameterCount()).isEqualTo(1);
        assertThat(select.getMetaData().getColumnLabel(1)).isEqualTo("n");
        assertThat(select.getMetaData().getColumnType(1)).isEqualTo(Types.BIGINT);
    }

    @Test
    void namesAParameterThatIsMissingOrWrong() throws SQLException {
        PreparedStatement select = connection.prepareStatement("SELECT ?, ?");
        select.setInt(1, 1);
        assertFails(select::executeQuery, "07001", "Parameter 2 has no value");
        assertFails(() -> select.setInt(3, 1), "07009", "no parameter 3");
        select.setObject(2, new Object());
        assertFails(select::executeQuery, "0A000", "A parameter of class");
        select.setBigDecimal(2, new BigDecimal("1E+38"));
        assertFails(select::executeQuery, "22003", "Parameter 2 is out of range");
        assertFails(() -> statement.execute("SELECT ?"), "42000", "1 parameter");
    }
}
