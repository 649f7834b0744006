package dev.tenon.bench;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Times a query on the engines alternately, so that a slow period of the machine affects both. The engine that goes first
 * changes with every round, and the answers of every round are compared, outside the timed part.
 *
 * @param reference under a memory limit, a DuckDB without one: it gives the answer where the limited one fails
 */
record Race(List<Engine> engines, @Nullable Engine reference, int warmups, int runs) {
    static final double NANOS_PER_MILLI = 1e6;

    sealed interface Outcome {}

    /** The times are medians. {@code remark} says why the peer has no time, if it took part. */
    record Finished(@Nullable Double tenonMillis, @Nullable Double peerMillis, int rowCount, String remark)
            implements Outcome {}

    record Failed(String reason) implements Outcome {}

    Outcome run(Query query) {
        try {
            return new QueryRounds(query).run();
        } catch (SQLException e) {
            return new Failed(String.valueOf(e.getMessage()));
        }
    }

    /** Runs one of the warm-up rounds for all queries now, so that the JIT compiler has seen them all before any is timed. */
    Race afterFirstPass(List<Query> queries) {
        if (warmups < 2) {
            return this;
        }
        queries.forEach(new Race(engines, reference, 0, 1)::run);
        return new Race(engines, reference, warmups - 1, runs);
    }

    static double median(List<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    /** All rounds of one query. */
    private final class QueryRounds {
        private final Query query;
        private final List<Engine> turns = new ArrayList<>(engines);
        private final Map<Engine.Kind, List<Double>> millis = new EnumMap<>(Engine.Kind.class);
        private final Map<Engine.Kind, Answer> answers = new EnumMap<>(Engine.Kind.class);
        private String remark = "";
        private @Nullable AnswerCheck check;

        QueryRounds(Query query) {
            this.query = query;
        }

        Outcome run() throws SQLException {
            for (int round = 0; round < warmups + runs; round++) {
                for (Engine engine : List.copyOf(turns)) {
                    takeTurn(engine);
                }
                Optional<String> difference = difference();
                if (difference.isPresent()) {
                    return new Failed("wrong answer: " + difference.get());
                }
                Collections.reverse(turns);
            }
            Map<Engine.Kind, Double> medians = new EnumMap<>(Engine.Kind.class);
            millis.forEach((kind, times) -> medians.put(kind, median(times.subList(warmups, times.size()))));
            return new Finished(
                    medians.get(Engine.Kind.TENON),
                    medians.get(Engine.Kind.DUCKDB),
                    answers.values().iterator().next().rows().size(),
                    remark);
        }

        private void takeTurn(Engine engine) throws SQLException {
            try {
                engine.prepare(query);
                long start = System.nanoTime();
                answers.put(engine.kind(), engine.fetch(query.sqlFor(engine.kind())));
                double elapsed = (System.nanoTime() - start) / NANOS_PER_MILLI;
                millis.computeIfAbsent(engine.kind(), kind -> new ArrayList<>()).add(elapsed);
            } catch (SQLException e) {
                String failure = engine.kind().title() + " failed: " + e.getMessage();
                if (reference == null || engine.kind() != Engine.Kind.DUCKDB) {
                    throw new SQLException(failure, e);
                }
                remark = failure.lines().findFirst().orElseThrow();
                turns.remove(engine);
                millis.remove(engine.kind());
                reference.prepare(query);
                answers.put(engine.kind(), reference.fetch(query.duckDbSql()));
            }
        }

        private Optional<String> difference() throws SQLException {
            Answer actual = answers.get(Engine.Kind.TENON);
            Answer expected = answers.get(Engine.Kind.DUCKDB);
            if (actual == null || expected == null) {
                return Optional.empty();
            }
            if (check == null) {
                check = new AnswerCheck(
                        query,
                        reference != null
                                ? reference
                                : engines.stream()
                                        .filter(engine -> engine.kind() == Engine.Kind.DUCKDB)
                                        .findFirst()
                                        .orElseThrow());
            }
            return check.difference(actual, expected);
        }
    }
}
