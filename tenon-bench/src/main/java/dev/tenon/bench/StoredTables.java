package dev.tenon.bench;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Benchmarks stored tables on the join suite's sales and accounts: loading them, against DuckDB; an index join against a hash
 * join; and a colocated join against one without buckets. The databases are created afresh in each run.
 */
record StoredTables(DataSet data, int threads, int warmups, int runs, PrintWriter out) {
    private static final List<Integer> OUTER_ROWS =
            List.of(10, 100, 1_000, 3_000, 10_000, 20_000, 40_000, 80_000, 160_000);
    private static final Pattern PEAK_MEMORY = Pattern.compile("peak\\s+memory\\s+([\\d.]+\\w+)");

    /** A sale's code is unique, and uncorrelated with its position in the table. */
    private static final String CODE = "id * 2654435761 % 4294967296";

    private static final String SALES =
            "SELECT id, " + CODE + " AS code, account_id, product_id, sold_on, amount FROM sale";
    private static final String BUCKETS =
            " DISTRIBUTED BY HASH(%s) BUCKETS 32 PROPERTIES ('colocate_with' = 'accounts')";

    /** Returns whether the compared plans gave the same answers. */
    boolean run() throws IOException, SQLException {
        Path folder = Files.createTempDirectory(data.folder().getParent(), "stored");
        try (Engine tenon =
                        new Engine(Engine.Kind.TENON, folder.resolve("tenon").toString());
                Engine duckDb = new Engine(
                        Engine.Kind.DUCKDB, folder.resolve("duckdb.db").toString())) {
            tenon.load(data, Source.FILES, threads);
            duckDb.load(data, Source.FILES, threads);
            loads(tenon, duckDb);
            boolean passed = indexJoins(tenon);
            passed &= batches(tenon);
            return colocation(tenon) && passed;
        } finally {
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }

    /** One run of each, after a short one to warm up. DuckDB's times include the checkpoint that puts its data in place. */
    private void loads(Engine tenon, Engine duckDb) throws SQLException {
        for (Engine engine : List.of(tenon, duckDb)) {
            engine.execute("CREATE TABLE warm AS " + SALES
                    + " WHERE id % 10 = 0; CREATE INDEX by_warm ON warm (code); DROP TABLE warm");
        }
        out.printf("%n%-44s %11s %11s %7s%n", "Loading", "Tenon ms", "DuckDB ms", "ratio");
        String plain = "CREATE TABLE plain AS " + SALES;
        String keyed =
                "CREATE TABLE keyed (id BIGINT PRIMARY KEY, code BIGINT, account_id BIGINT, product_id BIGINT, sold_on DATE, amount DECIMAL(12, 2));"
                        + " INSERT INTO keyed " + SALES;
        String index = "CREATE INDEX by_code ON plain (code)";
        load("the sales, as they come", tenon, plain, duckDb, plain);
        load("with a primary key", tenon, keyed, duckDb, keyed);
        load(
                "in 32 buckets (DuckDB: sorted by bucket)",
                tenon,
                "CREATE TABLE bucketed" + BUCKETS.formatted("account_id") + " AS " + SALES,
                duckDb,
                "CREATE TABLE bucketed AS " + SALES + " ORDER BY hash(account_id) % 32");
        load("a secondary index", tenon, index, duckDb, index);
    }

    private void load(String what, Engine tenon, String sql, Engine duckDb, String duckDbSql) throws SQLException {
        long start = System.nanoTime();
        tenon.execute(sql);
        long middle = System.nanoTime();
        duckDb.execute(duckDbSql + "; CHECKPOINT");
        row(what, (middle - start) / Race.NANOS_PER_MILLI, (System.nanoTime() - middle) / Race.NANOS_PER_MILLI, "");
    }

    private boolean indexJoins(Engine tenon) throws SQLException {
        out.printf(
                "%n%-44s %11s %11s %7s  %s%n",
                "Outer rows, by an index that does not cover",
                "hash ms",
                "index ms",
                "ratio",
                "the optimizer's choice");
        boolean passed = true;
        for (int rows : OUTER_ROWS) {
            String chosen = plan(tenon, "EXPLAIN " + lookups(tenon, rows, "")).contains("INDEX NESTED LOOP JOIN")
                    ? "index"
                    : "hash";
            passed &= compare(
                    tenon,
                    "%,d".formatted(rows),
                    lookups(tenon, rows, "USE_HASH(s)"),
                    lookups(tenon, rows, "USE_NL(s)"),
                    chosen);
        }
        return passed;
    }

    private boolean batches(Engine tenon) throws SQLException {
        out.printf("%n%-44s %11s %11s %7s%n", "Outer rows, by rescan_batch_size", "1: ms", "8192: ms", "ratio");
        boolean passed = true;
        for (int rows : List.of(1_000, 20_000)) {
            passed &= compare(
                    tenon,
                    "%,d".formatted(rows),
                    lookups(tenon, rows, "USE_NL(s) SET_VAR(rescan_batch_size = 1)"),
                    lookups(tenon, rows, "USE_NL(s)"),
                    "");
        }
        return passed;
    }

    /** The query that joins {@code rows} codes, spread over all sales, to the sales table and reads two of its other columns. */
    private static String lookups(Engine tenon, int rows, String hints) throws SQLException {
        tenon.execute(
                "CREATE TEMP TABLE IF NOT EXISTS wanted%d AS SELECT %s AS code FROM (SELECT range * 7368787 %% (SELECT count(*) FROM plain) AS id FROM range(%d))"
                        .formatted(rows, CODE, rows));
        return "SELECT /*+ %s */ count(*), sum(s.amount), max(s.product_id) FROM wanted%d w JOIN plain s ON s.code = w.code"
                .formatted(hints, rows);
    }

    private boolean colocation(Engine tenon) throws SQLException {
        tenon.execute("CREATE TABLE plain_account AS SELECT id, email, credit FROM account");
        tenon.execute("CREATE TABLE bucketed_account" + BUCKETS.formatted("id") + " AS FROM plain_account");
        String join =
                "SELECT count(*), sum(s.amount + a.credit), max(a.email) FROM %1$s s JOIN %1$s_account a ON a.id = s.account_id";
        out.printf(
                "%n%-44s %11s %11s %7s  %s%n",
                "Sales joined to accounts", "plain ms", "colocated", "ratio", "the join's peak memory");
        String memory = peakMemory(tenon, join.formatted("plain")) + ", colocated "
                + peakMemory(tenon, join.formatted("bucketed"));
        return compare(tenon, "in 32 buckets", join.formatted("plain"), join.formatted("bucketed"), memory);
    }

    private static String peakMemory(Engine tenon, String sql) throws SQLException {
        String plan = plan(tenon, "EXPLAIN ANALYZE " + sql);
        Matcher peak = PEAK_MEMORY.matcher(plan);
        return peak.find(plan.indexOf(" JOIN ")) ? peak.group(1) : "unknown";
    }

    private static String plan(Engine tenon, String sql) throws SQLException {
        return tenon.fetch(sql).rows().stream()
                .map(row -> String.valueOf(row.get(0)))
                .collect(Collectors.joining("\n"));
    }

    private boolean compare(Engine tenon, String what, String one, String other, String note) throws SQLException {
        Optional<String> difference = tenon.fetch(other).differenceFrom(tenon.fetch(one), column -> false);
        row(
                what,
                warmMillis(tenon, one),
                warmMillis(tenon, other),
                difference.map(text -> "WRONG: " + text).orElse(note));
        return difference.isEmpty();
    }

    /** A few runs of a query of milliseconds leave most of its code uncompiled, so the warm-up runs fill half a second each. */
    private double warmMillis(Engine tenon, String sql) throws SQLException {
        long end = System.nanoTime() + warmups * TimeUnit.MILLISECONDS.toNanos(500);
        while (System.nanoTime() < end) {
            tenon.fetch(sql);
        }
        return tenon.millis(sql, 0, runs);
    }

    private void row(String what, double one, double other, String note) {
        out.println(String.format(Locale.ROOT, "%-44s %11.1f %11.1f %7.2f  %s", what, one, other, one / other, note)
                .stripTrailing());
    }
}
