package dev.tenon.bench;

import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Measures each engine's speedup on several threads over one thread, by query. */
record Scaling(List<Engine> engines, int threads, int warmups, int runs, PrintWriter out) {
    void run(List<Query> queries) throws SQLException {
        double[] logarithms = new double[engines.size()];
        out.printf("%-22s", "query");
        engines.forEach(engine ->
                out.printf(" %20s %10s %8s", engine.kind().title() + " ms, 1 thread", threads + " threads", "speedup"));
        for (Query query : queries) {
            out.printf("%n%-22s", query.name());
            for (int engine = 0; engine < engines.size(); engine++) {
                logarithms[engine] += Math.log(speedup(engines.get(engine), query));
            }
            out.flush();
        }
        out.println();
        for (int engine = 0; engine < engines.size(); engine++) {
            out.printf(
                    Locale.ROOT,
                    "Geometric mean of %s's speedups: %.2f%n",
                    engines.get(engine).kind().title(),
                    Math.exp(logarithms[engine] / queries.size()));
        }
    }

    private double speedup(Engine engine, Query query) throws SQLException {
        List<Double> alone = new ArrayList<>();
        List<Double> together = new ArrayList<>();
        engine.prepare(query);
        engine.execute("SET threads = " + threads);
        for (int run = 0; run < warmups; run++) {
            engine.fetch(query.sqlFor(engine.kind()));
        }
        for (int turn = 0; turn < 2 * runs; turn++) {
            // One, many, many, one: each goes first in every other round.
            boolean many = (turn + 1) / 2 % 2 == 1;
            engine.execute("SET threads = " + (many ? threads : 1));
            (many ? together : alone).add(engine.millis(query.sqlFor(engine.kind()), 0, 1));
        }
        double speedup = Race.median(alone) / Race.median(together);
        out.printf(Locale.ROOT, " %20.1f %10.1f %8.2f", Race.median(alone), Race.median(together), speedup);
        return speedup;
    }
}
