package dev.tenon.format.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.catalog.source.TableReader;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.format.FileTables;
import dev.tenon.function.Environment;
import dev.tenon.io.LocalFileStore;
import dev.tenon.memory.MemoryAccount;
import dev.tenon.memory.MemoryBudget;
import dev.tenon.session.Database;
import dev.tenon.testing.Sql;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A reader leaves its page buffers to the next, unless a vector may still point into them. */
class PageBufferTest {
    private final MemoryBudget budget = new MemoryBudget(1 << 30);

    @TempDir
    Path folder;

    @Test
    void aVectorOutlivesAReaderThatIsClosedWithinItsWindow() {
        BytesVector first = readWindow(fileOf("first"));
        BytesVector second = readWindow(fileOf("other"));

        assertThat(List.of(first.string(7), second.string(7))).containsExactly("first7", "other7");
    }

    private String fileOf(String prefix) {
        String path = folder.resolve(prefix + ".parquet").toString();
        try (Database database = Database.open()) {
            Sql.run(
                    database.openSession(),
                    "COPY (SELECT '%s' || range FROM range(2000)) TO '%s'".formatted(prefix, path));
        }
        return path;
    }

    private BytesVector readWindow(String path) {
        TableSource file = new FileTables(new LocalFileStore(), budget.cache())
                .open(path, new Environment(ZoneOffset.UTC, Instant.EPOCH));
        try (MemoryAccount memory = budget.openAccount();
                TableReader reader = file.newReader(List.of(0), memory.reserve("a test"))) {
            reader.open(file.splits().get(0));
            int count = reader.advance(2048);
            return (BytesVector) reader.read(0, Rows.ascending(count), count, Scratch.HEAP);
        }
    }
}
