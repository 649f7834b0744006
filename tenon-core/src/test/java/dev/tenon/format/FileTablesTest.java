package dev.tenon.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.catalog.source.TableSource;
import dev.tenon.io.FileRef;
import dev.tenon.io.FileStore;
import dev.tenon.io.LocalFileStore;
import dev.tenon.testing.Database;
import dev.tenon.testing.Variant;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Folders as tables, and the parts of files that a query leaves unread. */
class FileTablesTest {
    @TempDir
    Path folder;

    @Test
    void foldersGiveColumnsAndWritersOwnFilesAreLeftOut() throws IOException {
        write("day=2025-01-08/shop=007/a.csv", "id\n1\n");
        write("day=__HIVE_DEFAULT_PARTITION__/shop=a%20b/a.csv", "id\n2\n");
        write("_SUCCESS", "");
        write(".a.csv.crc", "");
        TableSource table = Tables.open(folder);
        assertThat(Tables.schema(table)).isEqualTo("id BIGINT, day DATE, shop VARCHAR");
        assertThat(Tables.rows(table)).containsExactly("1 | 2025-01-08 | 007", "2 | NULL | a b");
    }

    @Test
    void aTildeIsTheHomeFolder() {
        FileStore store = new LocalFileStore();
        assertThat(store.find("~/").map(FileRef::isFolder))
                .isEqualTo(store.find(System.getProperty("user.home")).map(FileRef::isFolder));
    }

    @Test
    void aFilterSkipsRowGroupsAndPartitions() throws IOException, SQLException {
        write("sales/pt=1/a.csv", "id\n1\n");
        write("sales/pt=2/a.csv", "id\n2\n");
        String numbers = "'" + folder.resolve("numbers.parquet") + "'";
        try (Database database = Database.underTest(Variant.DEFAULT)) {
            database.execute("COPY (SELECT range AS a, -range AS b, 'x' AS c FROM range(8192)) TO " + numbers
                    + " (ROW_GROUP_SIZE 2048)");
            assertThat(String.join(
                            "\n", database.query("EXPLAIN ANALYZE SELECT b FROM " + numbers + " WHERE a = 5000")))
                    .contains("columns: b\n", "splits skipped 3");
            assertThat(String.join(
                            "\n", database.query("EXPLAIN ANALYZE SELECT id FROM '" + folder + "/sales' WHERE pt = 2")))
                    .contains("splits skipped 1");
        }
    }

    private void write(String name, String text) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
    }
}
