package dev.tenon.bench;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Prints the results of one suite on one source as a table, one line as each query ends. */
final class Report {
    private static final String TENON = Engine.Kind.TENON.title();
    private static final String LINE = "%-22s %9s %11s %12s %7s";

    private final PrintWriter out;
    private final boolean timed;
    private final List<Double> ratios = new ArrayList<>();
    private final List<String> failures = new ArrayList<>();
    private final String peer;
    private final Map<String, Double> totals = new HashMap<>();

    /** @param timed whether to print times, or only that the answers agree */
    Report(PrintWriter out, String peer, boolean timed) {
        this.peer = peer;
        this.out = out;
        this.timed = timed;
    }

    void begin(String title) {
        print("%n%s", title);
        if (timed) {
            print(LINE, "query", "rows", "Tenon ms", peer + " ms", "ratio");
        }
    }

    void add(Query query, Race.Outcome outcome) {
        if (outcome instanceof Race.Failed failed) {
            failures.add(query.name());
            print("%-22s %s", query.name(), failed.reason());
        } else if (outcome instanceof Race.Finished finished) {
            if (timed) {
                addTimes(query, finished);
            } else {
                print("%-22s ok, %d rows", query.name(), finished.rowCount());
            }
        }
    }

    private void addTimes(Query query, Race.Finished finished) {
        Double tenon = finished.tenonMillis();
        Double other = finished.peerMillis();
        Optional.ofNullable(tenon).ifPresent(time -> totals.merge(TENON, time, Double::sum));
        Optional.ofNullable(other).ifPresent(time -> totals.merge(peer, time, Double::sum));
        Double ratio = tenon == null || other == null ? null : tenon / other;
        if (ratio != null) {
            ratios.add(ratio);
        }
        print(LINE, query.name(), finished.rowCount(), cell("%.1f", tenon), cell("%.1f", other), cell("%.2f", ratio));
        if (!finished.remark().isEmpty()) {
            print("  %s", finished.remark());
        }
    }

    void end() {
        if (!totals.isEmpty()) {
            print(LINE, "total", "", cell("%.1f", totals.get(TENON)), cell("%.1f", totals.get(peer)), "");
        }
        if (!ratios.isEmpty()) {
            double meanLogarithm = ratios.stream().mapToDouble(Math::log).sum() / ratios.size();
            print("Geometric mean of Tenon / %s over %d queries: %.2f", peer, ratios.size(), Math.exp(meanLogarithm));
        }
        if (!passed()) {
            print("FAILED: %s", String.join(", ", failures));
        }
    }

    boolean passed() {
        return failures.isEmpty();
    }

    private static String cell(String format, @Nullable Double value) {
        return value == null ? "-" : String.format(Locale.ROOT, format, value);
    }

    @SuppressWarnings("AnnotateFormatMethod") // the annotation would make Error Prone a compile-time dependency
    private void print(String format, Object... values) {
        out.println(String.format(Locale.ROOT, format, values));
        out.flush();
    }
}
