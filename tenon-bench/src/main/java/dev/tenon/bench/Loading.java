package dev.tenon.bench;

import dev.tenon.session.Appender;
import dev.tenon.session.Session;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Times a program that loads a million rows into a temporary database: by the appender, and by JDBC batches beside H2. */
record Loading(int warmups, int runs, PrintWriter out) {
    private static final int ROWS = 1_000_000;
    private static final LocalDate FIRST_DAY = LocalDate.of(2024, 1, 1);
    private static final String CREATE =
            "CREATE TABLE sales (id BIGINT, name VARCHAR, price DECIMAL(12, 2), sold DATE%s)";
    private static final String SUMMARY = "SELECT count(*), max(name), sum(price), max(sold) FROM sales";

    private static final String KEY = ", PRIMARY KEY (id)";
    private static final List<Batches> BATCHES =
            List.of(new Batches(100, ""), new Batches(1000, ""), new Batches(1000, KEY), new Batches(10_000, KEY));

    private record Batches(int rows, String key) {}

    private interface Load {
        void into(Connection connection) throws SQLException;
    }

    /** Returns whether all tables end up with the same contents. */
    boolean run() throws SQLException {
        Map<String, List<Double>> times = new LinkedHashMap<>();
        Set<String> answers = new HashSet<>();
        for (int run = 0; run < warmups + runs; run++) {
            answers.add(time(
                    "jdbc:tenon:",
                    "",
                    Loading::append,
                    times.computeIfAbsent("appender", unused -> new ArrayList<>())));
        }
        for (int run = 0; run < warmups + runs; run++) {
            for (Batches batches : BATCHES) {
                for (String url : List.of("jdbc:tenon:", "jdbc:h2:mem:")) {
                    answers.add(time(
                            url,
                            batches.key(),
                            connection -> insert(connection, batches.rows()),
                            times.computeIfAbsent(
                                    url + " batches of " + batches.rows() + batches.key(),
                                    unused -> new ArrayList<>())));
                }
            }
        }
        times.forEach((label, all) -> out.printf(
                Locale.ROOT,
                "%-48s %7.0f ms; the first time %7.0f ms%n",
                label,
                Race.median(all.subList(warmups, all.size())),
                all.get(0)));
        return answers.size() == 1;
    }

    private static String time(String url, String key, Load load, List<Double> times) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute(CREATE.formatted(key));
            long start = System.nanoTime();
            load.into(connection);
            times.add((System.nanoTime() - start) / Race.NANOS_PER_MILLI);
            try (ResultSet summary = statement.executeQuery(SUMMARY)) {
                summary.next();
                return summary.getString(1) + summary.getString(2) + summary.getString(3) + summary.getString(4);
            }
        }
    }

    private static void append(Connection connection) throws SQLException {
        try (Appender sales = connection.unwrap(Session.class).appender("sales")) {
            for (long id = 0; id < ROWS; id++) {
                sales.append(id, "name " + id, BigDecimal.valueOf(id, 2), FIRST_DAY.plusDays(id % 1000));
            }
        }
    }

    private static void insert(Connection connection, int batchRows) throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO sales VALUES (?, ?, ?, ?)")) {
            for (long id = 0; id < ROWS; id++) {
                insert.setLong(1, id);
                insert.setString(2, "name " + id);
                insert.setBigDecimal(3, BigDecimal.valueOf(id, 2));
                insert.setObject(4, FIRST_DAY.plusDays(id % 1000));
                insert.addBatch();
                if ((id + 1) % batchRows == 0) {
                    insert.executeBatch();
                }
            }
        }
    }
}
