package dev.tenon.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DriverTest extends ConnectedTest {
    @Test
    void isFoundAsAService() throws SQLException {
        assertThat(ServiceLoader.load(Driver.class)).hasAtLeastOneElementOfType(TenonDriver.class);
        assertThat(new TenonDriver().connect("jdbc:other:", null)).isNull();
    }

    @Test
    void takesSettingsFromPropertiesAndThenTheUrl() throws SQLException {
        Properties properties = new Properties();
        properties.put("threads", 3);
        properties.put("batch_size", "5");
        properties.put("user", "anyone");
        try (Connection other = DriverManager.getConnection(
                "jdbc:tenon:?batch_size=7&time_zone=+02:00&memory_limit=64%20MB", properties)) {
            assertThat(rows(other.createStatement().executeQuery("SHOW VARIABLES"), "name", "value"))
                    .contains("threads|3", "batch_size|7", "time_zone|+02:00", "memory_limit|64MB");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:tenon:pom.xml        | 58030 | pom.xml
            jdbc:tenon:?thread=2      | 22023 | did you mean "threads"?
            jdbc:tenon:?threads=many  | 22023 | a whole number
            jdbc:tenon:?threads       | 22023 | has no value
            jdbc:tenon:?threads=%     | 22023 | two hex digits
            """)
    void refusesABadUrl(String url, String sqlState, String message) {
        assertFails(() -> DriverManager.getConnection(url), sqlState, message);
    }

    @Test
    void refusesWhatItCannotDoByName() {
        assertFails(connection::setSavepoint, "0A000", "setSavepoint");
        assertFails(() -> connection.prepareCall("CALL p()"), "0A000", "prepareCall");
        assertFails(
                () -> connection.createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY),
                "0A000",
                "scrollable");
        assertFails(() -> firstRow("SELECT 1").updateInt(1, 2), "0A000", "updateInt");
    }

    @Test
    void closingClosesStatementsAndResults() throws SQLException {
        ResultSet result = firstRow(ENDLESS_ROWS);
        connection.close();
        assertThat(List.of(statement.isClosed(), result.isClosed(), !connection.isValid(0)))
                .containsOnly(true);
        assertFails(result::next, "08003", "connection is closed");
        assertFails(connection::createStatement, "08003", "connection is closed");
    }

    @Test
    void concurrentConnectionsHavePrivateDatabases() throws Exception {
        List<Callable<List<String>>> users = IntStream.rangeClosed(1, 6)
                .<Callable<List<String>>>mapToObj(user -> () -> {
                    try (Connection own = DriverManager.getConnection("jdbc:tenon:")) {
                        return rows(own.createStatement()
                                .executeQuery("CREATE TABLE t AS SELECT range AS k FROM range(" + user * 1000
                                        + "); SELECT count(*) FROM t a JOIN t b USING (k)"));
                    }
                })
                .toList();
        ExecutorService threads = Executors.newFixedThreadPool(users.size());
        List<String> counts = new ArrayList<>();
        for (Future<List<String>> answer : threads.invokeAll(users)) {
            counts.addAll(answer.get());
        }
        threads.shutdown();
        assertThat(counts).containsExactly("1000", "2000", "3000", "4000", "5000", "6000");
    }

    @Test
    void listsTheCatalog() throws SQLException {
        statement.execute("""
                CREATE SCHEMA shop;
                CREATE TABLE shop.Order_Lines (id BIGINT NOT NULL, amount DECIMAL(12, 2));
                CREATE TABLE shop.orderXlines (id INTEGER);
                CREATE VIEW big AS SELECT id FROM shop.order_lines""");
        DatabaseMetaData catalog = connection.getMetaData();
        assertThat(catalog.getDatabaseProductName()).isEqualTo("Tenon");
        assertThat(rows(catalog.getSchemas())).containsExactly("main|null", "shop|null");
        assertThat(rows(catalog.getTables(null, null, "%", null), "TABLE_SCHEM", "TABLE_NAME", "TABLE_TYPE"))
                .containsExactly("shop|Order_Lines|TABLE", "shop|orderXlines|TABLE", "main|big|VIEW");
        assertThat(rows(catalog.getTables(null, null, null, new String[] {"VIEW"}), "TABLE_NAME"))
                .containsExactly("big");
        assertThat(rows(
                        catalog.getColumns(null, "SHOP", "order\\_lines", null),
                        "COLUMN_NAME",
                        "DATA_TYPE",
                        "TYPE_NAME",
                        "COLUMN_SIZE",
                        "DECIMAL_DIGITS",
                        "IS_NULLABLE"))
                .containsExactly("id|-5|BIGINT|19|0|NO", "amount|3|DECIMAL|12|2|YES");
        assertThat(rows(catalog.getPrimaryKeys(null, "shop", "order_lines"))).isEmpty();

        connection.setSchema("SHOP");
        assertThat(connection.getSchema()).isEqualTo("shop");
        assertFails(() -> connection.setSchema("shoq"), "42704", "did you mean \"shop\"?");
    }
}
