package dev.tenon.format.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.catalog.source.SkippingIndex;
import dev.tenon.format.Tables;
import dev.tenon.session.Database;
import dev.tenon.session.Session;
import dev.tenon.testing.AnalyzedOperator;
import dev.tenon.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Page indexes and Bloom filters spare reading, and change no answer. */
class SkippingIndexTest {
    /**
     * Written by parquet-java 1.17: two row groups of 1,000 rows, with pages of at most 100 rows and bounds cut to 8 bytes. {@code
     * id} counts from 0. {@code sparse} is id / 10, but NULL in every other stretch of 200 rows and in every seventh row. {@code
     * name} is n, four digits of the id, and id % 25 times é. {@code ratio} is (id - 500) / 4, but NaN in row 1555. {@code even}
     * has the even numbers from -2,000 to 1,998, shuffled. It and {@code name} have Bloom filters.
     */
    private static final Path FILE = Path.of("src/test/resources/files/page-index.parquet");

    private final Database database = Database.open();
    private final Session session = database.openSession();

    @TempDir
    Path folder;

    @BeforeEach
    void copyRows() {
        Sql.run(session, "CREATE TABLE copied AS FROM '%s'; CREATE VIEW t AS FROM '%<s'".formatted(FILE));
    }

    @AfterEach
    void close() {
        database.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            id = 1234                                     | 1    | 1 | 900
            id BETWEEN 950 AND 1049                       | 100  | 0 | 1800
            id < 50 OR id >= 1990                         | 60   | 0 | 1800
            id > 150 AND sparse < 45                      | 85   | 1 | 800
            sparse IS NOT NULL                            | 858  | 0 | 1000
            sparse IS NULL                                | 1142 | 0 | 0
            ratio = 0                                     | 1    | 0 | 400
            ratio > 1000                                  | 1    | 0 | 0
            even = 77                                     | 0    | 2 | 0
            even IN (-2000, 77)                           | 1    | 1 | 0
            name = 'n0500x'                               | 0    | 2 | 0
            id IN (SELECT 7 + i * 1500 FROM range(2) r(i)) | 2   | 0 | 1800
            even IN (SELECT x FROM (VALUES (77), (79)) v(x)) | 0 | 2 | 0
            """)
    void skipsWhatCannotMatch(String condition, int rows, long splits, long rowsInPages) {
        String query = "SELECT * FROM %s WHERE " + condition + " ORDER BY id";
        assertThat(Sql.run(session, query.formatted("t")))
                .hasSize(rows)
                .isEqualTo(Sql.run(session, query.formatted("copied")));
        assertThat(List.of(
                        total(query.formatted("t"), "splits_skipped"),
                        total(query.formatted("t"), "rows_in_skipped_pages")))
                .containsExactly(splits, rowsInPages);
    }

    @ParameterizedTest
    @ValueSource(strings = {"SET batch_size = 7", "SET cluster = 'simulated:3:0'"})
    void findsEveryValue(String setting) {
        Sql.run(session, setting);
        for (int id = 0; id < 2000; id += 199) {
            for (String column : List.of("id", "name", "even", "sparse", "ratio")) {
                String query =
                        "SELECT a.* FROM %s a JOIN copied b ON a.%s IS NOT DISTINCT FROM b.%<s WHERE b.id = %d ORDER BY a.id";
                assertThat(Sql.run(session, query.formatted("t", column, id)))
                        .isNotEmpty()
                        .isEqualTo(Sql.run(session, query.formatted("copied", column, id)));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "(n - 50)::TINYINT",
                "(n * 600)::USMALLINT",
                "(n - 50)::INTEGER",
                "(n * 43000000)::UINTEGER",
                "(n - 50) * 123456789012",
                "((n - 50) / 4)::DECIMAL(4, 2)",
                "((n - 50) / 4)::DECIMAL(18, 3)",
                "DATE '1969-12-01' + n::INTEGER",
                "TIMESTAMP '1969-12-31' + to_hours(n)",
                "(TIMESTAMP '1969-12-31' + to_hours(n))::TIMESTAMP_MS",
                "TIME '01:00' + to_minutes(n)",
                "repeat('é', n // 2) || repeat('x', n % 2)",
                "md5(n::VARCHAR)::UUID",
                "unhex(md5(n::VARCHAR))",
                "(50 - n) * -1e0"
            })
    void duckDbsBloomFiltersHaveAllTheirValues(String value) {
        Path file = folder.resolve("a.parquet");
        Tables.duckDb(
                "COPY (SELECT n, %s AS v FROM (SELECT i %% 100 AS n FROM range(2000) r(i))) TO '%s'"
                        .formatted(value, file),
                "SELECT 1");
        for (int n = 0; n < 100; n += 5) {
            String query = "SELECT count(*) FROM '%s' WHERE v IN (SELECT min(v) FROM '%<s' WHERE n = %d)";
            assertThat(Sql.run(session, query.formatted(file, n))).containsExactly("20");
        }
    }

    @Test
    void aPartOfASplitHasItsOwnPages() {
        SkippingIndex part = Tables.open(FILE).splits().get(0).index(0).within(150, 320);
        assertThat(part.pages())
                .map(page -> page.firstRow() + " to " + page.endRow() + " from "
                        + page.range().min())
                .containsExactly("0 to 50 from 100", "50 to 150 from 200", "150 to 170 from 300");
    }

    @Test
    void aMalformedIndexIsPassedOver() throws IOException {
        byte[] bytes = Files.readAllBytes(FILE);
        List<ColumnChunkInfo> chunks =
                ((RowGroupSplit) Tables.open(FILE).splits().get(0)).chunks();
        for (long start : new long[] {
            chunks.get(0).index().columnIndex(), chunks.get(4).index().bloomFilter()
        }) {
            Arrays.fill(bytes, (int) start, (int) start + 8, (byte) -1);
        }
        Path damaged = Files.write(folder.resolve("damaged.parquet"), bytes);
        assertThat(Sql.run(session, "SELECT name FROM '" + damaged + "' WHERE id = 0 AND even = -2000"))
                .containsExactly("n0000");
    }

    private long total(String query, String counter) {
        return AnalyzedOperator.parse(String.join("\n", Sql.run(session, "EXPLAIN ANALYZE FORMAT=JSON " + query)))
                .stream()
                .mapToLong(operator -> operator.counters().getOrDefault(counter, 0L))
                .sum();
    }
}
