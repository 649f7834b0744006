package dev.tenon.bench;

import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Joins 10,000 keys to 5 million rows on each of the servers that {@code .ci/databases} has started. */
record RemoteJoin(int warmups, int runs, PrintWriter out) {
    private static final int KEYS = 10_000;
    private static final int ROWS = 5_000_000;

    /** Coprime with the number of rows, so its multiples are scattered over all of them. */
    private static final long STRIDE = 1_299_709;

    private static final String USER = "tenon";
    private static final String PASSWORD_VARIABLE = "TENON_TEST_PASSWORD";
    private static final String JOIN =
            "SELECT /*+ %s */ sum(balance + length(name)) FROM wanted JOIN shop.accounts USING (id)";

    private interface Way {
        long answer() throws SQLException;
    }

    /** Returns whether the answers agree. */
    boolean run() throws SQLException {
        boolean first = on(
                "mariadb",
                "TENON_MARIADB_PORT",
                "SELECT seq AS n FROM seq_0_to_" + (ROWS - 1),
                "ANALYZE TABLE accounts");
        return on(
                        "postgresql",
                        "TENON_POSTGRESQL_PORT",
                        "SELECT generate_series(0, " + (ROWS - 1) + ") AS n",
                        "VACUUM ANALYZE accounts")
                && first;
    }

    private boolean on(String kind, String portVariable, String numbers, String analyze) throws SQLException {
        String port = System.getenv(portVariable);
        if (port == null) {
            throw new SQLException("There is no server; run .ci/databases ./bench remote");
        }
        String url = "jdbc:" + kind + "://127.0.0.1:" + port + "/shop";
        try (Connection server = DriverManager.getConnection(url, USER, System.getenv(PASSWORD_VARIABLE));
                Statement onServer = server.createStatement();
                Connection tenon = DriverManager.getConnection("jdbc:tenon:");
                Statement onTenon = tenon.createStatement()) {
            onServer.execute("CREATE TABLE accounts (id BIGINT PRIMARY KEY, name VARCHAR(40), balance BIGINT)");
            onServer.execute(
                    "INSERT INTO accounts SELECT n, CONCAT('account ', n), MOD(n, 997) FROM (" + numbers + ") numbers");
            onServer.execute(analyze);
            onTenon.execute(
                    "ATTACH '" + url + "' AS shop (USER '" + USER + "', PASSWORD_ENV '" + PASSWORD_VARIABLE + "')");
            onTenon.execute("CREATE TABLE wanted AS SELECT range * " + STRIDE + " % " + ROWS + " AS id FROM range("
                    + KEYS + ")");
            Map<String, Way> ways = new LinkedHashMap<>();
            ways.put("as planned, in batches", () -> valueOf(onTenon.executeQuery(JOIN.formatted(""))));
            ways.put(
                    "with rescan_batch_size = 1",
                    () -> valueOf(
                            onTenon.executeQuery(JOIN.formatted("USE_NL(accounts) SET_VAR(rescan_batch_size = 1)"))));
            ways.put("a JDBC loop, without Tenon", () -> loop(server));
            ways.put(
                    "a hash join, which reads all",
                    () -> valueOf(onTenon.executeQuery(JOIN.formatted("USE_HASH(accounts)"))));
            out.printf(
                    "%n%,d keys to %,d rows on %s %s%n",
                    KEYS, ROWS, kind, server.getMetaData().getDatabaseProductVersion());
            return race(ways);
        }
    }

    private boolean race(Map<String, Way> ways) throws SQLException {
        Set<Long> answers = new HashSet<>();
        double batched = 0;
        for (Map.Entry<String, Way> way : ways.entrySet()) {
            List<Double> times = new ArrayList<>();
            // Each warm-up is a second of calls, so that the fast variants get JIT-compiled too.
            for (long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(warmups); System.nanoTime() < end; ) {
                way.getValue().answer();
            }
            for (int run = 0; run < runs; run++) {
                long start = System.nanoTime();
                answers.add(way.getValue().answer());
                times.add((System.nanoTime() - start) / Race.NANOS_PER_MILLI);
            }
            double median = Race.median(times);
            batched = batched == 0 ? median : batched;
            out.printf(Locale.ROOT, "%-30s %8.1f ms %7.1f times%n", way.getKey(), median, median / batched);
        }
        return answers.size() == 1;
    }

    private static long loop(Connection server) throws SQLException {
        long sum = 0;
        try (PreparedStatement lookup =
                server.prepareStatement("SELECT balance + length(name) FROM accounts WHERE id = ?")) {
            for (long key = 0; key < KEYS; key++) {
                lookup.setLong(1, key * STRIDE % ROWS);
                sum += valueOf(lookup.executeQuery());
            }
        }
        return sum;
    }

    private static long valueOf(ResultSet rows) throws SQLException {
        try (rows) {
            rows.next();
            return rows.getLong(1);
        }
    }
}
