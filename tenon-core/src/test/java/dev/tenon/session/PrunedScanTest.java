package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.testing.AnalyzedOperator;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds scans of partitioned tables and folders to the rows that they need to read, and their estimates to the truth. */
class PrunedScanTest {
    private static final int DAYS = 30;
    private static final int ROWS_PER_DAY = 2000;
    private static final Pattern ESTIMATE = Pattern.compile("estimated rows ([\\d,]+)");
    private static final WatchedDatabase DATABASE = new WatchedDatabase();

    @TempDir
    static Path folder;

    /** Only the 17th day has refunds, and half of the rows have the customer 7. */
    @BeforeAll
    static void createTables() {
        DATABASE.run("""
                CREATE TABLE plain AS
                SELECT i AS id, CAST(20221101 + i % 30 AS VARCHAR) AS pt, DATE '2022-11-01' + CAST(i % 30 AS INT) AS day,
                       CASE WHEN i % 30 = 16 AND i % 7 < 4 THEN 'refund' ELSE 'sale' END AS kind,
                       CASE WHEN i // 30 % 2 = 0 THEN 7 ELSE i END AS customer
                FROM range(60000) r(i)""");
        DATABASE.run("CREATE TABLE listed PARTITION BY LIST(pt) ("
                + eachDay("PARTITION p%1$d VALUES IN ('202211%1$02d')") + ") AS FROM plain");
        DATABASE.run("CREATE TABLE ranged PARTITION BY RANGE(pt) ("
                + eachDay("PARTITION p%1$d VALUES LESS THAN ('202211%1$02dz')") + ") AS FROM plain");
        DATABASE.run("CREATE TABLE hashed DISTRIBUTED BY HASH(customer) BUCKETS 16 AS FROM plain");
        DATABASE.run("COPY plain TO '" + folder.resolve("days") + "' (FORMAT parquet, PARTITION_BY (pt))");
        DATABASE.run("CREATE VIEW filed AS SELECT * FROM '" + folder.resolve("days") + "'");
    }

    @AfterAll
    static void close() {
        DATABASE.close();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "pt = '20221130' | 1",
                "pt = 20221130 | 1",
                "pt IN (20221101, 20221117, 5) | 2",
                "pt BETWEEN 20221110 AND 20221112 | 3",
                "CAST(pt AS VARCHAR) LIKE '%7' | 3",
                "CAST(pt AS INT) % 10 = 0 OR pt = 20221101 | 4",
                "NOT substr(CAST(pt AS VARCHAR), 7, 1) < '3' | 1",
                "pt = 20221117 AND kind = 'refund' | 1",
                "(pt = 20221102 AND id % 4 = 1) OR (pt = 20221117 AND kind = 'refund') | 2"
            })
    void aConditionOnThePartitionKeyPrunesAndIsEstimated(String condition, int days) {
        long rows = count("plain", condition);
        for (String table : List.of("listed", "ranged", "filed")) {
            List<AnalyzedOperator> plan = DATABASE.analyze("SELECT id FROM " + table + " WHERE " + condition);
            assertThat(plan.get(plan.size() - 1).counters())
                    .as(table)
                    .containsEntry("rows", rows)
                    .containsEntry("rows_read", (long) days * ROWS_PER_DAY);
            assertThat(estimate(table, condition)).as(table).isBetween(rows * 0.8, rows * 1.25);
        }
    }

    @Test
    void aListedValueIsTriedBeforeTheScanStarts() {
        assertThat(DATABASE.run("EXPLAIN SELECT id FROM listed WHERE pt = 20221130"))
                .contains("  - partitions: 1/30 (p30)");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "listed | kind = 'refund'",
                "ranged | kind LIKE 'r%'",
                "filed | kind LIKE 'r%'",
                "listed | day = DATE '2022-11-09'",
                "hashed | customer = 7",
                "hashed | customer > 7"
            })
    void theSampleCoversEveryPartitionAndBucket(String table, String condition) {
        long rows = count("plain", condition);
        assertThat(estimate(table, condition)).isBetween(rows * 0.8, rows * 1.25);
    }

    @Test
    void aConditionThatFailsForAKeyStillFailsOnlyIfItsRowsReachIt() {
        DATABASE.run("""
                CREATE TABLE odd (n INT, pt VARCHAR) PARTITION BY LIST(pt)
                (PARTITION a VALUES IN ('1', '2'), PARTITION b VALUES IN ('x'), PARTITION c VALUES IN (NULL))""");
        DATABASE.run("INSERT INTO odd VALUES (1, '1'), (2, '2'), (3, 'x'), (4, NULL)");

        assertThat(DATABASE.run("SELECT n FROM odd WHERE n < 3 AND CAST(pt AS INT) = 2"))
                .containsExactly("2");
        assertThat(DATABASE.run("SELECT n FROM odd WHERE coalesce(pt, 'none') = 'none'"))
                .containsExactly("4");
        assertThatThrownBy(() -> DATABASE.run("SELECT n FROM odd WHERE CAST(pt AS INT) = 2"))
                .hasMessageContaining("x");
    }

    @Test
    void theTwoZerosShareAPartitionButNotTheirText() {
        DATABASE.run(
                "CREATE TABLE zero AS SELECT * FROM (VALUES (CAST('0' AS DOUBLE)), (CAST('-0.0' AS DOUBLE))) v(x)");
        assertThat(count("zero", "CAST(x AS VARCHAR) LIKE '-%'")).isOne();
        assertThat(count("zero", "CAST(x AS VARCHAR) LIKE '0%'")).isOne();
    }

    private static String eachDay(String template) {
        return IntStream.rangeClosed(1, DAYS).mapToObj(template::formatted).collect(Collectors.joining(", "));
    }

    private static long count(String table, String condition) {
        return Long.parseLong(DATABASE.run("SELECT count(*) FROM " + table + " WHERE " + condition)
                .get(0));
    }

    private static double estimate(String table, String condition) {
        Matcher estimate = ESTIMATE.matcher(DATABASE.run("EXPLAIN SELECT id FROM " + table + " WHERE " + condition)
                .get(0));
        assertThat(estimate.find()).isTrue();
        return Double.parseDouble(estimate.group(1).replace(",", ""));
    }
}
