package dev.tenon.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.testing.Sql;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** 200 MB of long strings pass through the operators and writers in a heap of 256 MB. */
@Tag("slow")
class SmallHeapTest {
    private static final long TOTAL_BYTES = 200_000_000;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"10000, 4, false", "1000000, 16, true"})
    void longStringsSpillOrStream(int length, int threads, boolean stored) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx256m",
                        "-XX:+UseG1GC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Workload.class.getName(),
                        folder.toString(),
                        String.valueOf(length),
                        String.valueOf(threads),
                        stored ? "TABLE" : "TEMPORARY TABLE")
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        assertThat(output.lines().filter(line -> line.startsWith("bytes ")))
                .hasSize(Workload.QUERIES.size())
                .containsOnly("bytes " + TOTAL_BYTES);
    }

    /** Prints the total length of the strings that each query returns. */
    static final class Workload {
        static final List<String> QUERIES = List.of(
                "SELECT s FROM t ORDER BY s",
                "SELECT s FROM t WHERE s LIKE '%x%'",
                "SELECT b.s FROM t a JOIN t b ON a.s = b.s",
                "SELECT s FROM t GROUP BY s",
                "SELECT max(s) OVER (ORDER BY s ROWS 2 PRECEDING) FROM t",
                "SELECT s FROM 'FOLDER/t.parquet'",
                "SELECT s FROM appended");

        private Workload() {}

        public static void main(String[] arguments) {
            int length = Integer.parseInt(arguments[1]);
            long rows = TOTAL_BYTES / length;
            try (Database database = Database.open(Path.of(arguments[0], "db"));
                    Session session = database.openSession()) {
                session.set("threads", arguments[2]);
                run(
                        session,
                        "CREATE %s t AS SELECT rpad(i * 7919 %% %d || '', %d, 'x') AS s FROM range(%2$d) r(i)"
                                .formatted(arguments[3], rows, length));
                run(session, "COPY t TO '" + arguments[0] + "/t.parquet'");
                run(session, "CREATE " + arguments[3] + " appended (s VARCHAR)");
                try (Appender appender = session.appender("appended")) {
                    LongStream.range(0, rows)
                            .forEach(row -> appender.append("%08d".formatted(row) + "x".repeat(length - 8)));
                }
                for (String query : QUERIES) {
                    Sql.standardOutput()
                            .println("bytes " + totalLength(session, query.replace("FOLDER", arguments[0])));
                }
            }
        }

        private static void run(Session session, String sql) {
            session.execute(sql).close();
        }

        private static long totalLength(Session session, String query) {
            long total = 0;
            try (Result result = session.execute(query)) {
                while (result.next()) {
                    total += result.getString(0).length();
                }
            }
            return total;
        }
    }
}
