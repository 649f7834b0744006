package dev.tenon.format.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.catalog.source.TableSource;
import dev.tenon.error.TenonException;
import dev.tenon.format.Tables;
import dev.tenon.testing.Sweep;
import dev.tenon.type.Type;
import dev.tenon.type.ValueRange;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files written by DuckDB read as DuckDB reads them, and files written by Tenon read the same in both. */
class ParquetFileTest {
    private static final String EVERY_TYPE = """
            SELECT i % 3 = 0 AS flag, (i % 256 - 128)::TINYINT AS tiny, (i - 3000)::SMALLINT AS small,
                (i * 7919 - 99999)::INTEGER AS plain_int, (hash(i) >> 1)::BIGINT * (1 - 2 * (i % 2)) AS big,
                (i % 256)::UTINYINT AS u8, (65535 - i)::USMALLINT AS u16, (4294967295 - i)::UINTEGER AS u32, hash(i) AS u64,
                (i / 8)::FLOAT AS single, CASE WHEN i = 77 THEN 'NaN'::DOUBLE ELSE i / 7 - 100 END AS wide_float,
                (i / 4 - 50)::DECIMAL(8,2) AS d8, (i * 1e7 - 3)::DECIMAL(18,4) AS d18,
                ((i - 2000)::HUGEINT * 123456789012345678901234567)::DECIMAL(38,3) AS d38, (i % 9 - 4)::DECIMAL(25,1) AS d25,
                'größe ' || md5(i::VARCHAR) AS text, ['', 'a,b', 'say "x"', e'two\\nlines', ' 日本 '][i % 5 + 1] AS repeated,
                unhex(md5(i::VARCHAR)) AS bytes, md5(i::VARCHAR)::UUID AS id, DATE '1965-01-01' + i::INTEGER AS day,
                TIME '00:00:01.5' + to_seconds(i) AS clock, TIMESTAMP '1969-12-31 23:00:00.000123' + to_seconds(i) AS stamp,
                (TIMESTAMP '1969-12-31 23:00:00.25' + to_seconds(i))::TIMESTAMP_MS AS millis,
                (TIMESTAMP '1969-12-31 23:00:00.25' + to_seconds(i))::TIMESTAMP_NS AS nanos,
                TIMESTAMPTZ '2024-03-01 00:00:00+02' + to_minutes(i) AS instant,
                to_months(i::INTEGER % 14) + to_days(3) + to_milliseconds(i) AS span, i // 700 AS runs, NULL::INTEGER AS nothing
            FROM range(5000) t(i)""";

    /** The second half has NULLs in every column: scattered at first, then in a long run. */
    private static final String WITH_NULLS = """
            SELECT CASE WHEN small < -500 OR (small % 7 <> 0 AND small NOT BETWEEN 900 AND 1200) THEN COLUMNS(*) END
            FROM (%s)""".replace("%s", EVERY_TYPE);

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {2, 300, 60_000})
    void readsShortRunsOfDictionaryIds(int values) {
        Path file = write(
                "SELECT nullif(hash(t) %% %d, 1)::BIGINT AS v FROM range(1500) a(t), range(1 + (hash(t) %% 40)::INT) ORDER BY t"
                        .formatted(values),
                "DICTIONARY_SIZE_LIMIT 100000");
        assertThat(Tables.rows(Tables.open(file))).isEqualTo(Tables.duckDb("FROM '" + file + "'"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "COMPRESSION snappy",
                "COMPRESSION zstd, PARQUET_VERSION V2",
                "COMPRESSION gzip, DICTIONARY_SIZE_LIMIT 5000",
                "COMPRESSION lz4_raw, DICTIONARY_SIZE_LIMIT 0",
                "COMPRESSION uncompressed, PARQUET_VERSION V2, DICTIONARY_SIZE_LIMIT 0"
            })
    void readsWhatDuckDbWrote(String options) {
        Path file = write(WITH_NULLS, options);
        List<String> expected = Tables.duckDb("FROM '" + file + "'");
        TableSource table = Tables.open(file);
        assertThat(table.splits()).hasSizeGreaterThan(1);
        assertThat(Tables.rows(table)).isEqualTo(expected);
        assertPicksRows(table, expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"snappy", "zstd", "gzip", "lz4", "uncompressed"})
    @Tag("slow")
    void writesWhatDuckDbReads(String compression) {
        TableSource original = Tables.open(write(WITH_NULLS, "COMPRESSION snappy"));
        Path copy = folder.resolve("copy.parquet");
        Tables.copy(original, copy, Map.of("compression", compression));
        List<String> expected = Tables.rows(original);
        assertThat(Tables.duckDb("FROM '" + copy + "'")).isEqualTo(expected);
        assertThat(Tables.rows(Tables.open(copy))).isEqualTo(expected);
        assertThat(Tables.schema(Tables.open(copy)))
                .isEqualTo(Tables.schema(original).replace("HUGEINT", "DECIMAL(38,0)"));
    }

    @Test
    @Tag("slow")
    void writesCsvThatReadsBackTheSame() {
        TableSource original = Tables.open(write(WITH_NULLS, "COMPRESSION snappy"));
        Map<String, Type> types = new LinkedHashMap<>();
        original.fields().forEach(field -> types.put(field.name(), field.type()));
        for (String name : List.of("copy.csv", "copy.tsv.gz")) {
            Path copy = folder.resolve(name);
            Tables.copy(original, copy, Map.of());
            TableSource read = Tables.read("read_csv", copy, Map.of(), types);
            assertThat(Tables.rows(read)).isEqualTo(Tables.rows(original));
        }
    }

    @Test
    void crossesPagesAndOutgrowsTheDictionary() {
        Path file = folder.resolve("long.parquet");
        Path copy = folder.resolve("copy.parquet");
        List<String> expected = Tables.duckDb(
                "COPY (SELECT nullif(repeat('x', 200) || if(i < 9000, i % 10, i), repeat('x', 200) || '3') AS s, i"
                        + " FROM range(20000) t(i)) TO '" + file + "'",
                "FROM '" + file + "'");
        Tables.copy(Tables.open(file), copy, Map.of());
        assertThat(Tables.duckDb("FROM '" + copy + "'")).isEqualTo(expected);
        assertPicksRows(Tables.open(copy), expected);
        // A window of the sample is longer than a page.
        Vector sampled =
                Tables.open(copy).sample().read(List.of(0)).orElseThrow().get(0).values();
        Vector reference =
                Tables.open(file).sample().read(List.of(0)).orElseThrow().get(0).values();
        for (int row = 0; row < reference.size(); row++) {
            assertThat(Vectors.get(Type.VARCHAR, sampled, row)).isEqualTo(Vectors.get(Type.VARCHAR, reference, row));
        }
    }

    @Test
    void givesRangesButNoUpperBoundOfDoubles() {
        Path file = write(
                "SELECT i, 'k' || i % 10 AS s, i / 2 AS d, NULL::INT AS n FROM range(100) t(i)", "COMPRESSION snappy");
        Path copy = folder.resolve("copy.parquet");
        Tables.copy(Tables.open(file), copy, Map.of());
        for (TableSource table : List.of(Tables.open(file), Tables.open(copy))) {
            assertThat(IntStream.range(0, 4).mapToObj(table::range))
                    .containsExactly(
                            new ValueRange(0L, 99L, false, true),
                            new ValueRange("k0", "k9", false, true),
                            new ValueRange(0.0, null, false, true),
                            ValueRange.ONLY_NULLS);
        }
    }

    @Test
    void readsNestedColumnsAndTheFieldsOfStructs() {
        TableSource table = Tables.open(
                write("SELECT 1 AS a, [1, 2] AS tags, {x: 1, y: 2} AS point, 'z' AS b", "COMPRESSION snappy"));
        assertThat(Tables.rows(table, List.of(5, 3, 0), row -> true)).containsExactly("2 | z | 1");
        assertThat(Tables.rows(table)).containsExactly("1 | [1, 2] | {'x': 1, 'y': 2} | z | 1 | 2");
    }

    @Test
    void refusesTextThatIsNotUtf8() throws IOException {
        Path file = write("SELECT 'needle' || i AS s FROM range(9) t(i)", "COMPRESSION uncompressed");
        String bytes = Files.readString(file, StandardCharsets.ISO_8859_1);
        Files.writeString(file, bytes.replace("needle4", "nee\u00FFle4"), StandardCharsets.ISO_8859_1);
        assertThatThrownBy(() -> Tables.rows(Tables.open(file)))
                .hasMessageContainingAll(file.toString(), "\"s\"", "UTF-8");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "COMPRESSION snappy",
                "COMPRESSION zstd",
                "COMPRESSION uncompressed",
                "COMPRESSION uncompressed, PARQUET_VERSION V2"
            })
    void namesTheFileWhateverTheDamage(String options) throws IOException {
        Path file = write(WITH_NULLS + " LIMIT 40 OFFSET 2490", options);
        byte[] whole = Files.readAllBytes(file);
        SplittableRandom random = new SplittableRandom(1);
        int refused = 0;
        int attempts = Integer.getInteger("mutations", Sweep.size(60, 300));
        for (int attempt = 0; attempt < attempts; attempt++) {
            byte[] damaged = Arrays.copyOf(whole, attempt % 50 == 0 ? random.nextInt(whole.length) : whole.length);
            for (int change = 0; change < 3 && damaged.length > 0; change++) {
                damaged[random.nextInt(damaged.length)] = (byte) (random.nextBoolean() ? 0xFF : random.nextInt());
            }
            Files.write(file, damaged);
            try {
                Tables.rows(Tables.open(file));
            } catch (TenonException e) {
                assertThat(e).hasMessageContaining(file.toString());
                refused++;
            } catch (Tables.OutsideRange e) {
                // Without checksums, a changed value or bound is as good as any other.
                assertThat(damaged).isNotEqualTo(whole);
            }
        }
        assertThat(refused).isGreaterThan(attempts / 10);
    }

    private Path write(String query, String options) {
        Path file = folder.resolve("data.parquet");
        Tables.duckDb("COPY (" + query + ") TO '" + file + "' (ROW_GROUP_SIZE 2048, " + options + ")");
        return file;
    }

    private static void assertPicksRows(TableSource table, List<String> all) {
        List<Integer> fields = IntStream.range(0, table.fields().size()).boxed().toList();
        List<Predicate<Long>> choices =
                List.of(row -> row % 3 != 1, row -> row % 1777 == 1500, row -> row % 2500 > 2403);
        for (Predicate<Long> wanted : choices) {
            assertThat(Tables.rows(table, fields, wanted))
                    .isEqualTo(IntStream.range(0, all.size())
                            .filter(row -> wanted.test((long) row))
                            .mapToObj(all::get)
                            .toList());
        }
    }
}
