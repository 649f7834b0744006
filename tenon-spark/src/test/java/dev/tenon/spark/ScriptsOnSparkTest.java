package dev.tenon.spark;

import dev.tenon.script.SqlScriptTest;
import java.util.Optional;
import org.junit.jupiter.api.Tag;

@Tag("cluster")
class ScriptsOnSparkTest extends SqlScriptTest {
    @Override
    protected Optional<String> cluster() {
        return Optional.of("local[2]");
    }
}
