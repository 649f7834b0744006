package dev.tenon.bench;

import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A JDBC connection to a private database of Tenon or DuckDB. Both get the same statements and keep their default settings. */
final class Engine implements AutoCloseable {
    enum Kind {
        TENON("Tenon", "jdbc:tenon:"),
        DUCKDB("DuckDB", "jdbc:duckdb:");

        private final String title;
        private final String url;

        Kind(String title, String url) {
            this.title = title;
            this.url = url;
        }

        String title() {
            return title;
        }

        String url() {
            return url;
        }
    }

    private final Kind kind;
    private final Connection connection;
    private long busyNanos;
    private long collectorMillis;

    Engine(Kind kind) throws SQLException {
        this(kind, "");
    }

    /** Opens the database that is stored at a path. */
    Engine(Kind kind, String path) throws SQLException {
        this.kind = kind;
        this.connection = DriverManager.getConnection(kind.url() + path);
    }

    Kind kind() {
        return kind;
    }

    Connection connection() {
        return connection;
    }

    /** Sets the memory limit. DuckDB would spill into the current folder, so it gets a temporary one, as Tenon has. */
    void limitMemory(String limit) throws SQLException {
        execute("SET memory_limit = " + SqlText.literal(limit));
        if (kind == Kind.DUCKDB) {
            Path spills = Path.of(
                    System.getProperty("java.io.tmpdir"),
                    "duckdb-" + ProcessHandle.current().pid());
            execute("SET temp_directory = " + SqlText.literal(spills));
        }
    }

    void load(DataSet data, Source source, int threads) throws IOException, SQLException {
        execute("SET threads = " + threads);
        for (Map.Entry<String, Path> table : data.filesByTable().entrySet()) {
            execute(source.define(table.getKey(), table.getValue()));
        }
    }

    void set(Map<String, String> settings) throws SQLException {
        for (Map.Entry<String, String> setting : settings.entrySet()) {
            execute("SET " + setting.getKey() + " = " + SqlText.literal(setting.getValue()));
        }
    }

    void prepare(Query query) throws SQLException {
        for (String sql : query.setup()) {
            execute(sql);
        }
    }

    /** Parses, plans and runs the query, and fetches every value of its result. */
    Answer fetch(String sql) throws SQLException {
        long collected = collectorMillis();
        long start = System.nanoTime();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            return Answer.read(rows);
        } finally {
            busyNanos += System.nanoTime() - start;
            collectorMillis += collectorMillis() - collected;
        }
    }

    /** The fraction of its queries' time that the JVM spent in garbage collection pauses. */
    double collectorShare() {
        return collectorMillis * Race.NANOS_PER_MILLI / busyNanos;
    }

    private static long collectorMillis() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
                .mapToLong(GarbageCollectorMXBean::getCollectionTime)
                .sum();
    }

    /** The median time of the runs after the warm-up ones. */
    double millis(String sql, int warmups, int runs) throws SQLException {
        List<Double> times = new ArrayList<>();
        for (int run = 0; run < warmups + runs; run++) {
            long start = System.nanoTime();
            fetch(sql);
            times.add((System.nanoTime() - start) / Race.NANOS_PER_MILLI);
        }
        return Race.median(times.subList(warmups, times.size()));
    }

    void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
