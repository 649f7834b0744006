package dev.tenon.format.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.session.Database;
import dev.tenon.session.Session;
import dev.tenon.testing.Sql;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reading a column chunk at once is optional, so it must not cost a query the memory that it needs. */
class ReadAheadTest {
    @TempDir
    Path folder;

    @Test
    void aChunkOfSmallPagesIsReadInLessMemoryThanItsSize() {
        try (Database database = Database.open(folder)) {
            Session session = database.openSession();
            // The file of a stored table has small pages, and these values do not compress.
            Sql.run(session, "CREATE TABLE t AS SELECT 1 + random() AS x FROM range(60000)");
            Sql.run(session, "SET memory_limit = '512KB'");
            assertThat(Sql.run(session, "SELECT count(*) FROM '%s/**/*.parquet' WHERE x * x >= 1".formatted(folder)))
                    .containsExactly("60000");
        }
    }
}
