package dev.tenon.bench;

import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Runs ADVISE on each query, and measures the overhead of {@code enable_profile}. */
record AdviceCheck(Engine tenon, int warmups, int runs, PrintWriter out) {
    /** Returns whether there were no findings. */
    boolean run(List<Query> queries) throws SQLException {
        out.printf("%-18s %12s %12s %6s%n", "query", "plain ms", "profiled ms", "ratio");
        double logarithms = 0;
        int findings = 0;
        for (Query query : queries) {
            tenon.prepare(query);
            logarithms += Math.log(profileRatio(query));
            for (List<?> finding : tenon.fetch("ADVISE\n" + query.sql()).rows()) {
                out.printf("  %s: %s%n", finding.get(0), finding.get(3));
                findings++;
            }
            out.flush();
        }
        out.printf(
                Locale.ROOT,
                "%d findings; geometric mean of profiled / plain: %.3f%n",
                findings,
                Math.exp(logarithms / queries.size()));
        return findings == 0;
    }

    private double profileRatio(Query query) throws SQLException {
        List<Double> plain = new ArrayList<>();
        List<Double> profiled = new ArrayList<>();
        for (int turn = 0; turn < 2 * (warmups + runs); turn++) {
            // Off, on, on, off: each goes first in every other round.
            boolean on = (turn + 1) / 2 % 2 == 1;
            tenon.execute("SET enable_profile = " + on);
            (on ? profiled : plain).add(tenon.millis(query.sql(), 0, 1));
        }
        double without = Race.median(plain.subList(warmups, plain.size()));
        double with = Race.median(profiled.subList(warmups, profiled.size()));
        out.printf(Locale.ROOT, "%-18s %12.1f %12.1f %6.2f%n", query.name(), without, with, with / without);
        return with / without;
    }
}
