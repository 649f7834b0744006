package dev.tenon.format.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.catalog.source.Split;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.format.Tables;
import dev.tenon.format.common.FormatOptions;
import dev.tenon.io.LocalFileStore;
import dev.tenon.memory.MemoryBudget;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** CSV files as people save them give the clean file's table, or an error that names the cause. */
class CsvFileTest {
    private static final String CLEAN = "id,name,amount,day\n1,Ann,1234.50,2025-01-08\n2,Bo,-7.75,2025-02-23\n";
    private static final String CLEAN_SCHEMA = "id BIGINT, name VARCHAR, amount DECIMAL(18,2), day DATE";

    @TempDir
    Path folder;

    static Stream<String> spellingsOfTheCleanFile() {
        return Stream.of(
                CLEAN,
                CLEAN.strip(),
                "\uFEFF" + CLEAN,
                CLEAN.replace("\n", "\r\n"),
                CLEAN.replace("\n", "\r"),
                CLEAN.replace("\n", "\n\n"),
                CLEAN.replace("\n", "\n,,,\n"),
                CLEAN.replace("\n", ",\n"),
                CLEAN.replace(",", ", "),
                CLEAN.replace(',', '\t'),
                CLEAN.replace(',', '|'),
                CLEAN.replace(',', ';').replace('.', ','),
                CLEAN.replace(',', ';').replace("1234.50", "1.234,50").replace("7.75", "7,75"),
                CLEAN.replace("1234.50", "\"1,234.50\""),
                CLEAN.replace("-7", "\u22127"),
                CLEAN.replace("-7.75", "(7.75)"),
                CLEAN.replace("-7.75", "7.75-"),
                CLEAN.replace("-7.75", "($7.75)").replace("1234.50", "\"$1,234.50\""),
                CLEAN.replace("-7.75", "-£7.75").replace("1234.50", "£ 1234.5"),
                CLEAN.replace(',', ';').replace("-7.75", "-7,75\u00A0€").replace("1234.50", "1 234,50 €"),
                CLEAN.replaceAll("[^,\n]+", "\"$0\""),
                CLEAN.replaceAll("[^,\n]+", "'$0'"),
                CLEAN.replace("2025-01-08", "08/01/2025").replace("2025-02-23", "23/02/2025"),
                CLEAN.replace("2025-01-08", "1/8/2025").replace("2025-02-23", "2/23/2025"),
                CLEAN.replace("2025-01-08", "8 Jan 2025").replace("2025-02-23", "23 February 2025"),
                CLEAN.replace("\n2,", "\nid,name,amount,day\n2,"),
                CLEAN.replace("\n2,", "\n\uFEFFid,name,amount,day\n2,"),
                CLEAN + "Total,,1226.75,\n",
                CLEAN.replace(',', ';').replace('.', ',') + ";Summe;1.226,75;\n;;;\n",
                CLEAN.replace(",", ", ").replace("\n2,", "\nid, name, amount, day\n2,"),
                CLEAN.replace(",", " , "),
                "Sales report\n\n" + CLEAN,
                "Sales report,,,\n" + CLEAN,
                "sep=;\n" + CLEAN.replace(',', ';'));
    }

    @ParameterizedTest
    @MethodSource("spellingsOfTheCleanFile")
    void readsAsTheCleanFile(String text) throws IOException {
        TableSource table = Tables.open(write("a.csv", text));
        assertThat(Tables.schema(table)).isEqualTo(CLEAN_SCHEMA);
        assertThat(Tables.rows(table)).containsExactly("1 | Ann | 1234.50 | 2025-01-08", "2 | Bo | -7.75 | 2025-02-23");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1           | 00501                | VARCHAR       | 00501
            1           | 1.75                 | DECIMAL(18,2) | 1.75
            1           | 12345678901234567890 | HUGEINT       | 12345678901234567890
            1           | +4930123             | VARCHAR       | +4930123
            1           | 12E3                 | VARCHAR       | 12E3
            1           | 1e-3                 | DOUBLE        | 0.001
            1.5         | 12E3                 | DOUBLE        | 12000.0
            1           | n/a                  | BIGINT        | NULL
            1           | none yet             | VARCHAR       | none yet
            true        | FALSE                | BOOLEAN       | false
            2025-01-08  | 2025-01-08T10:30     | TIMESTAMP     | 2025-01-08 10:30:00
            2025-01-08  | 2025-02-30           | VARCHAR       | 2025-02-30
            """)
    void aValuePastTheSniffedRowsWidensItsColumn(String usual, String last, String type, String value)
            throws IOException {
        TableSource table = Tables.open(write("a.csv", "value\n" + (usual + "\n").repeat(3000) + last + "\n"));
        assertThat(Tables.schema(table)).isEqualTo("value " + type);
        assertThat(Tables.rows(table)).hasSize(3001).last().isEqualTo(value);
    }

    /** The survey passes over cells that look like earlier ones. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        12345      | 01234      | VARCHAR
        -1234      | -0123      | VARCHAR
        12345      | 1234:      | VARCHAR
        123456789  | 12345678x  | VARCHAR
        123.45     | 12.345     | DECIMAL(18,3)
        1e-100     | 1e-900     | VARCHAR
        2024-01-28 | 2023-02-29 | VARCHAR
        """)
    void oneOddCellAmongItsLookAlikesIsSeen(String usual, String odd, String type) throws IOException {
        String rows = (usual + ",x\n").repeat(50);
        assertThat(Tables.schema(Tables.open(write("a.csv", "a,b\n" + rows + odd + ",x\n" + rows))))
                .isEqualTo("a " + type + ", b VARCHAR");
    }

    static Stream<Arguments> doubtfulFiles() {
        return Stream.of(
                Arguments.of("", "is empty"),
                Arguments.of("a,b\n1,01/02/2024\n", "Line 2 .* set dateformat"),
                Arguments.of("a;b\n1;12.500\n", "Line 2 .* set decimal_separator"),
                Arguments.of("a,b\n1,x\n2,\"y\n3,z\n", "Line 3 .* never closed"),
                Arguments.of("a,b\n1,\"x\ny\"\n2,y,z\n", "Line 4 .* has 3 fields where the table has 2"),
                Arguments.of("a,b,c\n1,2,3\n4,5", "Line 3 .* set null_padding"),
                Arguments.of("a,b\nx,y,z\nu,v,3\nu,v,4\n", "Line 2 .* has 3 fields where the table has 2"),
                Arguments.of("a,b\nx,y\n,\nu,v\n", "Line 3 .* set blank_rows"),
                Arguments.of("id\n1\n\n3\n", "Line 3 .* set blank_rows"));
    }

    @ParameterizedTest
    @MethodSource("doubtfulFiles")
    void namesWhatItWillNotGuess(String text, String message) throws IOException {
        assertRefused(write("a.csv", text), message);
    }

    static Stream<Arguments> filesWithWarnings() {
        return Stream.of(
                Arguments.of(
                        "price\n" + "1.5\n".repeat(3000) + "tbd\n2\n",
                        "Line 3002 .* 'tbd' .* numbers into text; set nullstr",
                        "nullstr=tbd",
                        "price DECIMAL(18,1)"),
                Arguments.of(
                        "day\n2024-02-28\n2024-02-30\n2024-03-01\n",
                        "Line 3 .* dates into text",
                        "all_varchar=true",
                        "day VARCHAR"),
                Arguments.of(
                        "a;b\n1;1,5\n2;2.5\n3;3.5\n4;4.25\n",
                        "Line 2 .* '1,5'",
                        "all_varchar=true",
                        "a VARCHAR, b VARCHAR"),
                Arguments.of("price\n$1\n$2\n€3\n$4\n", "Line 4 .* '€3'", "all_varchar=true", "price VARCHAR"),
                Arguments.of(
                        "id,mass\n1,12 kg\n2,7.5 kg\n",
                        "Line \\d .* have a unit",
                        "all_varchar=true",
                        "id VARCHAR, mass VARCHAR"));
    }

    @ParameterizedTest
    @MethodSource("filesWithWarnings")
    void aWarningShowsTheLineUntilAnOptionSettlesIt(String text, String warning, String option, String schema)
            throws IOException {
        Path file = write("a.csv", text);
        assertThat(Tables.open(file).detection().warnings())
                .singleElement()
                .asString()
                .containsPattern(warning);

        TableSource settled =
                Tables.read("read_csv", file, Map.of(option.split("=")[0], option.split("=")[1]), Map.of());
        assertThat(settled.detection().warnings()).isEmpty();
        assertThat(Tables.schema(settled)).isEqualTo(schema);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "zip\n10115\n94103\n00501\n60601\n",
                "name\nAnn\n12\nBo\nCy\n",
                "phone\n+4930123\n+4930124\n(555) 123\n",
                "note\n(1)\n(2)\n(3)\n"
            })
    void idsAndTextNeedNoWarning(String text) throws IOException {
        TableSource table = Tables.open(write("a.csv", text));
        assertThat(table.detection().warnings()).isEmpty();
        assertThat(Tables.rows(table)).isEqualTo(text.lines().skip(1).toList());
    }

    @Test
    void aColumnWithFractionsShowsThatSpacesGroupDigits() throws IOException {
        assertThat(Tables.rows(Tables.open(write("a.csv", "price;count\n1 234,50;1 200\n2,5;3\n"))))
                .containsExactly("1234.50 | 1200", "2.50 | 3");
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 16, 1024})
    void warnsOfTheTrueLineInAnyBlock(int blockBytes) throws IOException {
        Path path =
                write("a.csv", "id,price\n" + "1,2\n".repeat(10) + "1,x\n" + "1,2\n".repeat(9) + "Grand Total,38\n");
        assertThat(openInBlocks(path, blockBytes).detection().warnings())
                .satisfiesExactly(
                        stray -> assertThat(stray).startsWith("Line 12 ").contains("'x'"));
    }

    @Test
    void blankLinesAfterAColumnOfNumbersAreNoRows() throws IOException {
        assertThat(Tables.rows(Tables.open(write("a.csv", "id\n1\n3\n\n\n")))).containsExactly("1", "3");
    }

    @Test
    void readsAnotherEncodingOnlyWhenTold() throws IOException {
        for (String encoding : List.of("windows-1252", "utf-16")) {
            Path file = Files.writeString(
                    folder.resolve(encoding + ".csv"), "id,city\n1,Köln\n", Charset.forName(encoding));
            assertRefused(file, "is not UTF-8; set encoding");
            TableSource table = Tables.read("read_csv", file, Map.of("encoding", encoding), Map.of());
            assertThat(Tables.rows(table)).containsExactly("1 | Köln");
        }
    }

    @Test
    void namesGzipDataThatIsCutShort() throws IOException {
        Path file = folder.resolve("a.csv.gz");
        Tables.copy(Tables.open(write("a.csv", CLEAN)), file, Map.of());
        byte[] whole = Files.readAllBytes(file);
        for (int missing : new int[] {1, 8, 20}) {
            Files.write(file, Arrays.copyOf(whole, whole.length - missing));
            assertRefused(file, "damaged or cut short");
        }
    }

    @Test
    void refusesFilesOfWhichOnlySomeHaveAHeader() throws IOException {
        write("a.csv", "id,size\n1,2\n");
        write("b.csv", "3,4\n5,6\n");
        assertRefused(folder, "a.csv\" seems to have a header and .*b.csv\" to have none");
    }

    /** Small blocks start inside quoted values, whose lines look like rows. */
    @ParameterizedTest
    @ValueSource(ints = {7, 16, 61, 256})
    void blocksMayStartAnywhere(int blockBytes) throws IOException {
        Path path = write("a.csv", "id,note\r\n" + "1,\"a\n2,\"\"b\"\"\n3,c\"\r\n4,plain\r\n".repeat(50));
        TableSource table = openInBlocks(path, blockBytes);
        assertThat(table.splits()).hasSizeGreaterThan(1);
        assertThat(Tables.rows(table))
                .isEqualTo(Collections.nCopies(50, List.of("1 | a\n2,\"b\"\n3,c", "4 | plain")).stream()
                        .flatMap(List::stream)
                        .toList());
    }

    @Test
    void changedBytesGiveRowsOrAnErrorThatNamesTheFile() throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        byte[] likely = "\",;\t\n\r .-+eE0\0é".getBytes(StandardCharsets.UTF_8);
        for (int round = 0; round < 500; round++) {
            byte[] bytes = CLEAN.getBytes(StandardCharsets.UTF_8);
            for (int change = random.nextInt(6); change >= 0; change--) {
                bytes[random.nextInt(bytes.length)] = likely[random.nextInt(likely.length)];
            }
            Path file = Files.write(folder.resolve("a.csv"), Arrays.copyOf(bytes, bytes.length - random.nextInt(30)));
            try {
                TableSource table = Tables.open(file);
                assertThat(Tables.rows(table)).hasSize((int)
                        table.splits().stream().mapToLong(Split::rowCount).sum());
            } catch (TenonException refused) {
                assertThat(refused).hasMessageContaining("a.csv");
                assertThat(refused.code())
                        .as(refused.getMessage())
                        .isIn(ErrorCode.DAMAGED_FILE, ErrorCode.INVALID_ARGUMENT);
            }
        }
    }

    @Test
    void exchangesFilesWithDuckDb() {
        Path theirs = folder.resolve("theirs.csv");
        Path ours = folder.resolve("ours.csv.gz");
        String rows = """
                SELECT i, i % 2 = 0 AS flag, (i / 4 - 5)::DECIMAL(8,2) AS amount, i / 7 AS ratio,
                    ['a,b', 'say "x"', e'two\\nlines', ' 日本 ', NULL][i % 5 + 1] AS text, DATE '1965-01-01' + i::INTEGER AS day,
                    TIME '00:00:01.5' + to_seconds(i) AS clock, TIMESTAMP '1969-12-31 23:59:50.000123' + to_seconds(i) AS stamp,
                    TIMESTAMPTZ '2024-03-01 00:00:00+02' + to_minutes(i) AS instant
                FROM range(40) t(i)""";
        List<String> expected = Tables.duckDb("COPY (" + rows + ") TO '" + theirs + "'", "FROM (" + rows + ")");
        assertThat(Tables.rows(Tables.open(theirs))).hasSize(40).isEqualTo(expected);
        Tables.copy(Tables.open(theirs), ours, Map.of());
        assertThat(Tables.duckDb("FROM read_csv('" + ours + "', types = {'amount': 'DECIMAL(8,2)'})"))
                .isEqualTo(expected);
    }

    private Path write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    private static void assertRefused(Path path, String message) {
        assertThatThrownBy(() -> Tables.rows(Tables.open(path)))
                .isInstanceOf(TenonException.class)
                .hasMessageContaining(path.toString())
                .hasMessageFindingMatch(message);
    }

    private static TableSource openInBlocks(Path path, int blockBytes) {
        CsvOptions options = CsvOptions.of(new FormatOptions("read_csv", Map.of(), List.of()), List.of());
        MemoryBudget budget = new MemoryBudget(1L << 30);
        CsvSchemaInference inference = new CsvSchemaInference(options);
        inference.add(CsvProfiler.profile(
                new LocalFileStore().find(path.toString()).orElseThrow(),
                options,
                blockBytes,
                budget.openAccount().reserve("a test")));
        assertThat(budget.reservedBytes()).isZero();
        return inference.sources(Tables.ENVIRONMENT, budget.cache()).get(0);
    }
}
