package dev.tenon.bench;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * One timed phase of {@code ./bench clients}: connections that run joins back to back, beside two writers, unread results and a
 * connection that looks up keys. Every answer is checked, and the unread results are read to their ends afterwards.
 */
final class ClientPhase {
    static final int WRITERS = 2;
    static final int UNREAD_RESULTS = 16;

    private static final int ROWS_PER_INSERT = 100;
    private static final long WRITER_PAUSE_MILLISECONDS = 50;
    private static final long LOOKUP_PAUSE_MILLISECONDS = 10;

    private final String url;
    private final List<ClientWorkload.Join> joins = ClientWorkload.joins();
    private final AtomicInteger startedJoins = new AtomicInteger();
    private final AtomicInteger answeredJoins = new AtomicInteger();
    private final AtomicInteger commits = new AtomicInteger();
    private final Queue<String> failures = new ConcurrentLinkedQueue<>();
    private final List<Double> lookupMillis = new ArrayList<>();
    private volatile boolean joining = true;

    /** @param lookupMillis in ascending order */
    record Outcome(double joinsPerSecond, int commits, List<Double> lookupMillis, List<String> failures) {
        double lookupPercentile(double share) {
            return lookupMillis.isEmpty()
                    ? Double.NaN
                    : lookupMillis.get((int) Math.ceil(share * lookupMillis.size()) - 1);
        }
    }

    private interface Client {
        void run(Connection connection) throws SQLException, InterruptedException;
    }

    ClientPhase(String url) {
        this.url = url;
    }

    /** No join starts after the duration. Throughput counts the time until the last has ended. */
    Outcome run(int connections, Duration duration) throws SQLException, InterruptedException {
        try (Connection idle = DriverManager.getConnection(url)) {
            List<ResultSet> unread = new ArrayList<>();
            for (int result = 0; result < UNREAD_RESULTS; result++) {
                unread.add(idle.createStatement().executeQuery(ClientWorkload.LONG_RESULT));
            }
            List<Thread> background = new ArrayList<>(List.of(start(this::lookUp)));
            IntStream.range(0, WRITERS)
                    .forEach(writer -> background.add(start(connection -> write(connection, "log" + writer))));
            long start = System.nanoTime();
            awaitAll(IntStream.range(0, connections)
                    .mapToObj(unused -> start(connection -> join(connection, start + duration.toNanos())))
                    .toList());
            double seconds = (System.nanoTime() - start) / Race.NANOS_PER_MILLI / 1000;
            joining = false;
            awaitAll(background);
            unread.forEach(this::readToEnd);
            return new Outcome(
                    answeredJoins.get() / seconds,
                    commits.get(),
                    lookupMillis.stream().sorted().toList(),
                    List.copyOf(failures));
        }
    }

    /** The connections draw from one cycle of joins, so the mix does not depend on their number. */
    private void join(Connection connection, long deadline) {
        while (System.nanoTime() - deadline < 0) {
            ClientWorkload.Join join = joins.get(startedJoins.getAndIncrement() % joins.size());
            try (PreparedStatement statement = connection.prepareStatement(join.sql())) {
                check(join.sql(), join.answer(), number(statement));
                answeredJoins.incrementAndGet();
            } catch (SQLException failure) {
                failures.add(failure.toString());
            }
        }
    }

    private void lookUp(Connection connection) throws SQLException, InterruptedException {
        SplittableRandom keys = new SplittableRandom(1);
        try (PreparedStatement lookup = connection.prepareStatement(ClientWorkload.LOOKUP)) {
            while (joining) {
                long key = keys.nextInt(ClientWorkload.ORDERS);
                long start = System.nanoTime();
                lookup.setLong(1, key);
                long total = number(lookup);
                lookupMillis.add((System.nanoTime() - start) / Race.NANOS_PER_MILLI);
                check("the lookup of " + key, ClientWorkload.total(key), total);
                Thread.sleep(LOOKUP_PAUSE_MILLISECONDS);
            }
        }
    }

    private void write(Connection connection, String table) throws SQLException, InterruptedException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("CREATE OR REPLACE TABLE " + table + " (id BIGINT PRIMARY KEY, text VARCHAR)");
            long rows = 0;
            for (; joining; rows += ROWS_PER_INSERT) {
                statement.execute("INSERT INTO %s SELECT range, 'entry ' || range FROM range(%s, %s)"
                        .formatted(table, rows, rows + ROWS_PER_INSERT));
                commits.incrementAndGet();
                Thread.sleep(WRITER_PAUSE_MILLISECONDS);
            }
            try (PreparedStatement count = connection.prepareStatement("SELECT count(*) FROM " + table)) {
                check("the rows of " + table, rows, number(count));
            }
        }
    }

    private void readToEnd(ResultSet result) {
        BitSet right = new BitSet();
        long rows = 0;
        try (result) {
            for (; result.next(); rows++) {
                int id = result.getInt(1);
                right.set(
                        id,
                        result.getLong(2) == ClientWorkload.total(id)
                                && result.getString(3).endsWith(" " + id));
            }
            check("the rows of an unread result", ClientWorkload.ORDERS, rows);
            check("the right rows of an unread result", ClientWorkload.ORDERS, right.cardinality());
        } catch (SQLException failure) {
            failures.add(failure.toString());
        }
    }

    private void check(String what, long expected, long actual) {
        if (actual != expected) {
            failures.add("Expected " + expected + " and got " + actual + " for " + what);
        }
    }

    private Thread start(Client client) {
        Thread thread = new Thread(() -> {
            try (Connection connection = DriverManager.getConnection(url)) {
                client.run(connection);
            } catch (SQLException | InterruptedException | RuntimeException | Error failure) {
                failures.add(failure.toString());
            }
        });
        thread.start();
        return thread;
    }

    private static void awaitAll(List<Thread> threads) throws InterruptedException {
        for (Thread thread : threads) {
            thread.join();
        }
    }

    private static long number(PreparedStatement query) throws SQLException {
        try (ResultSet row = query.executeQuery()) {
            if (!row.next()) {
                throw new SQLException("A query gave no row");
            }
            return row.getLong(1);
        }
    }
}
