package dev.tenon.function;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class FunctionDocsTest {
    @Test
    void theManualListsExactlyTheRegistry() throws IOException {
        List<String> listed = Files.readAllLines(Path.of("../docs/functions.md")).stream()
                .dropWhile(line -> !line.equals("## Operators"))
                .filter(line -> line.startsWith("| `"))
                .toList();
        assertThat(listed)
                .containsExactlyInAnyOrderElementsOf(
                        Functions.all().stream().map(FunctionDocsTest::row).toList());
    }

    private static String row(FunctionDefinition function) {
        String aliases = function.names().stream()
                .skip(1)
                .map(name -> ", `" + name + "`")
                .collect(Collectors.joining());
        return "| `" + function.usage().replace("|", "\\|") + "`" + aliases + " | " + function.description() + " |";
    }
}
