package dev.tenon.bench;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Measures two latencies: a prepared join of small tables, and the first read of a CSV file. */
record Latency(int threads, int warmups, int runs, PrintWriter out) {
    private static final int CALLS_PER_RUN = 2000;
    private static final int CUSTOMERS = 1000;
    private static final String SMALL_JOIN =
            "SELECT c.name, o.id, o.total FROM customers c JOIN orders o ON o.customer = c.id WHERE c.id = ?";

    /** Prices are DECIMAL to Tenon and DOUBLE to DuckDB. */
    private static final String CSV_SUMMARY =
            "SELECT count(*), sum(l_orderkey), max(CAST(l_extendedprice AS DOUBLE)), max(l_shipdate), max(l_comment), count(DISTINCT l_shipmode) FROM ";

    /** Returns whether the answers agree. */
    boolean prepared() throws SQLException {
        Set<Long> answers = new HashSet<>();
        for (Engine.Kind kind : Engine.Kind.values()) {
            try (Engine engine = new Engine(kind)) {
                engine.execute("SET threads = " + threads);
                engine.execute("CREATE TABLE customers AS SELECT i AS id, 'customer ' || i AS name FROM range("
                        + CUSTOMERS + ") AS r (i)");
                engine.execute("CREATE TABLE orders AS SELECT i AS id, i * 7 % " + CUSTOMERS
                        + " AS customer, i % 90 AS total FROM range(10000) AS r (i)");
                List<Double> times = new ArrayList<>();
                try (PreparedStatement join = engine.connection().prepareStatement(SMALL_JOIN)) {
                    answers.add(callMany(join, times));
                }
                out.printf(
                        Locale.ROOT,
                        "%-7s a prepared join of 1,000 and 10,000 rows: %.3f ms%n",
                        kind.title(),
                        Race.median(times.subList(warmups * CALLS_PER_RUN, times.size())));
            }
        }
        return answers.size() == 1;
    }

    /** Each first read has a new database, so it also finds the dialect and the types. Returns whether the answers agree. */
    boolean csv(DataSet tpch) throws IOException, SQLException {
        Path file = csvOf(tpch);
        Map<String, List<Double>> times = new TreeMap<>();
        Set<String> answers = new HashSet<>();
        for (int run = 0; run < warmups + runs; run++) {
            for (Engine.Kind kind : Engine.Kind.values()) {
                try (Engine engine = new Engine(kind)) {
                    engine.execute("SET threads = " + threads);
                    for (String read : List.of("first", "later")) {
                        long start = System.nanoTime();
                        answers.add(engine.fetch(CSV_SUMMARY + SqlText.literal(file))
                                .rows()
                                .toString());
                        times.computeIfAbsent(read + " read, " + kind.title(), unused -> new ArrayList<>())
                                .add((System.nanoTime() - start) / Race.NANOS_PER_MILLI);
                    }
                }
            }
        }
        out.printf(Locale.ROOT, "A CSV file of %,d bytes%n", Files.size(file));
        times.forEach((label, all) ->
                out.printf(Locale.ROOT, "%-20s %8.0f ms%n", label, Race.median(all.subList(warmups, all.size()))));
        return answers.size() == 1;
    }

    private long callMany(PreparedStatement join, List<Double> times) throws SQLException {
        long sum = 0;
        for (int call = 0; call < (warmups + runs) * CALLS_PER_RUN; call++) {
            long start = System.nanoTime();
            join.setInt(1, call % CUSTOMERS);
            try (ResultSet rows = join.executeQuery()) {
                while (rows.next()) {
                    sum += rows.getString(1).length() + rows.getLong(2) + rows.getLong(3);
                }
            }
            times.add((System.nanoTime() - start) / Race.NANOS_PER_MILLI);
        }
        return sum;
    }

    /** Writes {@code lineitem} plus a third of it again as CSV: a gigabyte at scale factor 1. */
    private static Path csvOf(DataSet tpch) throws IOException, SQLException {
        Path file = tpch.folder().resolve("lineitem.csv");
        if (!Files.exists(file)) {
            String items = SqlText.literal(tpch.folder().resolve("lineitem.parquet"));
            Path partial = tpch.folder().resolve("partial.csv");
            try (Engine duckDb = new Engine(Engine.Kind.DUCKDB)) {
                duckDb.execute("COPY (FROM " + items + " UNION ALL FROM " + items + " WHERE l_orderkey % 3 = 0) TO "
                        + SqlText.literal(partial));
            }
            Files.move(partial, file);
        }
        return file;
    }
}
