package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.io.LocalFileStore;
import dev.tenon.testing.Sql;
import dev.tenon.testing.Sweep;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a database folder keeps, and what it does when writes fail or bytes change. */
class DurabilityTest {
    private static final Path FORMATS = Path.of("src", "test", "resources", "formats");

    private static final String TABLE = """
            CREATE TABLE t (id INT PRIMARY KEY, tag TEXT, INDEX by_tag (tag)) DISTRIBUTED BY HASH(id) BUCKETS 2
            AS SELECT range, 'tag ' || range % 3 FROM range(40)""";

    private static final String CONTENTS = """
            SELECT /*+ USE_NL(t) */ count(*), sum(id), (SELECT count(*) || max(tag) FROM t)
            FROM range(9) JOIN t ON tag = 'tag ' || range""";

    @TempDir
    Path folder;

    /** Each was written once, from the script beside it, by the first build with its version. */
    @ParameterizedTest
    @ValueSource(strings = {"1", "2", "3"})
    void aDatabaseOfEachFormatOpensWholeAndTakesWrites(String version) throws IOException {
        Path source = FORMATS.resolve(version);
        Path old = copyOfFormat(version);
        Path fresh = folder.resolve("fresh");
        Sql.run(fresh, Files.readString(source.resolve("create.sql")));
        for (String check : Files.readAllLines(source.resolve("checks.sql"))) {
            assertThat(Sql.run(old, check)).as(check).isNotEmpty().isEqualTo(Sql.run(fresh, check));
        }
    }

    @Test
    void readingAnOlderFormatChangesNothing() throws IOException {
        Path old = copyOfFormat("1");
        assertThat(Sql.run(old, "FROM shop.spending")).isNotEmpty();
        assertThat(old.resolve("tenon.manifest")).hasSameBinaryContentAs(FORMATS.resolve("1/database/tenon.manifest"));
        assertThat(Sql.files(old)).isEqualTo(Sql.files(FORMATS.resolve("1/database")));
    }

    @Test
    void aStoredViewOfFormat2StaysConfined() throws IOException {
        Path old = copyOfFormat("2");
        Path file = Files.writeString(folder.resolve("a.csv"), "n\n1\n");
        assertThat(Sql.run(old, "SELECT sum(n) FROM report")).containsExactly("45");
        assertThatThrownBy(() -> Sql.run(old, "CREATE OR REPLACE VIEW part AS FROM '" + file + "'; FROM report"))
                .hasMessageContaining("is outside the folders");
    }

    @Test
    void aNewerFormatIsRefused() throws IOException {
        Sql.run(folder, TABLE);
        Path manifest = folder.resolve("tenon.manifest");
        Files.writeString(manifest, Files.readString(manifest).replace("\"format\":3", "\"format\":4"));
        assertThatThrownBy(() -> Database.open(folder))
                .hasMessageContaining("has format version 4, and this Tenon reads versions up to 3");
    }

    @Test
    void aLostManifestIsNamedAndNoDataIsRemoved() throws IOException {
        Sql.run(folder, TABLE);
        Files.delete(folder.resolve("tenon.manifest"));
        assertThatThrownBy(() -> Sql.run(folder, "CREATE TABLE u (n INT)"))
                .hasMessageContaining("tenon.manifest\" is missing");
        assertThat(Sql.files(folder)).hasSize(4);
    }

    @Test
    void anyChangedByteIsHarmlessOrNamed() throws IOException {
        Sql.run(folder, TABLE);
        List<String> expected = Sql.run(folder, CONTENTS);
        List<Path> files = new ArrayList<>(List.of(folder.resolve("tenon.manifest")));
        Sql.files(folder).forEach(name -> files.add(folder.resolve("tenon-data").resolve(name)));
        int stride = Sweep.size(61, 7);
        for (Path file : files) {
            byte[] whole = Files.readAllBytes(file);
            int named = 0;
            for (int position = 0; position < whole.length; position += stride) {
                byte[] damaged = whole.clone();
                damaged[position] ^= (byte) (1 << position % Byte.SIZE);
                Files.write(file, damaged);
                try {
                    assertThat(Sql.run(folder, CONTENTS))
                            .as("byte %d of %s", position, file)
                            .isEqualTo(expected);
                } catch (DatabaseException failure) {
                    assertThat(failure)
                            .as("byte %d", position)
                            .hasMessageContaining(file.getFileName().toString());
                    named++;
                }
            }
            assertThat(named).as("damage found in %s", file).isGreaterThan(whole.length / stride * 9 / 10);
            Files.write(file, whole);
        }
    }

    @Test
    void aMissingOrShortenedFileIsNamedAndItsTableCanBeDropped() throws IOException {
        Sql.run(folder, "CREATE TABLE t AS SELECT 1 AS n");
        Path file = folder.resolve("tenon-data").resolve(Sql.files(folder).get(0));
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 20));
        assertThatThrownBy(() -> Sql.run(folder, "FROM t"))
                .hasMessageContaining(file.getFileName() + "\" as Parquet: it has 20 bytes");
        Files.delete(file);
        assertThatThrownBy(() -> Sql.run(folder, "FROM t"))
                .hasMessageContaining(file.getFileName() + "\" of the database is missing");
        assertThat(Sql.run(folder, "DROP TABLE t; SHOW TABLES")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT INTO t VALUES (100, 'tag 4'), (101, 'tag 5'), (102, 'tag 5')",
                "UPDATE t SET tag = 'tag 7' WHERE id < 9",
                "BEGIN; DELETE FROM t WHERE id > 5; ALTER TABLE t ADD COLUMN more INT; COMMIT",
                "CREATE OR REPLACE TABLE t AS SELECT 1 AS id, 'tag 8' AS tag"
            })
    void aFailedWriteLeavesTheOldState(String change) {
        Sql.run(folder, TABLE);
        List<String> before = Sql.run(folder, CONTENTS);
        List<String> filesBefore = Sql.files(folder);
        FailingFiles files = new FailingFiles();
        for (int failing = 1; ; failing += Sweep.size(4, 1)) {
            try (WatchedDatabase database = new WatchedDatabase(files, folder)) {
                Session session = database.database().openSession();
                files.changes.tripAt(failing);
                Sql.run(session, change);
                assertThat(files.changes.hasTripped()).isFalse();
                assertThat(failing).isGreaterThan(5);
                break;
            } catch (DatabaseException failure) {
                assertThat(failure).hasMessageContaining("No space left on device");
            }
            assertThat(Sql.run(folder, CONTENTS))
                    .as("after change %d failed", failing)
                    .isEqualTo(before);
            assertThat(Sql.files(folder)).as("after change %d failed", failing).isEqualTo(filesBefore);
        }
        assertThat(Sql.run(folder, CONTENTS)).isNotEqualTo(before);
    }

    @Test
    void duckDbReadsTheListedFilesAsTheTable() throws IOException, SQLException {
        Sql.run(folder, Files.readString(FORMATS.resolve("1/create.sql")));
        String query =
                "SELECT id, flag, tiny, price, wide, ratio, name, bytes, day, clock, moment, added FROM %s ORDER BY id";
        String paths = Sql.run(folder, "SHOW FILES FROM every_type").stream()
                .map(row -> "'" + row.split(" \\| ")[0] + "'")
                .collect(Collectors.joining(", ", "read_parquet([", "])"));
        try (dev.tenon.testing.Database duckDb = dev.tenon.testing.Database.duckDb()) {
            assertThat(duckDb.query(query.formatted(paths)).stream()
                            .map(row -> row.replace("NULL", "null").replace("(empty)", "")))
                    .containsExactlyElementsOf(Sql.run(folder, query.formatted("every_type")));
        }
    }

    /** Each of the columns is packed to another width, or cannot be, in pages that are full, short or mostly NULL. */
    @Test
    @Tag("slow")
    void integersOfEveryWidthComeBackInBothEngines() throws SQLException {
        String wide = IntStream.rangeClosed(0, 62)
                .mapToObj(bits -> "CAST(range::HUGEINT * range * 6364136223846793005 %% %d - %d AS BIGINT) AS w%d"
                        .formatted(1L << bits, 1L << bits >> 1, bits))
                .collect(Collectors.joining(", "));
        String rows =
                "SELECT range, " + wide + ", CAST(range * range * 7919 % 4294967296 - 2147483648 AS INTEGER) AS full32,"
                        + " CAST(2147483647 - range * range AS INTEGER) AS falling, CASE WHEN range % 7 = 0 OR range > 3000 THEN range * 31 END AS sparse,"
                        + " CAST(CASE WHEN range % 2 = 0 THEN range - 9223372036854775807 ELSE 9223372036854775807 - range END AS BIGINT) AS wrapping FROM range(4500)";
        Sql.run(folder, "CREATE TABLE t AS " + rows);
        List<String> expected = Sql.run(folder, rows);
        assertThat(Sql.run(folder, "FROM t")).isEqualTo(expected);
        assertThat(Sql.run(folder, "FROM t WHERE w20 % 100 = 0"))
                .isEqualTo(Sql.run(folder, "FROM (" + rows + ") WHERE w20 % 100 = 0"));
        try (dev.tenon.testing.Database duckDb = dev.tenon.testing.Database.duckDb()) {
            assertThat(duckDb.query("FROM '" + folder + "/tenon-data/*.parquet'").stream()
                            .map(row -> row.replace("NULL", "null")))
                    .isEqualTo(expected);
        }
    }

    @Test
    void showCreateTableMakesTheSameTable() throws IOException {
        Sql.run(folder, Files.readString(FORMATS.resolve("1/create.sql")));
        for (String table : List.of("every_type", "shop.visit", "shop.site")) {
            List<String> statement = Sql.run(folder, "SHOW CREATE TABLE " + table);
            assertThat(Sql.run(folder, "DROP TABLE " + table + ";" + statement.get(0) + "; SHOW CREATE TABLE " + table))
                    .isEqualTo(statement);
        }
    }

    @Test
    void aViewDoesNotSeeColumnsThatWereAddedLater() {
        Sql.run(folder, """
                CREATE TABLE a AS SELECT 1 AS id, 10 AS x;
                CREATE TABLE b AS SELECT 1 AS id, 111 AS y;
                CREATE VIEW renamed (p, q, r) AS FROM a NATURAL JOIN b;
                CREATE VIEW stacked AS FROM a UNION ALL FROM b""");
        Sql.run(folder, "ALTER TABLE a ADD COLUMN y INT DEFAULT 999; CREATE VIEW later AS FROM a, renamed");
        assertThat(Sql.run(folder, "FROM stacked")).containsExactly("1 | 10", "1 | 111");
        assertThat(Sql.run(folder, "FROM later")).containsExactly("1 | 10 | 999 | 1 | 10 | 111");
    }

    @Test
    @Tag("slow")
    void wideRowsAreReadAndChangedInLittleMemory() {
        Sql.run(
                folder,
                "CREATE TABLE wide AS SELECT range AS k, repeat('x', 20000) || range AS s FROM range(3000); CREATE INDEX by_k ON wide (k)");
        assertThat(Sql.run(folder, """
                SET memory_limit = '32MB';
                UPDATE wide SET k = k + 1 WHERE k = 7;
                CREATE OR REPLACE TABLE wide DUPLICATE KEY (k) AS FROM wide ORDER BY s;
                SELECT /*+ USE_NL(wide) */ count(*), sum(length(s)) FROM range(3000) JOIN wide ON k = range""")).containsExactly("3000 | 60010890");
    }

    @Test
    void temporaryTablesAndViewsAreNotKept() {
        Sql.run(folder, """
                CREATE TEMP TABLE a AS SELECT 1 AS n; CREATE TEMP TABLE b PRIMARY KEY (n) AS FROM a; CREATE TEMP VIEW c AS FROM b;
                CREATE TABLE kept AS FROM c""");
        assertThat(Sql.run(folder, "SHOW TABLES")).containsExactly("kept");
        assertThat(Sql.files(folder)).hasSize(1);
    }

    @Test
    @Tag("slow")
    void manySmallInsertsLeaveFewFilesAndTheRowsInOrder() {
        try (WatchedDatabase database = new WatchedDatabase(new LocalFileStore(false), folder)) {
            database.run("CREATE TABLE t (n INT, INDEX by_n (n))");
            database.run("CREATE TEMP TABLE held (n INT)");
            for (int row = 0; row < 300; row++) {
                database.run("INSERT INTO t VALUES (" + row + ")");
                database.run("INSERT INTO held VALUES (" + row + ")");
            }
            assertThat(database.run("FROM t"))
                    .isEqualTo(database.run("FROM range(300)"))
                    .isEqualTo(database.run("FROM held"));
            assertThat(Sql.files(folder)).hasSizeLessThan(16);
            assertThat(database.database().reservedBytes()).isLessThan(1000);
        }
    }

    private Path copyOfFormat(String version) throws IOException {
        Path copy = folder.resolve("old");
        FolderLockTest.copy(FORMATS.resolve(version).resolve("database"), copy);
        return copy;
    }
}
