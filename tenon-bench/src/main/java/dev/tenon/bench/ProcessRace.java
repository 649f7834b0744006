package dev.tenon.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * Times a query as a whole new process of each engine's command line, from its start to its exit. The engines take turns, as in a
 * {@link Race}. They print values differently, so only the numbers of lines are compared.
 *
 * @param tenon the launcher; likewise {@code duckDb}
 */
record ProcessRace(String tenon, String duckDb, DataSet data, Source source, int threads, int warmups, int runs) {
    Race.Outcome run(Query query) throws IOException {
        List<Engine.Kind> turns = new ArrayList<>(List.of(Engine.Kind.values()));
        Map<Engine.Kind, List<Double>> millis = new EnumMap<>(Engine.Kind.class);
        Map<Engine.Kind, Long> lines = new EnumMap<>(Engine.Kind.class);
        Path script = Files.createTempFile("query", ".sql");
        try {
            for (int round = 0; round < warmups + runs; round++) {
                for (Engine.Kind kind : turns) {
                    Files.writeString(script, script(query, kind));
                    long start = System.nanoTime();
                    Process process = start(kind, script);
                    lines.put(kind, process.inputReader().lines().count());
                    if (process.onExit().join().exitValue() != 0) {
                        return new Race.Failed(kind.title() + " failed");
                    }
                    millis.computeIfAbsent(kind, first -> new ArrayList<>())
                            .add((System.nanoTime() - start) / Race.NANOS_PER_MILLI);
                }
                Collections.reverse(turns);
            }
        } finally {
            Files.delete(script);
        }
        if (lines.values().stream().distinct().count() > 1) {
            return new Race.Failed("wrong answer: the lines are " + lines);
        }
        Map<Engine.Kind, Double> medians = new EnumMap<>(Engine.Kind.class);
        millis.forEach((kind, times) -> medians.put(kind, Race.median(times.subList(warmups, times.size()))));
        int rows = Math.toIntExact(lines.values().iterator().next() - 1);
        return new Race.Finished(medians.get(Engine.Kind.TENON), medians.get(Engine.Kind.DUCKDB), rows, "");
    }

    private Process start(Engine.Kind kind, Path script) throws IOException {
        List<String> command = kind == Engine.Kind.TENON
                ? List.of(tenon, "--format", "csv", "-f", script.toString())
                : List.of(duckDb, "-bail", "-csv", "-f", script.toString());
        return new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    private String script(Query query, Engine.Kind kind) throws IOException {
        List<String> statements = new ArrayList<>(List.of("SET threads = " + threads));
        data.filesByTable().forEach((table, file) -> statements.add(source.define(table, file)));
        statements.addAll(query.setup());
        statements.add(query.sqlFor(kind));
        return String.join(";\n", statements) + ";\n";
    }
}
