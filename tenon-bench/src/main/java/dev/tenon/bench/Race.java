package dev.tenon.bench;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Runs a query on the engines in turns, so that a slow spell of the machine falls on both. The engine that starts
 * changes with every round, and the answers of every round are compared, outside the timed part.
 */
record Race(List<Engine> engines, int warmups, int runs) {
    private static final double NANOS_PER_MILLI = 1e6;

    sealed interface Outcome {}

    record Finished(Map<Engine.Kind, Double> medianMillis, int rowCount) implements Outcome {}

    record Failed(String reason) implements Outcome {}

    Outcome run(Query query) {
        Map<Engine.Kind, List<Double>> millis = new EnumMap<>(Engine.Kind.class);
        Map<Engine.Kind, Answer> answers = new EnumMap<>(Engine.Kind.class);
        List<Engine> turns = new ArrayList<>(engines);
        for (int round = 0; round < warmups + runs; round++) {
            for (Engine engine : turns) {
                try {
                    engine.prepare(query);
                    long start = System.nanoTime();
                    answers.put(engine.kind(), engine.fetch(query.sql()));
                    double elapsed = (System.nanoTime() - start) / NANOS_PER_MILLI;
                    millis.computeIfAbsent(engine.kind(), kind -> new ArrayList<>())
                            .add(elapsed);
                } catch (SQLException e) {
                    return new Failed(engine.kind().title() + " failed: " + e.getMessage());
                }
            }
            Optional<String> difference = difference(answers, query);
            if (difference.isPresent()) {
                return new Failed("wrong answer: " + difference.get());
            }
            Collections.reverse(turns);
        }
        Map<Engine.Kind, Double> medians = new EnumMap<>(Engine.Kind.class);
        millis.forEach((kind, times) -> medians.put(kind, median(times.subList(warmups, times.size()))));
        return new Finished(medians, answers.values().iterator().next().rows().size());
    }

    private static Optional<String> difference(Map<Engine.Kind, Answer> answers, Query query) {
        Answer actual = answers.get(Engine.Kind.TENON);
        Answer expected = answers.get(Engine.Kind.DUCKDB);
        return actual == null || expected == null
                ? Optional.empty()
                : actual.differenceFrom(expected, query::isOrderedBy);
    }

    static double median(List<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }
}
