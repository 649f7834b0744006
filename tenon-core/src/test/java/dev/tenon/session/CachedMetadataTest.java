package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.catalog.source.Split;
import dev.tenon.catalog.statistics.SampledColumn;
import dev.tenon.catalog.statistics.TableSample;
import dev.tenon.format.Tables;
import dev.tenon.io.LocalFileStore;
import dev.tenon.io.TemporaryDirectory;
import dev.tenon.memory.MemoryAccount;
import dev.tenon.memory.MemoryBudget;
import dev.tenon.storage.Store;
import dev.tenon.testing.Sql;
import dev.tenon.type.ValueRange;
import dev.tenon.vector.BytesVector;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Samples, footers, trailers and profiles count against memory_limit, and answers do not depend on what stays cached. */
class CachedMetadataTest {
    private static final long LIMIT = 4 << 20;

    @TempDir
    Path folder;

    private final MemoryBudget budget = new MemoryBudget(LIMIT);

    @Test
    void samplesOfManyTablesShareOneBoundedCache() {
        try (Database database = open();
                Session session = database.openSession()) {
            for (int table = 0; table < 5; table++) {
                run(
                        session,
                        "CREATE TABLE t" + table + " AS SELECT lpad(range || 'z', 1000, 'a') AS note FROM range(300)");
                assertThat(run(session, "SELECT count(*) FROM t" + table + " WHERE note LIKE '%z%'"))
                        .containsExactly("300");
                assertThat(budget.cache().cachedBytes()).isBetween(300_000L, LIMIT / 4);
            }
            assertThat(database.reservedBytes()).isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "csv"})
    void aFolderIsReadWhoseMetadataExceedsTheCache(String format) throws IOException {
        String columns = IntStream.range(0, 100)
                .mapToObj(column -> column + " AS c" + column)
                .collect(Collectors.joining(", "));
        try (Database database = open();
                Session session = database.openSession()) {
            Path first = folder.resolve("first." + format);
            run(session, "COPY (SELECT 1 AS n, " + columns + ") TO '" + first + "'");
            for (int file = 0; file < 60; file++) {
                Files.copy(
                        first,
                        Files.createDirectories(folder.resolve("many/k=" + file))
                                .resolve("a." + format));
            }
            String query = "SELECT sum(n), sum(c99), max(k) FROM '" + folder + "/many' WHERE c7 = 7 AND k < 50";
            assertThat(run(session, query)).containsExactly("50 | 4950 | 49");
            assertThat(budget.cache().cachedBytes()).isBetween(LIMIT / 8, LIMIT / 4);
            evictAll();
            assertThat(run(session, query)).containsExactly("50 | 4950 | 49");
            assertThat(database.reservedBytes()).isZero();
        }
    }

    @Test
    void aSerializedSplitReadsItsOwnPartOfTheFooter() throws IOException, ClassNotFoundException {
        Path file = folder.resolve("a.parquet");
        try (Database database = open();
                Session session = database.openSession()) {
            run(session, "COPY (SELECT range AS n FROM range(6144)) TO '" + file + "' (ROW_GROUP_SIZE 2048)");
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream output = new ObjectOutputStream(bytes)) {
            output.writeObject(Tables.in(new LocalFileStore())
                    .open(file.toString(), Tables.ENVIRONMENT)
                    .splits()
                    .get(1));
        }
        Split copy = (Split) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        assertThat(copy.range(0)).isEqualTo(new ValueRange(2048L, 4095L, false, true));
    }

    @Test
    void anIndexOfLongKeysFindsEachOfThem() {
        budget.setLimit(256 << 20);
        try (Database database = open();
                Session session = database.openSession()) {
            run(session, "CREATE TABLE t (k VARCHAR PRIMARY KEY, n BIGINT)");
            run(session, "INSERT INTO t SELECT lpad(range || '', 600000, '0'), range FROM range(5)");
            for (int key = 0; key < 5; key++) {
                assertThat(run(session, "SELECT n FROM t WHERE k = lpad('" + key + "', 600000, '0')"))
                        .containsExactly("" + key);
                evictAll();
            }
        }
    }

    @Test
    void aSampleOfLongStringsKeepsEveryFewRows() throws IOException {
        Path file = Files.writeString(
                folder.resolve("a.csv"),
                IntStream.range(0, 1000)
                        .mapToObj(row -> row + "," + (row < 250 ? "z" : "a").repeat(10_000) + "\n")
                        .collect(Collectors.joining("", "id,note\n", "")));
        TableSample sample = Tables.open(file).sample();
        List<SampledColumn> columns = sample.read(List.of(0, 1)).orElseThrow();
        assertThat(columns).extracting(SampledColumn::stride).containsExactly(1, 4);
        BytesVector notes = (BytesVector) columns.get(1).values();
        assertThat(IntStream.range(0, notes.size())
                        .filter(row -> notes.string(row).startsWith("z"))
                        .count())
                .isEqualTo(63);
        assertThat(notes.size()).isEqualTo(250);
        assertThat(sample.statistics(0).exact()).isTrue();
        assertThat(sample.statistics(1).exact()).isFalse();
    }

    @Test
    void longStringsRoundTripThroughTextFiles() throws IOException {
        budget.setLimit(256 << 20);
        String text = "é\uD83D\uDE00x".repeat(100_000);
        Path json =
                Files.writeString(folder.resolve("a.json"), ("{\"id\": 1, \"s\": \"" + text + "\\\"\"}\n").repeat(2));
        try (Database database = open();
                Session session = database.openSession()) {
            run(session, "COPY (SELECT * FROM '" + json + "') TO '" + folder + "/a.csv.gz'");
            assertThat(run(session, "SELECT s FROM '" + folder + "/a.csv.gz'").equals(List.of(text + '"', text + '"')))
                    .isTrue();
            Files.writeString(json, "{\"s\": \"" + text + "\\uD83D\"}");
            assertThatThrownBy(() -> run(session, "SELECT s FROM '" + json + "'"))
                    .hasMessageContaining("half of a surrogate pair");
        }
    }

    private Database open() {
        return new Database(
                new Engine(new Store(budget, new LocalFileStore(false), folder.toString()), TemporaryDirectory::new));
    }

    private void evictAll() {
        try (MemoryAccount all = budget.openAccount()) {
            all.reserve("a test").grow(budget.limit() - budget.reservedBytes());
            assertThat(budget.cache().cachedBytes()).isZero();
        }
    }

    private static List<String> run(Session session, String sql) {
        return Sql.rows(session.execute(sql));
    }
}
