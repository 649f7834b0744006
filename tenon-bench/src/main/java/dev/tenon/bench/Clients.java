package dev.tenon.bench;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code ./bench clients}: throughput and lookup latency with many connections, beside those with two, on one stored database. */
record Clients(int connections, Duration duration, Map<String, String> settings, PrintWriter out) {
    private static final int BASELINE_CONNECTIONS = 2;
    private static final int WARM_UP_SHARE = 4;
    private static final int FAILURES_SHOWN = 5;

    /** Returns whether every statement gave the right answer. */
    boolean run() throws IOException, SQLException, InterruptedException {
        Path folder = Files.createTempDirectory("tenon-clients");
        String url = "jdbc:tenon:" + folder
                + settings.entrySet().stream()
                        .map(setting -> setting.getKey() + "=" + setting.getValue())
                        .collect(Collectors.joining("&", "?", ""));
        try (Connection owner = DriverManager.getConnection(url);
                Statement statement = owner.createStatement()) {
            ClientWorkload.load(statement);
            return measure(url);
        } finally {
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }

    private boolean measure(String url) throws SQLException, InterruptedException {
        out.printf(
                "Mixed joins for %d s, beside %d writers and %d unread results; heap %d MB, %d cores%n",
                duration.toSeconds(),
                ClientPhase.WRITERS,
                ClientPhase.UNREAD_RESULTS,
                Runtime.getRuntime().maxMemory() >> 20,
                Runtime.getRuntime().availableProcessors());
        ClientPhase.Outcome warmUp = new ClientPhase(url).run(BASELINE_CONNECTIONS, duration.dividedBy(WARM_UP_SHARE));
        out.println("connections  joins/s  commits  failures  lookups   p50 ms   p95 ms   p99 ms   max ms");
        ClientPhase.Outcome few = phase(url, BASELINE_CONNECTIONS);
        ClientPhase.Outcome many = phase(url, connections);
        out.printf(
                Locale.ROOT,
                "Throughput with %d connections is %.2f of that with %d%n",
                connections,
                many.joinsPerSecond() / few.joinsPerSecond(),
                BASELINE_CONNECTIONS);
        List<String> failures = Stream.of(warmUp, few, many)
                .flatMap(outcome -> outcome.failures().stream())
                .toList();
        failures.stream().distinct().limit(FAILURES_SHOWN).forEach(failure -> out.println("FAILED: " + failure));
        return failures.isEmpty();
    }

    private ClientPhase.Outcome phase(String url, int count) throws SQLException, InterruptedException {
        ClientPhase.Outcome outcome = new ClientPhase(url).run(count, duration);
        out.printf(
                Locale.ROOT,
                "%11d %8.1f %8d %9d %8d %8.1f %8.1f %8.1f %8.1f%n",
                count,
                outcome.joinsPerSecond(),
                outcome.commits(),
                outcome.failures().size(),
                outcome.lookupMillis().size(),
                outcome.lookupPercentile(0.5),
                outcome.lookupPercentile(0.95),
                outcome.lookupPercentile(0.99),
                outcome.lookupPercentile(1));
        return outcome;
    }
}
