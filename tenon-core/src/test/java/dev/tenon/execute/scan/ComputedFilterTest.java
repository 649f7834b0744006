package dev.tenon.execute.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.testing.Database;
import dev.tenon.testing.Variant;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The work that runtime filters save beyond one plain key, as EXPLAIN ANALYZE counts it. */
class ComputedFilterTest {
    private static Database database;

    @BeforeAll
    static void load() throws SQLException {
        database = Database.underTest(new Variant(List.of("threads=1", "disable_join_reorder=true")));
        // Four splits of 65,536 rows.
        database.execute("""
                CREATE TABLE fact AS
                SELECT range AS id, range % 100 AS a, range // 100 % 100 AS b, nullif(range % 1000, 7) AS n,
                       DATE '2000-01-01' + CAST(range // 1000 AS INTEGER) AS day, 'k' || range % 5000 AS code
                FROM range(262144)""");
        database.execute("CREATE TABLE diagonal AS SELECT range AS a, range AS b FROM range(100)");
    }

    @AfterAll
    static void close() throws SQLException {
        database.close();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            quoteCharacter = '`',
            value = {
                "(VALUES ('K17')) v(x) ON upper(code) = x # 53 # rejected 262,091 of 262,144 rows",
                "(VALUES (11), (262000)) v(x) ON id + 1 = x # 2 # skipped 2 splits",
                "(VALUES (-70000)) v(x) ON 5 - id = x # 1 # skipped 3 splits",
                "(VALUES (TIMESTAMP '2000-01-01')) v(x) ON date_trunc('month', day) = x # 31000 # skipped 3 splits",
                "(VALUES (NULL::BIGINT), (8)) v(x) ON n IS NOT DISTINCT FROM x # 526 # rejected 261,618 of 262,144 rows",
                "(VALUES (8)) v(x) ON coalesce(n, 8) = x # 526 # rejected 261,618 of 262,144 rows",
                "diagonal d ON fact.a = d.a AND fact.b = d.b # 2622 # (Bloom; rejected 259,",
                "(VALUES (70000, 70009), (70020, 70029)) v(x, y) ON id BETWEEN x AND y # 20 # skipped 2 splits",
                "(VALUES (70000::BIGINT), (70010)) v(x) ON abs(id - x) <= 1 # 6 # skipped 2 splits",
                "(VALUES ('k999')) v(x) ON code >= x # 53 # rejected 262,091 of 262,144 rows",
                "(VALUES (262140)) v(x) ON id > x # 3 # skipped 3 splits",
                "(VALUES (5, 8)) v(x, y) ON id = x OR n = y # 264 # rejected 261,880 of 262,144 rows"
            })
    void aJoinFiltersItsProbeSide(String join, String rows, String work) throws SQLException {
        String query = "SELECT count(*) FROM fact JOIN " + join;

        assertThat(database.query(query)).containsExactly(rows);
        assertThat(analyze(query)).contains(work);
    }

    @Test
    void theCostModelCountsAFilterOnACombination() throws SQLException {
        String join = " id FROM fact f JOIN diagonal d ON f.a = d.a AND f.b = d.b";

        assertThat(2 * cost("SELECT" + join))
                .isLessThan(cost("SELECT /*+ SET_VAR(runtime_filter_mode = 'off') */" + join));
    }

    @Test
    void aCostlyKeySwitchesOffWhereACheapOneStaysOn() throws SQLException {
        String mostRejected = "SELECT count(*) FROM fact JOIN range(40) r ON ";

        assertThat(analyze(mostRejected + "a + 0 = r.range")).doesNotContain("off for");
        assertThat(analyze(mostRejected + "length(md5(code || id)) + a - 32 = r.range"))
                .containsPattern("off for 2\\d\\d,\\d{3} rows");
    }

    @Test
    void foldersAreSkippedByAnyFunctionAndByCombination(@TempDir Path folder) throws SQLException {
        database.execute(
                "COPY (SELECT range AS n, 'c' || range % 2 AS city, range // 2 % 2 AS part FROM range(40)) TO '"
                        + folder + "' (FORMAT parquet, PARTITION_BY (city, part))");
        String join = "SELECT n FROM '" + folder + "/' s JOIN ";

        assertThat(analyze(join + "(VALUES ('1C')) v(x) ON reverse(upper(city)) = x"))
                .contains("skipped 2 splits");
        assertThat(analyze(join + "(VALUES ('c0', 0), ('c1', 1)) v(x, y) ON city = x AND part = y"))
                .contains("skipped 2 splits");
    }

    @Test
    void partitionsAreSkippedByAMonotonicFunction() throws SQLException {
        database.execute("""
                CREATE TABLE event (seen TIMESTAMP) PARTITION BY RANGE(seen) (
                  PARTITION old VALUES LESS THAN ('2020-01-01'), PARTITION new VALUES LESS THAN (MAXVALUE))""");
        database.execute("INSERT INTO event VALUES ('2019-05-05 10:00:00'), ('2021-05-05 10:00:00')");

        assertThat(analyze("SELECT seen FROM event JOIN (VALUES (DATE '2021-05-05')) v(x) ON CAST(seen AS DATE) = x"))
                .contains("partitions skipped 1");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            value = {
                "fact ORDER BY id DESC LIMIT 2 OFFSET 1 # 262142 262141",
                "fact LEFT JOIN diagonal d ON d.a = n ORDER BY day DESC, id LIMIT 2 # 262000 262001",
                "fact ORDER BY a DESC, id LIMIT 2 # 99 199",
                "fact ORDER BY n NULLS FIRST, id + 1 LIMIT 2 # 7 1007"
            })
    void aTopNReadsOneSplit(String from, String ids) throws SQLException {
        String query = "SELECT id FROM " + from;

        assertThat(database.query(query)).containsExactly(ids.split(" "));
        assertThat(analyze(query)).containsPattern("top-N bound; rejected [^)]*; skipped 3 splits");
    }

    /** The cost of the query's one join. */
    private static long cost(String query) throws SQLException {
        String plan = String.join(" ", database.query("EXPLAIN " + query));
        return Long.parseLong(
                plan.replaceFirst(".*?\\(cost ([\\d,]+)\\).*", "$1").replace(",", ""));
    }

    private static String analyze(String query) throws SQLException {
        return String.join(" ", database.query("EXPLAIN ANALYZE " + query)).replaceAll("\\s+", " ");
    }
}
