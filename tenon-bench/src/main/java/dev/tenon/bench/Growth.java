package dev.tenon.bench;

import java.io.PrintWriter;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.Locale;

/** Times each {@link GrowthCase} beside DuckDB, and shows how Tenon's work grows from a tenth of the rows. */
record Growth(int threads, int warmups, int runs, boolean withDuckDb, PrintWriter out) {
    /** DuckDB would take hours on some. */
    private static final int DUCKDB_SECONDS = 10;

    /** Returns whether all answers are right. */
    boolean run() throws SQLException {
        boolean passed = true;
        out.printf("%-24s %12s %10s %12s%n", "query", "work growth", "Tenon ms", "DuckDB ms");
        for (GrowthCase each : GrowthCase.all()) {
            try (Engine tenon = new Engine(Engine.Kind.TENON)) {
                tenon.execute("SET threads = " + threads);
                each.createTable(tenon, GrowthCase.ROWS / 10);
                double work = (double) each.work(tenon);
                each.createTable(tenon, GrowthCase.ROWS);
                String answer = each.run(tenon);
                passed &= answer.equals(each.answer());
                out.printf(
                        Locale.ROOT,
                        "%-24s %12.1f %10.0f %12s%s%n",
                        each.name(),
                        (double) each.work(tenon) / work,
                        tenon.millis(each.sql(), warmups, runs),
                        withDuckDb ? duckDbMillis(each) : "-",
                        answer.equals(each.answer()) ? "" : "  wrong answer: " + answer);
            }
        }
        return passed;
    }

    /** The time of one run. */
    private String duckDbMillis(GrowthCase each) throws SQLException {
        try (Engine duckDb = new Engine(Engine.Kind.DUCKDB);
                Statement statement = duckDb.connection().createStatement()) {
            duckDb.execute("SET threads = " + threads);
            each.createTable(duckDb, GrowthCase.ROWS);
            statement.setQueryTimeout(DUCKDB_SECONDS);
            long start = System.nanoTime();
            statement.execute(each.sql());
            return String.format(Locale.ROOT, "%.0f", (double) (System.nanoTime() - start) / Race.NANOS_PER_MILLI);
        } catch (SQLTimeoutException tooSlow) {
            return "over " + DUCKDB_SECONDS * 1000;
        }
    }
}
