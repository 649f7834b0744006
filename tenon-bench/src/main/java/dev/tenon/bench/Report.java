package dev.tenon.bench;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Prints the table of one suite on one source, a line as each query ends. */
final class Report {
    private static final String LINE = "%-22s %9s %11s %11s %7s";

    private final PrintWriter out;
    private final boolean timed;
    private final List<Double> ratios = new ArrayList<>();
    private final List<String> failures = new ArrayList<>();
    private final Map<Engine.Kind, Double> totals = new EnumMap<>(Engine.Kind.class);

    /** @param timed whether to print times, or only that the answers agree */
    Report(PrintWriter out, boolean timed) {
        this.out = out;
        this.timed = timed;
    }

    void begin(String title) {
        print("%n%s", title);
        if (timed) {
            print(LINE, "query", "rows", "Tenon ms", "DuckDB ms", "ratio");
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
        Map<Engine.Kind, Double> millis = finished.medianMillis();
        millis.forEach((kind, time) -> totals.merge(kind, time, Double::sum));
        Double tenon = millis.get(Engine.Kind.TENON);
        Double duckDb = millis.get(Engine.Kind.DUCKDB);
        Double ratio = tenon == null || duckDb == null ? null : tenon / duckDb;
        if (ratio != null) {
            ratios.add(ratio);
        }
        print(LINE, query.name(), finished.rowCount(), cell("%.1f", tenon), cell("%.1f", duckDb), cell("%.2f", ratio));
        if (!finished.remark().isEmpty()) {
            print("  %s", finished.remark());
        }
    }

    void end() {
        if (!totals.isEmpty()) {
            print(
                    LINE,
                    "total",
                    "",
                    cell("%.1f", totals.get(Engine.Kind.TENON)),
                    cell("%.1f", totals.get(Engine.Kind.DUCKDB)),
                    "");
        }
        if (!ratios.isEmpty()) {
            double meanLogarithm = ratios.stream().mapToDouble(Math::log).sum() / ratios.size();
            print("Geometric mean of Tenon / DuckDB over %d queries: %.2f", ratios.size(), Math.exp(meanLogarithm));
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
