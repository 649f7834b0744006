package dev.tenon.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.testing.Database;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Shows that the harness notices each kind of mismatch. It runs on DuckDB, so no fault of Tenon's can mask one. */
class ScriptRunnerTest {
    private static final Path FOLDER = Path.of("some-folder");

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            query/SELECT 1, NULL, ''/----/1 | NULL | (empty);
            query rowsort/VALUES (1), (2)/----/2/1;
            query/SELECT '${TEMP}', length('${TEMP}')/----/${TEMP} | 11;
            statement error/SELECT missing/----/not found;
            query/VALUES (1), (2)/----/2/1;                  wrong order
            query rowsort/VALUES (1), (1)/----/1;            surplus: 1
            query rowsort/VALUES (1)/----/1/1;               missing: 1
            query/SELECT 1.50/----/1.5;                      surplus: 1.50
            statement ok/SELECT missing;                     failed
            statement error/SELECT 1/----/anything;          succeeded
            statement error/SELECT missing/----/overflow;    expected an error with: overflow
            """)
    void reportsMismatches(String script, String problem) throws SQLException {
        try (Database database = Database.duckDb()) {
            List<String> failures = new ScriptRunner(database, FOLDER).failures(Script.parse(lines(script)));

            if (problem == null) {
                assertThat(failures).isEmpty();
            } else {
                assertThat(failures).singleElement().asString().contains("line 1", problem);
            }
        }
    }

    @Test
    void rewritesOnlyRows() throws SQLException {
        try (Database database = Database.duckDb()) {
            assertThat(new ScriptRunner(database, FOLDER)
                            .rewrite(lines("# why/query/SELECT 1/----/7/8//query/SELECT 2")))
                    .isEqualTo(lines("# why/query/SELECT 1/----/1//query/SELECT 2/----/2"));
        }
    }

    @Test
    void refusesAnUnknownRecord() {
        assertThatThrownBy(() -> Script.parse(lines("/qeury/SELECT 1"))).hasMessageContaining("line 2: unknown record");
    }

    private static List<String> lines(String script) {
        return List.of(script.split("/"));
    }
}
