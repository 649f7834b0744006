package dev.tenon.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.catalog.source.TableSource;
import dev.tenon.error.TenonException;
import dev.tenon.session.Database;
import dev.tenon.session.Session;
import dev.tenon.testing.Rows;
import dev.tenon.testing.Sql;
import dev.tenon.testing.Sweep;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Parquet and JSON files with lists, structs and maps, exchanged with DuckDB, damaged, and nested too deep. */
class NestedFilesTest {
    /** NULLs and empties at every level. */
    private static final String ORDERS = """
            SELECT i AS id,
                CASE WHEN i %% 7 <> 0 THEN list_transform(range(i %% 4), lambda j: nullif(i + j, i + i %% 5)) END AS numbers,
                CASE WHEN i %% 5 <> 0 THEN {'name': nullif('n' || i %% 9, 'n3'),
                    'home': CASE WHEN i %% 3 <> 0 THEN {'zip': nullif(i %% 11, 4), 'tags': ['a', NULL, 'é"'][1:i %% 4]} END} END AS buyer,
                CASE WHEN i %% 11 <> 0 THEN list_transform(range(i %% 3), lambda j: CASE WHEN (i + j) %% 6 <> 0
                    THEN {'sku': i * j, 'parts': [[j], [], NULL, [NULL, i]][1:i %% 5]} END) END AS items,
                CASE i %% 4 WHEN 0 THEN MAP {'a': [i], 'b': NULL} WHEN 1 THEN MAP {'c': []::BIGINT[]} WHEN 2 THEN MAP {} END AS notes
            FROM range(%d) t(i)""";

    private static final List<String> LEAVES = List.of(
            "true",
            "(-7)::TINYINT",
            "300::SMALLINT",
            "-70000",
            "5000000000",
            "1.5::FLOAT",
            "'-inf'::DOUBLE",
            "1.5::DECIMAL(4,1)",
            "-1.25::DECIMAL(18,2)",
            "-12345678901234567890.125::DECIMAL(38,3)",
            "'é, and more than twelve bytes'",
            "'a\\xFF'::BLOB",
            "DATE '1969-12-31'",
            "DATE 'infinity'",
            "TIME '01:02:03.5'",
            "TIMESTAMP '2024-03-05 01:02:03.000004'",
            "TIMESTAMPTZ '2024-03-05 01:02:03+02'",
            "INTERVAL '1 month 2 days 3 seconds'",
            "'f47ac10b-58cc-4372-a567-0e02b2c3d479'::UUID",
            "'{\"a\":[1]}'::JSON");

    private static final int ROWS = Sweep.size(2300, 300_000);

    @TempDir
    Path folder;

    private final Database database = Database.open();
    private final Session session = database.openSession();

    @AfterEach
    void close() {
        assertThat(database.reservedBytes()).isZero();
        database.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"COMPRESSION snappy", "COMPRESSION zstd, PARQUET_VERSION V2, DICTIONARY_SIZE_LIMIT 0"})
    void readsDuckDbsParquetWholeAndInPart(String options) {
        List<String> expected = duckDb(
                "COPY (" + ORDERS.formatted(ROWS) + ") TO '@/a.parquet' (ROW_GROUP_SIZE 2048, " + options + ")",
                "FROM '@/a.parquet'");

        assertSame(expected, run("FROM '@/a.parquet'"));
        assertSame(
                IntStream.range(0, ROWS)
                        .filter(row -> row % 701 > 697)
                        .mapToObj(expected::get)
                        .toList(),
                run("FROM '@/a.parquet' WHERE id % 701 > 697"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"FORMAT json", "FORMAT json, ARRAY true"})
    void readsDuckDbsJson(String options) {
        String query = "SELECT * EXCLUDE (notes) FROM (" + ORDERS.formatted(ROWS / 10) + ")";
        List<String> expected = duckDb("COPY (" + query + ") TO '@/a.json' (" + options + ")", "FROM (" + query + ")");

        assertSame(expected, run("FROM '@/a.json'"));
    }

    @ParameterizedTest
    @CsvSource({"a.parquet, *", "a.json, * EXCLUDE (notes)", "a.json.zst, * EXCLUDE (notes)"})
    void duckDbReadsOurs(String file, String columns) {
        String query = "SELECT " + columns + " FROM (" + ORDERS.formatted(ROWS) + ")";
        run("COPY (" + query + " ORDER BY id) TO '@/" + file + "'");
        List<String> expected = duckDb("FROM (" + query + ")");

        assertSame(expected, duckDb("FROM '@/" + file + "'"));
        assertSame(expected, run("FROM '@/" + file + "'"));
    }

    @Test
    void aListMayBeLongerThanAPage() {
        String lists = "SELECT i, range(i % 2 * 200000 + i) AS l FROM range(4) t(i)";
        String sums = "FROM (SELECT i, len(l), list_sum(l), l[-1] FROM %s WHERE i <> 1 ORDER BY i)";
        run("COPY (" + lists + ") TO '@/ours.parquet'");
        List<String> expected = List.of("0 | 0 | NULL | NULL", "2 | 2 | 1 | 1", "3 | 200003 | 20000500003 | 200002");

        assertThat(duckDb("COPY (" + lists + ") TO '@/theirs.parquet'", sums.formatted("'@/ours.parquet'")))
                .isEqualTo(expected);
        assertThat(run(sums.formatted("'@/ours.parquet'"))).isEqualTo(expected);
        assertThat(run(sums.formatted("'@/theirs.parquet'"))).isEqualTo(expected);
    }

    @Test
    void everyTypeIsALeafInBothDirections() {
        String query = LEAVES.stream()
                .map(leaf -> "SELECT [{'v': %1$s}, NULL, {'v': NULL}] AS l, MAP {1: [%1$s]} AS m".formatted(leaf))
                .map(select -> "(SELECT {'l': l, 'm': m} FROM (" + select + "))")
                .reduce((left, right) -> left + ", " + right)
                .map(columns -> "SELECT " + columns)
                .orElseThrow();
        run("SET time_zone = 'UTC'; COPY (" + query + ") TO '@/ours.parquet'");
        List<String> expected = duckDb("COPY (" + query + ") TO '@/theirs.parquet'", "FROM '@/theirs.parquet'");

        assertThat(duckDb("FROM '@/ours.parquet'")).isEqualTo(expected);
        // Each engine is held to its own text, since they quote JSON and backslashes differently.
        assertThat(run("FROM '@/theirs.parquet'")).isEqualTo(run(query));
        assertThat(run("FROM '@/ours.parquet'")).isEqualTo(run(query));
    }

    @Test
    void deepValuesAreExchanged() {
        String query = "SELECT " + "[{'a': ".repeat(6) + "7" + "}, NULL]".repeat(6) + " AS v";
        run("COPY (" + query + ") TO '@/ours.parquet'; COPY (" + query + ") TO '@/ours.json'");
        List<String> expected = duckDb("COPY (" + query + ") TO '@/theirs.parquet'", "FROM '@/theirs.parquet'");

        assertThat(run("FROM '@/theirs.parquet'")).isEqualTo(expected);
        assertThat(run("FROM '@/ours.json'")).isEqualTo(expected);
        assertThat(duckDb("FROM '@/ours.parquet'", "FROM '@/ours.json'"))
                .containsExactly(expected.get(0), expected.get(0));
    }

    @ParameterizedTest
    @CsvSource({"'[', ']'", "'{a: ', '}'"})
    void theDeepestTypeIsWrittenAndReadAndADeeperOneRefused(String open, String close) {
        String deepest = open.repeat(100) + "7" + close.repeat(100);
        run("COPY (SELECT " + deepest + " AS v) TO '@/a.parquet'");

        assertThat(run("FROM '@/a.parquet'")).containsExactly(deepest.replace("a", "'a'"));
        assertRefused("SELECT [v] FROM '@/a.parquet'", "more than 100 levels");
    }

    @Test
    void valuesPastTheLimitsAreRefused() throws IOException {
        assertRefused("SELECT NULL::INT" + "[]".repeat(101), "more than 100 levels");
        assertRefused("SELECT " + "[".repeat(201) + "]".repeat(201), "200 brackets");
        assertRefused("SELECT " + "{a: ".repeat(50_000), "200 brackets");
        assertRefused("SELECT range(100000001)", "more than 100,000,000 elements");
        assertRefused("SELECT generate_series(-9223372036854775807, 9223372036854775807)", "100,000,000 elements");
        assertThat(run("SELECT json_array_length((repeat('[', 1000) || repeat(']', 1000))::JSON)"))
                .containsExactly("1");
        assertRefused("SELECT (repeat('[', 1001) || repeat(']', 1001))::JSON", "more than 1000 levels");
        Files.writeString(folder.resolve("deep.json"), "{\"v\": " + "[".repeat(1001) + "]".repeat(1001) + "}\n");
        assertThatThrownBy(() -> run("FROM '@/deep.json'")).hasMessageContainingAll("deep.json", "1,000 deep");
    }

    @Test
    void macrosAndPivotsPastTheLimitsAreRefused() {
        run("CREATE MACRO m1(x) AS x + 1");
        for (int depth = 2; depth <= 64; depth++) {
            run("CREATE MACRO m%d(x) AS m%d(x) + 1".formatted(depth, depth - 1));
        }

        assertThat(run("SELECT m64(0)")).containsExactly("64");
        assertRefused("CREATE MACRO m65(x) AS m64(x) + 1; SELECT m65(0)", "more than 64 deep");
        assertRefused("CREATE OR REPLACE MACRO m1(x) AS m2(x); SELECT m1(0)", "calls itself");
        assertRefused("PIVOT (FROM range(10001) t(i)) ON i USING count(*)", "more than 10000 columns");
        assertRefused(
                "PIVOT (SELECT i, i AS j FROM range(101) t(i)) ON i, j USING count(*)", "more than 10000 columns");
    }

    @Test
    void jsonDeeperThanAnyTypeIsStillRead() throws IOException {
        String value = "[".repeat(900) + "7" + "]".repeat(900);
        Files.writeString(folder.resolve("deep.json"), "{\"v\": " + value + "}\n");

        assertThat(run("SELECT to_json(v) FROM '@/deep.json'")).containsExactly(value);
    }

    /** The text fits the declared type nowhere, so it fails only where it is converted. */
    @Test
    void onlyTheUsedFieldsOfJsonAreConverted() throws IOException {
        Files.writeString(folder.resolve("a.json"), """
                {"s": {"good": 1, "bad": "x"}, "l": [{"good": 2, "bad": "x"}]}
                """);
        String file = " FROM read_json('@/a.json', types = {'s': 'STRUCT(good INT, bad INT)',"
                + " 'l': 'STRUCT(good INT, bad INT)[]'})";

        assertThat(run("SELECT s.good, e.good" + file + ", UNNEST(l) u(e)")).containsExactly("1 | 2");
        assertRefused("SELECT s.bad" + file, "a.json");
        assertRefused("SELECT e.bad" + file + ", UNNEST(l) u(e)", "a.json");
    }

    @ParameterizedTest
    @CsvSource({
        "a.parquet, COMPRESSION uncompressed",
        "a.parquet, 'COMPRESSION uncompressed, PARQUET_VERSION V2, DICTIONARY_SIZE_LIMIT 0'",
        "a.json, FORMAT json",
        "a.json.zst, FORMAT json",
        "a.csv.zst, FORMAT csv"
    })
    void aDamagedFileGivesRowsOrAnErrorThatNamesIt(String name, String options) throws IOException {
        duckDb("COPY (" + ORDERS.formatted(40) + ") TO '@/" + name + "' (" + options + ")");
        Path file = folder.resolve(name);
        byte[] whole = Files.readAllBytes(file);
        int attempts = Integer.getInteger("mutations", Sweep.size(25, 500));
        int refused = 0;
        for (int seed = 0; seed < attempts; seed++) {
            Files.write(file, damaged(whole, new SplittableRandom(seed)));
            try {
                TableSource table = Tables.open(file);
                int stride = seed % 2 == 0 ? 1 : 7;
                Tables.rows(
                        table, IntStream.range(0, table.fields().size()).boxed().toList(), row -> row % stride == 0);
            } catch (TenonException e) {
                assertThat(e).as("seed %d", seed).hasMessageContaining(file.toString());
                refused++;
            } catch (Tables.OutsideRange e) {
                // Without checksums, a changed value or bound is as good as any other.
                assertThat(name).endsWith(".parquet");
            }
        }
        assertThat(refused).isGreaterThan(attempts / 10);
    }

    private static byte[] damaged(byte[] whole, SplittableRandom random) {
        byte[] bytes = Arrays.copyOf(whole, random.nextInt(20) == 0 ? random.nextInt(1, whole.length) : whole.length);
        for (int change = random.nextInt(3); change >= 0; change--) {
            int at = random.nextInt(bytes.length);
            bytes[at] = (byte)
                    switch (random.nextInt(3)) {
                        case 0 -> bytes[at] ^ (1 << random.nextInt(8));
                        case 1 -> whole[random.nextInt(whole.length)];
                        default -> random.nextInt();
                    };
        }
        return bytes;
    }

    private static void assertSame(List<String> expected, List<String> actual) {
        assertThat(Rows.difference(expected, actual, false)).isEmpty();
    }

    private void assertRefused(String sql, String message) {
        assertThatThrownBy(() -> run(sql)).hasMessageContaining(message);
    }

    private List<String> run(String sql) {
        return Sql.run(session, at(sql)).stream()
                .map(row -> row.replace("| null", "| NULL"))
                .toList();
    }

    private List<String> duckDb(String... statements) {
        return Tables.duckDb(Arrays.stream(statements).map(this::at).toArray(String[]::new));
    }

    private String at(String sql) {
        return sql.replace("@", folder.toString());
    }
}
