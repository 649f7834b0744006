package dev.tenon.bench;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;

/** Measures a suite in new JVMs: the time of each query's first run, and the smallest heap that runs all queries. */
record Footprint(DataSet data, Source source, int threads, PrintWriter out) {
    private static final int MEGABYTE = 1 << 20;
    private static final long MIN_HEAP_MEGABYTES = 32;

    /** The search for the least heap ends when it is known to within this factor. */
    private static final double PRECISION = 1.15;

    /** Each query gets a new JVM for each engine. The warm time is the median of the runs after the warm-up ones. */
    void firstRuns(List<Query> queries, int warmups, int runs) throws IOException {
        double[] logarithms = new double[2];
        out.printf("%-22s %15s %8s %16s %8s%n", "query", "Tenon first ms", "warm", "DuckDB first ms", "warm");
        for (Query query : queries) {
            List<Double> tenon = times(Engine.Kind.TENON, query, 1 + warmups + runs);
            List<Double> duckDb = times(Engine.Kind.DUCKDB, query, 1 + warmups + runs);
            double warm = Race.median(tenon.subList(1 + warmups, tenon.size()));
            out.printf(
                    Locale.ROOT,
                    "%-22s %15.1f %8.1f %16.1f %8.1f%n",
                    query.name(),
                    tenon.get(0),
                    warm,
                    duckDb.get(0),
                    Race.median(duckDb.subList(1 + warmups, duckDb.size())));
            out.flush();
            logarithms[0] += Math.log(tenon.get(0) / warm);
            logarithms[1] += Math.log(tenon.get(0) / duckDb.get(0));
        }
        out.printf(
                Locale.ROOT,
                "Geometric mean of Tenon's first run over its warm one: %.2f; over DuckDB's first: %.2f%n",
                Math.exp(logarithms[0] / queries.size()),
                Math.exp(logarithms[1] / queries.size()));
    }

    /** Bisects between a heap that is too small and one that is enough, starting at DuckDB's peak. */
    boolean leastHeap(List<Query> queries) throws IOException {
        long peak = new NewJvm(Engine.Kind.DUCKDB, data, source, threads, queries)
                        .run(ownHeap(), 1, true)
                        .orElseThrow()
                        .peakBytes()
                / MEGABYTE;
        NewJvm tenon = new NewJvm(Engine.Kind.TENON, data, source, threads, queries);
        long tooSmall = 0;
        long enough = 0;
        for (long heap = Math.max(MIN_HEAP_MEGABYTES, peak);
                enough == 0 || enough > Math.max(MIN_HEAP_MEGABYTES, tooSmall * PRECISION); ) {
            boolean fits = tenon.run(heap, 1, false).isPresent();
            out.printf("-Xmx%dm %s%n", heap, fits ? "is enough" : "spills");
            out.flush();
            if (!fits && heap > ownHeap()) {
                return false;
            }
            enough = fits ? heap : enough;
            tooSmall = fits ? tooSmall : heap;
            heap = enough == 0
                    ? 2 * heap
                    : tooSmall == 0
                            ? Math.max(MIN_HEAP_MEGABYTES, heap / 2)
                            : (long) Math.sqrt((double) enough * tooSmall);
        }
        out.printf(
                Locale.ROOT,
                "Tenon's least heap is %d MB, and DuckDB's peak %d MB: %.2f%n",
                enough,
                peak,
                (double) enough / peak);
        return true;
    }

    private List<Double> times(Engine.Kind kind, Query query, int runs) throws IOException {
        return new NewJvm(kind, data, source, threads, List.of(query))
                .run(ownHeap(), runs, true)
                .orElseThrow()
                .millis();
    }

    private static long ownHeap() {
        return Runtime.getRuntime().maxMemory() / MEGABYTE;
    }
}
