package dev.tenon.spark;

import dev.tenon.differential.JoinDifferentialTest;
import java.util.Optional;
import org.junit.jupiter.api.Tag;

@Tag("cluster")
class RandomJoinsOnSparkTest extends JoinDifferentialTest {
    @Override
    protected Optional<String> cluster() {
        return Optional.of("local[2]");
    }
}
