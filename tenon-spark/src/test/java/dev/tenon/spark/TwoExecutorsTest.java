package dev.tenon.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.cluster.ClusterContract;
import dev.tenon.testing.Rows;
import dev.tenon.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The contract on two executor processes, between which all rows cross a socket; and the death of one of them. */
@Tag("cluster")
class TwoExecutorsTest extends ClusterContract {
    private SparkContext spark;

    @Override
    protected String url() {
        return spark.master();
    }

    @BeforeAll
    void startSpark() {
        SparkInternals.activeContext().ifPresent(SparkContext::stop);
        SparkConf settings = new SparkConf()
                .setMaster("local-cluster[2,1,1024]")
                .setAppName("Tenon's tests")
                .set("spark.ui.enabled", "false")
                .set("spark.tenon.inlineBytes", "0")
                .set("spark.shuffle.readHostLocalDisk", "false")
                .set("spark.shuffle.io.maxRetries", "0")
                .set("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
        OwnCode.localClassPath().ifPresent(path -> settings.set("spark.executor.extraClassPath", path));
        spark = new SparkContext(settings);
    }

    @BeforeEach
    void awaitBothExecutors() throws InterruptedException {
        Instant end = Instant.now().plusSeconds(120);
        while (SparkInternals.executorCount(spark) < 2) {
            assertThat(Instant.now()).as("the start of the executors").isBefore(end);
            Thread.sleep(50);
        }
    }

    @AfterAll
    void stopSpark() {
        spark.stop();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "3 | SELECT count(*), sum(x.account * y.promoter) FROM plain_sale x JOIN plain_sale y ON x.id = y.id",
                "4 | SELECT count(*), sum(s.id * a.region) FROM plain_sale s LEFT JOIN plain_account a ON s.promoter = a.id",
                "2 | SELECT id, tag FROM plain_sale DISTRIBUTE BY rand()"
            })
    void aQueryOutlivesAnExecutor(int job, String query) {
        List<String> rows = killingAnExecutorIn(job, query);
        assertThat(Rows.difference(Sql.run(local, query), rows, false)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"1, straight, ''", "2, dealt, DISTRIBUTE BY rand()"})
    void aWriteOutlivesAnExecutorAndWritesNoRowTwice(int job, String table, String distribution) {
        killingAnExecutorIn(job, "CREATE TABLE " + table + " AS SELECT id, tag FROM plain_sale " + distribution);
        assertThat(Sql.run(local, "SELECT count(*), count(DISTINCT id) FROM " + table))
                .containsExactly(SALES + " | " + SALES);
        assertFilesHoldRows(table, SALES);
        assertThat(Sql.files(folder.resolve("database"))).noneMatch(name -> name.endsWith(".tmp"));
    }

    /** On Linux, this path leads each process to its own working folder. */
    @Test
    @EnabledOnOs(OS.LINUX)
    void aFileThatOnlyTheDriverSeesIsNamed() throws IOException {
        Files.writeString(Files.createDirectories(Path.of("target")).resolve("unseen.csv"), "n\n1\n");
        assertThatThrownBy(() -> Sql.run(cluster, "FROM '/proc/self/cwd/target/unseen.csv'"))
                .hasMessageContaining("unseen.csv")
                .hasMessageContaining("every executor must see the files that the driver sees");
    }

    @Test
    void temporaryTablesAreSentFromTheDriver() {
        String create = """
            CREATE TEMP TABLE held AS SELECT id, tag || id AS label FROM plain_sale;
            CREATE TEMP TABLE keyed (id BIGINT PRIMARY KEY) DISTRIBUTED BY HASH(id) BUCKETS 2;
            INSERT INTO keyed SELECT id FROM plain_account""";
        List.of(cluster, local).forEach(session -> Sql.run(session, create));
        set("cluster_tasks = 2");
        String query = "SELECT count(*), max(label) FROM held JOIN keyed USING (id)";
        assertThat(Sql.run(cluster, query)).isEqualTo(Sql.run(local, query));
        List.of(cluster, local).forEach(session -> Sql.run(session, "DROP TABLE held; DROP TABLE keyed"));
    }

    private List<String> killingAnExecutorIn(int job, String statement) {
        set("join_distribution = 'shuffle'", "cluster_tasks = 32", "runtime_filter_mode = 'off'", JOIN_EVERY_ROW);
        Killer killer = new Killer(job);
        spark.addSparkListener(killer);
        try {
            List<String> rows = Sql.run(cluster, statement);
            assertThat(killer.lostTasks).as("tasks lost with the executor").hasPositiveValue();
            return rows;
        } finally {
            spark.removeSparkListener(killer);
        }
    }

    /** Kills one of the processes that this JVM has started, when a quarter of the tasks of a job are over. */
    private static final class Killer extends SparkListener {
        final AtomicInteger lostTasks = new AtomicInteger();
        private int jobsLeft;
        private int tasksLeft = 8;

        Killer(int job) {
            jobsLeft = job;
        }

        @Override
        public void onJobStart(SparkListenerJobStart start) {
            jobsLeft--;
        }

        @Override
        public void onTaskEnd(SparkListenerTaskEnd end) {
            if (!end.taskInfo().successful()) {
                lostTasks.incrementAndGet();
            } else if (jobsLeft <= 0 && --tasksLeft == 0) {
                ProcessHandle.current().children().findFirst().orElseThrow().destroyForcibly();
            }
        }
    }
}
