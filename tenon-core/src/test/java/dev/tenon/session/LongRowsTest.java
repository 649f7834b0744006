package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.format.Tables;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows of long strings or of many columns spill or stream under a {@code memory_limit} that one full batch would exceed. */
class LongRowsTest {
    /** Prefix, then 10 kB: 10 MB in all, after 3,000 short strings. */
    private static final String ROWS =
            "SELECT i AS id, lpad(i * 7919 % 4000 || '', 4, '0') || CASE WHEN i < 3000 THEN '' ELSE repeat('x', 10000) END AS s FROM range(4000) r(i)";

    private static final String TOTAL_LENGTH = "10016000";

    private final WatchedDatabase database = new WatchedDatabase();

    @TempDir
    Path folder;

    @BeforeEach
    void limitMemory() {
        database.set("threads=4", "memory_limit='8MB'");
        database.run("CREATE VIEW t AS " + ROWS);
    }

    @AfterEach
    void close() {
        try (database) {
            database.assertNothingIsHeld("the test");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT s FROM t ORDER BY s DESC LIMIT 200000",
                "SELECT DISTINCT s FROM t",
                "SELECT max(s) AS s FROM t GROUP BY id % 4001",
                "SELECT b.s FROM t a JOIN t b ON a.s = b.s",
                "SELECT b.s FROM t a ASOF JOIN t b ON a.id >= b.id",
                "SELECT lag(s, 0) OVER (ORDER BY s) AS s FROM t",
                "SELECT max(s || '') OVER (ORDER BY s ROWS 2 PRECEDING) AS s FROM t",
                "WITH RECURSIVE r AS (SELECT s FROM t UNION SELECT s FROM r) FROM r"
            })
    void operatorKeepsEveryString(String query) {
        assertThat(database.run("SELECT count(*), sum(length(s)) FROM (" + query + ")"))
                .containsExactly("4000 | " + TOTAL_LENGTH);
    }

    @Test
    void writersKeepEveryString() {
        Path file = folder.resolve("t.parquet");
        database.run("COPY t TO '" + file + "'");
        database.run("CREATE TABLE held AS FROM '" + file + "'");
        database.run("UPDATE held SET s = upper(s)");
        assertThat(database.run("SELECT sum(length(s)), count(*) FILTER (s LIKE '%X') FROM held"))
                .containsExactly(TOTAL_LENGTH + " | 1000");
        database.run("DROP TABLE held");
    }

    @Test
    void aJoinThatRepeatsALongStringIsReturnedInSmallBatches() {
        assertThat(database.run("SELECT s FROM t JOIN range(1000) r(i) ON id = 3999 + i // 1000 WHERE id = 3999"))
                .hasSize(1000)
                .allMatch(row -> row.length() == 10_004);
    }

    @Test
    void aThousandColumnsAreSorted() {
        String columns =
                IntStream.range(0, 1000).mapToObj(n -> "i + " + n + " AS c" + n).collect(Collectors.joining(", "));
        database.set("memory_limit='12MB'");
        List<String> last = database.run("SELECT " + columns + " FROM range(2048) r(i) ORDER BY -i OFFSET 2047");
        assertThat(last).singleElement().asString().startsWith("0 | 1 | ").endsWith(" | 999");
    }

    @Test
    void aValueTooLargeForTheLimitIsAClearError() {
        assertThatThrownBy(() -> database.run("SELECT repeat('x', 1000000000 + i) FROM range(3) r(i)"))
                .hasMessageContainingAll("Not enough memory for a value of 953", "memory_limit of 8MB");
    }

    /** DuckDB puts all 6.6 MB in one page, or in the dictionary. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "COMPRESSION snappy",
                "COMPRESSION lz4_raw",
                "COMPRESSION zstd, PARQUET_VERSION V2",
                "COMPRESSION uncompressed, DICTIONARY_SIZE_LIMIT 5000, STRING_DICTIONARY_PAGE_SIZE_LIMIT 100000000"
            })
    void aParquetPageLargerThanTheLimitIsStreamed(String options) {
        Path file = folder.resolve("page.parquet");
        String value = "CASE WHEN i % 9 <> 4 THEN repeat(md5(i % 750 || ''), 310) END";
        Tables.duckDb("COPY (SELECT i, %s AS s FROM range(800) r(i)) TO '%s' (%s)".formatted(value, file, options));
        database.set("memory_limit='6MB'", "threads=1");
        assertThat(database.run("SELECT count(*), count(s) FROM '%s' WHERE i %% 5 <> 1 AND s IS NOT DISTINCT FROM %s"
                        .formatted(file, value)))
                .containsExactly("640 | 569");
    }
}
