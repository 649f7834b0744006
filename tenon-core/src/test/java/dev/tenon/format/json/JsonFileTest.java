package dev.tenon.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.catalog.source.TableSource;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.format.Tables;
import dev.tenon.testing.Database;
import dev.tenon.testing.Variant;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** JSON files as programs write them are tables, and a broken one is named with its line. */
class JsonFileTest {
    private static final String FIRST =
            "{\"id\": 1, \"user\": {\"name\": \"Zoë\", \"home\": {\"zip\": \"00501\"}}, \"amount\": 12.5, \"day\": \"2025-01-08\"}";
    private static final String SECOND = "{\"amount\": -7.75, \"id\": 2, \"user\": null, \"paid\": true}";
    private static final String CLEAN = FIRST + "\n" + SECOND + "\n";

    @TempDir
    Path folder;

    static Stream<String> spellingsOfTheCleanFile() {
        return Stream.of(
                CLEAN,
                CLEAN.strip(),
                "\uFEFF" + CLEAN,
                CLEAN.replace("\n", "\r\n"),
                CLEAN.replace("\n", "\r"),
                "\n" + CLEAN.replace("\n", "\n  \n"),
                CLEAN.replace("ë", "\\u00eb"),
                CLEAN.replace(", ", ",\n  "),
                "[" + FIRST + ",\n" + SECOND + "]\n");
    }

    @ParameterizedTest
    @MethodSource("spellingsOfTheCleanFile")
    void readsAsTheCleanFile(String text) throws IOException {
        TableSource table = Tables.open(write("a.jsonl", text));
        assertThat(Tables.schema(table))
                .startsWith(
                        "id BIGINT, user STRUCT(name VARCHAR, home STRUCT(zip VARCHAR)), amount DECIMAL(18,2), day DATE, paid BOOLEAN,");
        assertThat(Tables.rows(table, List.of(0, 1, 2, 3, 4), row -> true))
                .containsExactly(
                        "1 | {'name': Zoë, 'home': {'zip': 00501}} | 12.50 | 2025-01-08 | NULL",
                        "2 | NULL | -7.75 | NULL | true");
        assertThat(table.detection().warnings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1            | 1.75                   | DECIMAL(18,2) | 1.75                 | 0
            1            | 12345678901234567890   | HUGEINT       | 12345678901234567890 | 0
            1            | 1e-3                   | DOUBLE        | 0.001                | 0
            1.5          | NaN                    | DOUBLE        | nan                  | 0
            1            | "00501"                | VARCHAR       | 00501                | 1
            true         | 1.50                   | VARCHAR       | 1.50                 | 1
            null         | 7                      | BIGINT        | 7                    | 0
            "2025-01-08" | "2025-01-08T10:30:00"  | TIMESTAMP     | 2025-01-08 10:30:00  | 0
            """)
    void aLateValueWidensItsColumn(String usual, String last, String type, String value, int warnings)
            throws IOException {
        TableSource table =
                Tables.open(write("a.jsonl", ("{\"v\": " + usual + "}\n").repeat(3000) + "{\"v\": " + last + "}\n"));
        assertThat(Tables.schema(table)).isEqualTo("v " + type);
        assertThat(Tables.rows(table)).hasSize(3001).last().isEqualTo(value);
        assertThat(table.detection().warnings())
                .hasSize(warnings)
                .allMatch(warning -> warning.startsWith("Line 3001 "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"id": 3             | is broken JSON, as line 4 shows
            {"id": 3,}           | is broken JSON
            {'id': 3}            | is broken JSON
            {"id": "3}           | is broken JSON
            oops                 | is broken JSON
            17                   | is not an object
            {"id": 3, "id": 4}   | has the key 'id' twice
            """)
    void namesABrokenLine(String line, String message) throws IOException {
        Path file = write("a.jsonl", CLEAN + line + "\n" + CLEAN);
        assertThatThrownBy(() -> Tables.open(file))
                .hasMessageStartingWith("Line 3 of \"" + file)
                .hasMessageContaining(message);
    }

    @Test
    void readsAnotherEncodingOnlyWhenTold() throws IOException {
        for (String encoding : List.of("windows-1252", "utf-16", "utf-16le")) {
            Path file = Files.writeString(
                    folder.resolve(encoding + ".json"), "{\"city\": \"Köln\"}", Charset.forName(encoding));
            assertThatThrownBy(() -> Tables.open(file)).hasMessageContaining("is not UTF-8; set encoding");
            assertThat(Tables.rows(Tables.read("read_json", file, Map.of("encoding", encoding), Map.of())))
                    .containsExactly("Köln");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", ",\n"})
    void aLargeFileHasSplitsThatKnowTheirLines(String separator) throws IOException {
        String rows = IntStream.rangeClosed(1, 9000)
                .mapToObj(id -> "{\"id\": " + id + ", \"pad\": \"é" + "x".repeat(1000) + "\"}")
                .collect(Collectors.joining(separator));
        Path file = write("a.json", "\uFEFF" + (separator.equals("\n") ? rows : "[" + rows + "]"));
        TableSource table = Tables.read("read_json", file, Map.of("line_number", "true"), Map.of());
        assertThat(table.splits()).hasSize(3);
        assertThat(Tables.rows(table, List.of(0, 2), row -> true))
                .isEqualTo(IntStream.rangeClosed(1, 9000)
                        .mapToObj(id -> id + " | " + id)
                        .toList());
    }

    @Test
    void fieldsAreNamedWithDotsInJsonAndParquet() throws IOException, SQLException {
        Path json = write("event.jsonl", """
                {"id": 1, "user": {"id": 7, "home": {"zip": "a"}, "tags": ["x"]}, "items": [{"n": 1}]}
                {"id": 2, "user": {"id": null, "home": null}}
                {"id": 3}
                """);
        Path parquet = folder.resolve("event.parquet");
        Tables.duckDb("COPY (FROM '" + json + "') TO '" + parquet + "'");
        try (Database database = Database.underTest(Variant.DEFAULT)) {
            for (Path file : List.of(json, parquet)) {
                String from = " FROM '" + file + "'";
                assertThat(database.query("SELECT id, user.id, event.user.home.zip" + from))
                        .containsExactly("1 | 7 | a", "2 | NULL | NULL", "3 | NULL | NULL");
                assertThat(database.query("SELECT user.* EXCLUDE (tags)" + from + " WHERE user.id = 7"))
                        .containsExactly("7 | a");
                assertThat(database.query(
                                "SELECT * EXCLUDE (items, user)" + from + " e JOIN range(9) ON e.user.id = range"))
                        .containsExactly("1 | 7");
                assertThat(database.query("SELECT user.id" + from + " AS user WHERE user.user.id = 7"))
                        .containsExactly("1");
                assertThat(database.query("SELECT user.tags, user, items[1].n" + from + " WHERE id = 1"))
                        .containsExactly("[x] | {'id': 7, 'home': {'zip': a}, 'tags': [x]} | 1");
                assertThatThrownBy(() -> database.query("SELECT user.idd" + from))
                        .hasMessageContaining("did you mean \"id\"");
            }
        }
    }

    @Test
    void objectsWhoseKeysAreDataAreMaps() throws IOException {
        TableSource table = Tables.open(write(
                "a.jsonl",
                IntStream.range(0, 1500)
                        .mapToObj(id -> "{\"id\": %d, \"seen\": {\"k%d\": 1}}\n".formatted(id, id))
                        .collect(Collectors.joining())));
        assertThat(Tables.rows(table)).hasSize(1500).endsWith("1499 | {k1499=1}");
    }

    @Test
    void filesOfAFolderShareTheirKeysAndTypes() throws IOException {
        write("a.jsonl", "{\"id\": 1, \"a\": \"x\"}");
        write("b.jsonl", "");
        write("c.ndjson", "{\"id\": 2.5, \"b\": false}");
        assertThat(Tables.rows(Tables.open(folder))).containsExactly("1.0 | x | NULL", "2.5 | NULL | false");
    }

    @Test
    void changedBytesGiveRowsOrAnErrorThatNamesTheFile() throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        byte[] likely = "{}[]\":,\\\n -.e01\0é".getBytes(UTF_8);
        for (int round = 0; round < 1000; round++) {
            byte[] bytes = CLEAN.getBytes(UTF_8);
            for (int change = random.nextInt(3); change >= 0; change--) {
                bytes[random.nextInt(bytes.length)] = likely[random.nextInt(likely.length)];
            }
            Path file = Files.write(folder.resolve("a.jsonl"), Arrays.copyOf(bytes, bytes.length - random.nextInt(3)));
            try {
                assertThat(Tables.rows(Tables.open(file))).hasSizeBetween(1, 2);
            } catch (TenonException refused) {
                assertThat(refused).hasMessageContaining("a.jsonl");
                assertThat(refused.code()).as(refused.getMessage()).isIn(ErrorCode.DAMAGED_FILE, ErrorCode.UNSUPPORTED);
            }
        }
    }

    private Path write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }
}
