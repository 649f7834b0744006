package dev.tenon.function;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.format.FileTables;
import dev.tenon.testing.Database;
import dev.tenon.testing.Variant;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FunctionDocsTest {
    @Test
    void theManualListsExactlyTheRegistry() throws IOException {
        List<String> listed = Files.readAllLines(Path.of("../docs/functions.md")).stream()
                .dropWhile(line -> !line.equals("## Operators"))
                .filter(line -> line.startsWith("| `"))
                .toList();
        assertThat(listed)
                .containsExactlyInAnyOrderElementsOf(FunctionRegistry.BUILT_IN.entries().stream()
                        .map(FunctionDocsTest::row)
                        .toList());
    }

    @Test
    void theListHasEveryNameThatTheBinderKnowsAndNoOther() throws SQLException {
        List<String> listed = FunctionRegistry.BUILT_IN.entries().stream()
                .filter(function -> !function.kind().equals("scalar"))
                .flatMap(function -> function.names().stream())
                .toList();
        assertThat(listed)
                .containsAll(AggregateFunction.names())
                .containsAll(FileTables.functionNames())
                .containsAll(Stream.of(RankingFunction.values())
                        .map(RankingFunction::sqlName)
                        .toList())
                .containsAll(Stream.of(ValueFunction.values())
                        .map(ValueFunction::sqlName)
                        .toList());
        try (Database database = Database.underTest(Variant.DEFAULT)) {
            for (FunctionEntry function : FunctionRegistry.BUILT_IN.entries().stream()
                    .filter(entry -> listed.contains(entry.names().get(0)))
                    .toList()) {
                for (String name : function.names()) {
                    assertThat(database.query("SHOW FUNCTIONS LIKE '" + name + "'"))
                            .anyMatch(row -> row.startsWith(name + " | " + function.kind()));
                    assertThatThrownBy(() -> database.query(
                                    (function.kind().equals("table") ? "FROM " : "SELECT ") + name + "(1, 2, 3, 4)"))
                            .hasMessageNotContaining("There is no");
                }
            }
        }
    }

    private static String row(FunctionEntry function) {
        String aliases = function.names().stream()
                .skip(1)
                .map(name -> ", `" + name + "`")
                .collect(Collectors.joining());
        return "| `" + function.usage().replace("|", "\\|") + "`" + aliases + " | "
                + function.description().replace("|", "\\|") + " |";
    }
}
