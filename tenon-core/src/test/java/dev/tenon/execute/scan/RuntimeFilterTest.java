package dev.tenon.execute.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.testing.Database;
import dev.tenon.testing.Variant;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What each kind of runtime filter does, as EXPLAIN ANALYZE tells it. */
class RuntimeFilterTest {
    private static final String JOIN = "SELECT /*+ ORDERED */ f.id FROM fact f JOIN few w ON f.id = w.id";

    private Database database;

    @BeforeEach
    void load() throws SQLException {
        database = Database.underTest(new Variant(List.of("threads=1")));
        // Four splits of 65,536 rows, of which the middle two have none of the keys.
        database.execute("CREATE TABLE fact AS SELECT range AS id, range % 100 AS kind FROM range(262144)");
        database.execute("CREATE TABLE few AS SELECT * FROM (VALUES (10::BIGINT), (10), (NULL), (262000)) v(id)");
    }

    @AfterEach
    void close() throws SQLException {
        database.close();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "auto | bitmap + min/max; rejected 131,070 of 131,072 rows; skipped 2 splits",
                "in | IN list; rejected 131,070 of 131,072 rows; skipped 2 splits",
                "8 | IN list; rejected 131,070 of 131,072 rows; skipped 2 splits",
                "BLOOM_FILTER | Bloom; rejected 26",
                "min_max | min/max; rejected",
                "6 | Bloom + min/max; rejected",
                "0 | not made; rejected 0 of 0 rows"
            })
    void eachKindGivesTheSameRows(String type, String work) throws SQLException {
        database.execute("SET runtime_filter_type = '" + type + "'");

        assertThat(database.query(JOIN)).containsExactly("10", "10", "262000");
        assertThat(analyze(JOIN)).contains("#1 from w.id to f.id", "#1 on f.id from w.id (" + work);
    }

    @Test
    void oneThatRejectsLittleSwitchesOff() throws SQLException {
        assertThat(analyze("SELECT /*+ ORDERED */ id FROM fact JOIN range(99) r ON kind = r.range"))
                .containsPattern("off for 2\\d\\d,\\d{3} rows");
    }

    @Test
    void textKeysSkipFolders(@TempDir Path folder) throws IOException, SQLException {
        for (String city : List.of("Bergen", "Lima", "Oslo", "Quito")) {
            Path file = Files.createDirectory(folder.resolve("city=" + city)).resolve("part.parquet");
            database.execute("COPY (SELECT range AS n FROM range(100)) TO '" + file + "'");
        }
        String query = "SELECT /*+ ORDERED */ n FROM '" + folder
                + "/' s JOIN (VALUES ('Bergen'), ('Quito')) c(name) ON city = name";

        assertThat(database.query(query)).hasSize(200);
        assertThat(analyze(query)).contains("Bloom + IN list; rejected 0 of 200 rows; skipped 2 splits");
    }

    @Test
    void aTransferKeepsALargeBuildSideSmall() throws SQLException {
        assertThat(analyze("SELECT /*+ LEADING(w f) */ kind FROM few w JOIN fact f ON f.id = w.id"))
                .containsPattern("SCAN fact AS f \\(estimated rows [\\d,]+, actual 2\\)");
    }

    @Test
    void topRowsPerGroupSortFewRows() throws SQLException {
        String query = "SELECT id FROM fact QUALIFY row_number() OVER (PARTITION BY kind ORDER BY id DESC) = 1";

        assertThat(database.query("SELECT count(*), min(id) FROM (" + query + ") t"))
                .containsExactly("100 | 262044");
        assertThat(analyze(query)).contains("rows sorted 100,");
    }

    private String analyze(String query) throws SQLException {
        return String.join(" ", database.query("EXPLAIN ANALYZE " + query)).replaceAll("\\s+", " ");
    }
}
