package dev.tenon.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.session.Database;
import dev.tenon.session.DatabaseException;
import dev.tenon.session.Session;
import dev.tenon.session.SqlStatement;
import dev.tenon.session.StatementControl;
import dev.tenon.testing.Sql;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A program with a context of its own. */
class TenonOnSparkTest {
    private static SparkContext spark;

    private final Database database = Database.open();
    private final Session session = TenonOnSpark.openSession(database, spark);

    @TempDir
    Path folder;

    /** The local disk under a scheme that only Hadoop knows. */
    public static final class Shelf extends RawLocalFileSystem {
        @Override
        public URI getUri() {
            return URI.create("shelf://one/");
        }
    }

    @BeforeAll
    static void startSpark() {
        SparkInternals.activeContext().ifPresent(SparkContext::stop);
        spark = new SparkContext(new SparkConf()
                .setMaster("local[2]")
                .setAppName("Tenon's tests")
                .set("spark.ui.enabled", "false")
                .set("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
                .set("spark.tenon.inlineBytes", "64k")
                .set("spark.hadoop.fs.shelf.impl", Shelf.class.getName()));
    }

    @AfterEach
    void closeDatabase() {
        database.close();
        assertThat(spark.isStopped()).isFalse();
    }

    @AfterAll
    static void stopSpark() {
        spark.stop();
    }

    @Test
    void statementsRunAsItsJobsAndLeaveItsThreadAsItWas() {
        spark.setJobGroup("mine", "My work", false);
        List<String> rows = Sql.run(
                session,
                "SET cluster_tasks = 2; SELECT a.range FROM range(300000) a JOIN range(200000) b USING (range) ORDER BY 1 DESC");
        assertThat(rows).hasSize(200_000).startsWith("199999", "199998").endsWith("0");
        assertThat(spark.statusTracker().getJobIdsForGroup("mine")).isNotEmpty();
        assertThat(spark.getLocalProperty("spark.job.description")).isEqualTo("My work");
        spark.clearJobGroup();
    }

    @Test
    @Tag("slow")
    void tuningRunsItsTrialsAndProbesAsJobs() {
        String query =
                "SELECT max(a.range + b.range) FROM range(100000) a JOIN range(50000) b ON greatest(a.range, 60000) - 60000 = b.range";
        Sql.run(session, "SET cluster_tasks = 6; SET join_distribution = 'shuffle'; SET skew_handling = false");

        assertThat(Sql.run(session, "ADVISE " + query))
                .anyMatch(row -> row.startsWith("hot key") && row.contains("0 in 60,001 of 100,000 rows"));
        assertThat(
                        Sql.run(
                                session,
                                "SET trial_seconds = 1; SET enable_profile = true; ADVISE SELECT sum(a.range % 7) FROM range(200000000) a JOIN range(100000) b ON a.range % 1000 <> b.range % 999"))
                .anyMatch(row -> row.startsWith("stopped"));
        assertThat(Sql.run(session, "SHOW PROFILE")).last().asString().startsWith("TOTAL");
    }

    @Test
    void pathsGoThroughHadoop() throws IOException {
        String shelf = "shelf://one" + folder;
        Sql.run(session, """
            COPY (SELECT 7 AS n) TO '%1$s/pt=1/a b.parquet';
            COPY (SELECT range AS n FROM range(3)) TO '%1$s/pt=1/a b.parquet';
            COPY (SELECT 10 AS n) TO '%1$s/pt=2/b.parquet';
            COPY (SELECT 2 AS n, 'two' AS name) TO '%1$s.csv.gz'""".formatted(shelf + "/numbers"));
        assertThat(Sql.run(
                        session,
                        "SELECT pt, sum(n), max(name) FROM '%1$s/*/*.parquet' LEFT JOIN '%1$s.csv.gz' USING (n) GROUP BY pt ORDER BY pt"
                                .formatted(shelf + "/numbers")))
                .containsExactly("1 | 3 | two", "2 | 10 | null");
        assertThat(folder.resolve("numbers/pt=1").toFile().list()).containsExactly("a b.parquet");
        assertThatThrownBy(() -> Sql.run(session, "FROM '" + shelf + "/number'"))
                .hasMessageContaining("did you mean \"" + shelf + "/numbers\"");
        assertThatThrownBy(() -> Sql.run(session, "FROM 'drawer://one/a.csv'"))
                .hasMessageContaining("No FileSystem for scheme \"drawer\"");
    }

    @Test
    void partitionsAreReplacedThroughHadoop() {
        for (String root : List.of("shelf://one" + folder + "/shared", "file://" + folder + "/local")) {
            String copy = "COPY (SELECT %d AS n, 'a:b ' || range AS k FROM range(%d)) TO '%s' (PARTITION_BY k)";
            Sql.run(session, copy.formatted(1, 2, root) + ";" + copy.formatted(2, 1, root));
            assertThat(Sql.run(session, "FROM '" + root + "' ORDER BY k")).containsExactly("2 | a:b 0", "1 | a:b 1");
        }
        assertThat(folder.resolve("shared").toFile().list()).containsExactlyInAnyOrder("k=a%3Ab 0", "k=a%3Ab 1");
    }

    @Test
    void localPathsMeanWhatTheyMeanOnOneMachine() throws IOException {
        Files.writeString(folder.resolve("12:30 50%.csv"), "n\n5\n");
        Path relative = Path.of("").toAbsolutePath().relativize(folder);
        for (String path : List.of(relative + "/12:30 50%.csv", "file://" + folder + "/*.csv", folder + "/")) {
            assertThat(Sql.run(session, "FROM '" + path + "'")).as(path).containsExactly("5");
        }
    }

    @Test
    @Tag("slow")
    void aTimeoutEndsTheTasks() {
        SqlStatement endless = SqlStatement.parse(
                "SELECT sum(a.range % 7) FROM range(200000000) a, range(100000) b WHERE a.range % 1000 <> b.range % 999");
        assertThatThrownBy(() -> session.execute(endless, List.of(), new StatementControl(Duration.ofSeconds(2))))
                .hasMessageContaining("time");
        // This needs the slots that they had.
        assertThat(Sql.run(session, "SET cluster_tasks = 2; SELECT sum(range) FROM range(10)"))
                .containsExactly("45");
    }

    @Test
    void aMasterThatIsNotThereIsNamed() throws IOException {
        int port;
        try (ServerSocket closed = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = closed.getLocalPort();
        }
        assertRefused("spark://127.0.0.1:" + port, "Cannot reach the Spark master at spark://127.0.0.1:" + port);
        assertRefused("spark://127.0.0.1", "needs a host and a port");
        assertRefused("127.0.0.1:7077", "is not a Spark master URL");
        assertRefused("local[1]", "a JVM has one SparkContext");
        assertThat(Sql.run(session, "RESET cluster; SELECT 1")).containsExactly("1");
    }

    private void assertRefused(String url, String message) {
        session.set("cluster", url);
        assertThatThrownBy(() -> Sql.run(session, "FROM range(3)"))
                .isInstanceOf(DatabaseException.class)
                .hasMessageContaining(message);
    }
}
