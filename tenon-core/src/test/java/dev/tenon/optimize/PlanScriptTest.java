package dev.tenon.optimize;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.testing.Database;
import dev.tenon.testing.Variant;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Checks the plans in {@code src/test/resources/plans}. Blank lines separate records. One is either a statement, or a
 * query, {@code ----} and the outline of its plan: EXPLAIN without estimates, costs and column lists. Every file starts
 * from the tables of {@code schema.sql}. {@code -Drewrite} records the actual plans; read the diff.
 */
class PlanScriptTest {
    private static final Path ROOT = Path.of("src", "test", "resources", "plans");
    private static final String SEPARATOR = "\n----";

    @TestFactory
    Stream<DynamicTest> plans() throws IOException {
        try (Stream<Path> files = Files.list(ROOT)) {
            return files.filter(file -> file.toString().endsWith(".plan")).sorted().toList().stream()
                    .map(file -> DynamicTest.dynamicTest(file.getFileName().toString(), () -> check(file)));
        }
    }

    static Database withSchema() throws IOException, SQLException {
        Database database = Database.underTest(Variant.DEFAULT);
        for (String statement : records(ROOT.resolve("schema.sql"))) {
            database.execute(statement);
        }
        return database;
    }

    private static void check(Path file) throws IOException, SQLException {
        List<String> actual = new ArrayList<>();
        try (Database database = withSchema()) {
            for (String record : records(file)) {
                if (record.contains(SEPARATOR)) {
                    String query = record.substring(0, record.indexOf(SEPARATOR));
                    actual.add(query + SEPARATOR + "\n" + outline(database.query("EXPLAIN\n" + query)));
                } else {
                    database.execute(record);
                    actual.add(record);
                }
            }
        }
        if (Boolean.getBoolean("rewrite")) {
            Files.writeString(file, String.join("\n\n", actual) + "\n");
        }
        assertThat(actual)
                .zipSatisfy(
                        records(file), (found, expected) -> assertThat(found).isEqualTo(expected));
    }

    private static List<String> records(Path file) throws IOException {
        return List.of(Files.readString(file).strip().split("\\R\\R", -1));
    }

    private static String outline(List<String> explain) {
        return String.join("\n", explain)
                .replaceAll("\n *- (columns|reason|rejected):.*(\n +[^-\\s](?!.*estimated rows).*)*", "")
                .replaceAll(" +\\(estimated rows .*", "");
    }
}
