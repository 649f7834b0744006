package dev.tenon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which query {@code --report} is about, and how it is refused. */
class ReportTest {
    private static final String TABLE = "CREATE TABLE t AS FROM (VALUES (1), (NULL)) AS v (a);";
    private static final String QUERY = "SELECT count(*) AS n FROM t WHERE a NOT IN (SELECT a + 1 FROM t)";

    @TempDir
    private Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "#",
                "#; DROP TABLE t",
                "EXPLAIN #",
                "ADVISE #",
                "ADVISE VERIFY #",
                "COMPARE JOINS #",
                "CREATE OR REPLACE TABLE t AS #"
            })
    void isAboutTheLastQuery(String statements) throws IOException {
        Path page = folder.resolve("report.html");
        Outcome outcome = Outcome.of(
                "-c", TABLE + "SELECT 'earlier'", "-c", statements.replace("#", QUERY), "--report", page.toString());

        assertThat(outcome.status()).as(outcome.err()).isZero();
        assertThat(Files.readString(page))
                .contains("<pre>" + QUERY + "</pre>", " JOIN ")
                .containsOnlyOnce("NOT IN over NULLs")
                .doesNotContain("earlier");
    }

    @ParameterizedTest
    @CsvSource({
        "SELECT 1, missing/report.html, a folder that exists",
        "SELECT 1, query.sql, must end in .html",
        "SHOW TABLES, report.html, needs a query"
    })
    void isRefusedBeforeAnythingRuns(String sql, String file, String cause) {
        Outcome outcome = Outcome.of("-c", sql, "--report", folder.resolve(file).toString());

        assertThat(outcome.status()).isEqualTo(2);
        assertThat(outcome.err()).contains(cause);
        assertThat(outcome.out()).isEmpty();
    }
}
