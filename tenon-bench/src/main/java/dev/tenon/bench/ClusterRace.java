package dev.tenon.bench;

import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Runs a query on Tenon and on Spark SQL in turns. Tenon's answers must be DuckDB's. Spark SQL rounds decimals in its own
 * way, so only the number of its rows is checked.
 *
 * @param spark null if Tenon runs alone
 */
record ClusterRace(Engine tenon, @Nullable SparkSql spark, Engine duckDb, int warmups, int runs) {
    /** The timeout for Spark SQL, which has only nested loops for some joins. A query that reaches it is left out of the mean. */
    private static final Duration TIMEOUT = Duration.ofSeconds(60);

    Race.Outcome run(Query query) {
        try {
            return new Heat(query).run();
        } catch (SQLException failure) {
            return new Race.Failed(String.valueOf(failure.getMessage()));
        }
    }

    private final class Heat {
        private final Query query;
        private final Answer expected;
        private final AnswerCheck check;
        private final List<Double> ofTenon = new ArrayList<>();
        private final List<Double> ofSpark = new ArrayList<>();
        private String remark = "";

        Heat(Query query) throws SQLException {
            duckDb.prepare(query);
            this.query = query;
            this.expected = duckDb.fetch(query.duckDbSql());
            this.check = new AnswerCheck(query, duckDb);
        }

        Race.Outcome run() throws SQLException {
            for (int turn = 0; turn < 2 * (warmups + runs); turn++) {
                // Tenon, Spark; then Spark, Tenon.
                if (turn % 2 == turn / 2 % 2) {
                    runTenon();
                } else if (spark != null && remark.isEmpty()) {
                    runSpark(spark);
                }
            }
            return new Race.Finished(
                    median(ofTenon),
                    spark == null || !remark.isEmpty() ? null : median(ofSpark),
                    expected.rows().size(),
                    remark);
        }

        private void runTenon() throws SQLException {
            tenon.prepare(query);
            long start = System.nanoTime();
            Answer actual = tenon.fetch(query.sql());
            ofTenon.add((System.nanoTime() - start) / Race.NANOS_PER_MILLI);
            Optional<String> difference = check.difference(actual, expected);
            if (difference.isPresent()) {
                throw new SQLException("wrong answer: " + difference.get());
            }
        }

        private void runSpark(SparkSql peer) {
            try {
                peer.prepare(query);
                long start = System.nanoTime();
                int rows = peer.fetch(query.sql(), TIMEOUT).size();
                ofSpark.add((System.nanoTime() - start) / Race.NANOS_PER_MILLI);
                remark = rows == expected.rows().size() ? "" : "Spark SQL gives " + rows + " rows";
            } catch (SQLException failure) {
                remark = String.valueOf(failure.getMessage());
            }
        }

        private double median(List<Double> millis) {
            return Race.median(millis.subList(warmups, millis.size()));
        }
    }
}
