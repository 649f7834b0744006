package dev.tenon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MainTest {
    @TempDir
    Path folder;

    @Test
    void runsCommandsFilesAndStdinInOrderOnOneDatabase() throws IOException {
        Path script = Files.writeString(folder.resolve("fill.sql"), "INSERT INTO t VALUES (1); -- one row");
        assertThat(Outcome.withInput(
                        "INSERT INTO t VALUES (2)",
                        "-c",
                        "CREATE TABLE t (a INT)",
                        "-f",
                        script.toString(),
                        "-f",
                        "-",
                        "-c",
                        "SELECT sum(a) AS total FROM t",
                        "--format",
                        "CSV"))
                .isEqualTo(Outcome.printing("total\n3\n"));
        assertThat(Outcome.withInput("SELECT 1 AS a;", "--format=csv")).isEqualTo(Outcome.printing("a\n1\n"));
        assertThat(Outcome.of("-c", "-- format=x\nSELECT 1 AS a", "--format=csv"))
                .isEqualTo(Outcome.printing("a\n1\n"));
        assertThat(Outcome.of("-c", "-- nothing")).isEqualTo(Outcome.printing(""));
    }

    @Test
    void aValueThatIsAttachedToItsOptionMayHaveAnEqualsSign() throws IOException {
        Path script = Files.writeString(folder.resolve("day=1.sql"), "CREATE TABLE t AS SELECT 7 AS a");
        assertThat(Outcome.of("-f" + script, "-cFROM t WHERE a=7", "--format=csv"))
                .isEqualTo(Outcome.printing("a\n7\n"));
    }

    @Test
    void aScriptSavedOnWindowsMeansTheSame() throws IOException {
        Path script = Files.writeString(folder.resolve("windows.sql"), "\uFEFF-- note\r\nSELECT 'a\r\nb' AS text;\r\n");
        assertThat(Outcome.of("-f", script.toString(), "--format", "csv"))
                .isEqualTo(Outcome.printing("text\n\"a\nb\"\n"));
    }

    @Test
    void aScriptInAnotherEncodingIsRefused() throws IOException {
        Path script = Files.writeString(folder.resolve("wide.sql"), "SELECT 1", StandardCharsets.UTF_16);
        assertThat(Outcome.of("-f", script.toString()).err()).contains("wide.sql is not UTF-8 text");
    }

    @Test
    void stopsAtTheFirstFailureAndShowsItsPlace() throws IOException {
        Path script = Files.writeString(
                folder.resolve("bad.sql"), "SELECT 1 AS a;\n\nSELECT nmae FROM (SELECT 2 AS name);\nSELECT 3;");
        Outcome outcome = Outcome.of("-f", script.toString(), "--format", "csv");
        assertThat(outcome.status()).isEqualTo(1);
        assertThat(outcome.out()).isEqualTo("a\n1\n");
        assertThat(outcome.err())
                .startsWith("Error in " + script + ": ")
                .endsWith("did you mean \"name\"?\nLINE 3: SELECT nmae FROM (SELECT 2 AS name);\n               ^\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --nonsense           | --nonsense
            --format xml         | MARKDOWN
            --set thread=2       | did you mean "threads"?
            --set threads        | NAME=VALUE
            -f no-such.sql       | no-such.sql
            -f .                 | Cannot read .
            report.sql           | with -f
            -c                   | SQL
            --db a --db b        | only once
            --form csv           | --form
            """)
    void wrongUsageRunsNothing(String arguments, String message) {
        Outcome outcome = Outcome.of(("-c SELECT(1) " + arguments).split(" "));
        assertThat(outcome.status()).isEqualTo(2);
        assertThat(outcome.out()).isEmpty();
        assertThat(outcome.err()).contains(message);
    }

    @Test
    void appliesSettings() {
        assertThat(Outcome.of(
                                "--set",
                                "threads=3",
                                "--set",
                                "memory_limit=2GB",
                                "--format",
                                "csv",
                                "-c",
                                "SHOW VARIABLES")
                        .out())
                .contains("\nthreads,3,", "\nmemory_limit,2GB,");
    }

    @Test
    void aClusterWithoutSparkSaysWhatIsMissing() {
        Outcome outcome = Outcome.of("--cluster", "local[2]", "-c", "FROM range(3)");
        assertThat(outcome.status()).isEqualTo(1);
        assertThat(outcome.err()).contains("needs tenon-spark and Spark on the class path");
    }

    @Test
    void printsHelpVersionAndTheDriversClassPath() {
        assertThat(Outcome.of("--help").out()).contains("--format", "--set", "classpath");
        assertThat(Outcome.of("--version").out()).startsWith("Tenon 0.");
        assertThat(Outcome.of("classpath").out())
                .contains("tenon-core", "antlr")
                .doesNotContain("jline", "slf4j-nop");
    }

    @ParameterizedTest
    @CsvSource({
        "Broken pipe, 0, ''",
        "No space left on device, 1, Error: Cannot write the results: No space left on device"
    })
    void aFailedWriteEndsAnEndlessQueryInEveryFormat(String reason, int status, String message) {
        OutputStream failing = new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                throw new IOException(reason);
            }
        };
        for (OutputFormat format : OutputFormat.values()) {
            ByteArrayOutputStream err = new ByteArrayOutputStream();
            Main main = new Main(InputStream.nullInputStream(), failing, err, Terminals.NONE);
            assertThat(main.run("--format", format.toString(), "-c", "SELECT * FROM range(100000000000)"))
                    .isEqualTo(status);
            assertThat(err.toString(UTF_8).strip()).isEqualTo(message);
        }
    }

    @Test
    void warnsOnStderrAndStillGivesTheRows() throws IOException {
        Path file = Files.writeString(folder.resolve("weights.csv"), "id,weight\n1,10\n2,tbd\n3,30\n4,40\n");

        Outcome outcome = Outcome.of("--format", "csv", "-c", "SELECT count(weight) AS n FROM '" + file + "'");

        assertThat(outcome.status()).isZero();
        assertThat(outcome.out()).isEqualTo("n\n4\n");
        assertThat(outcome.err())
                .hasLineCount(1)
                .startsWith("Warning: ")
                .contains("weights.csv", "ine 3", "tbd", "nullstr");
    }
}
