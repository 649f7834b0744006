package dev.tenon.bench;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Runs queries on one engine in a child JVM, to measure cold run times and peak memory. */
record NewJvm(Engine.Kind kind, DataSet data, Source source, int threads, List<Query> queries) {
    private static final long BYTES_PER_KILOBYTE = 1024;

    /**
     * @param millis of each run of each query
     * @param peakBytes by how much the process grew, at most, after the engine had been opened; 0 where Linux does not say
     */
    record Outcome(List<Double> millis, long peakBytes) {}

    /** Empty if a query fails. Without {@code maySpill}, a query that spills fails. */
    Optional<Outcome> run(long heapMegabytes, int runs, boolean maySpill) throws IOException {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx" + heapMegabytes + "m",
                        "-cp",
                        System.getProperty("java.class.path"),
                        NewJvm.class.getName(),
                        kind.name(),
                        data.folder().toString(),
                        source.name(),
                        Integer.toString(threads),
                        Integer.toString(runs),
                        Boolean.toString(maySpill))
                .redirectError(maySpill ? ProcessBuilder.Redirect.INHERIT : ProcessBuilder.Redirect.DISCARD)
                .start();
        try (ObjectOutputStream input = new ObjectOutputStream(process.getOutputStream())) {
            input.writeObject(queries.toArray(Query[]::new));
        }
        List<String> lines = process.inputReader().lines().toList();
        if (process.onExit().join().exitValue() != 0) {
            return Optional.empty();
        }
        return Optional.of(new Outcome(
                lines.subList(0, lines.size() - 1).stream().map(Double::valueOf).toList(),
                Long.parseLong(lines.get(lines.size() - 1))));
    }

    public static void main(String[] arguments) throws IOException, SQLException, ClassNotFoundException {
        Query[] queries = (Query[]) new ObjectInputStream(System.in).readObject();
        try (Engine engine = new Engine(Engine.Kind.valueOf(arguments[0]))) {
            long before = processBytes("VmRSS:");
            if (!Boolean.parseBoolean(arguments[5])) {
                // A folder cannot be created under a file, so any spill fails.
                engine.execute("SET temp_directory = "
                        + SqlText.literal(new DataSet(Path.of(arguments[1]))
                                .filesByTable()
                                .values()
                                .iterator()
                                .next()
                                .resolve("spills")));
            }
            engine.load(
                    new DataSet(Path.of(arguments[1])), Source.valueOf(arguments[2]), Integer.parseInt(arguments[3]));
            for (Query query : queries) {
                engine.prepare(query);
                for (int run = Integer.parseInt(arguments[4]); run > 0; run--) {
                    System.out.println(engine.millis(query.sqlFor(engine.kind()), 0, 1));
                }
            }
            System.out.println(processBytes("VmHWM:") - before);
        }
    }

    private static long processBytes(String label) throws IOException {
        Path status = Path.of("/proc/self/status");
        return Files.exists(status)
                ? Files.readAllLines(status).stream()
                        .filter(line -> line.startsWith(label))
                        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) * BYTES_PER_KILOBYTE)
                        .sum()
                : 0;
    }
}
