package dev.tenon.bench;

import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A join whose work must grow with its input, and not with its pairs.
 *
 * @param setup creates its table, of {@code $rows} rows
 * @param answer its one value, for {@link #ROWS} rows
 */
record GrowthCase(String name, String setup, String sql, String answer) {
    static final int ROWS = 1_000_000;

    private static final Pattern CASE = Pattern.compile("-- name: (\\w+)\\R([^;]+);\\R([^;]+);\\R-- answer: (\\d+)");
    private static final Pattern WORK_COUNTER =
            Pattern.compile("\"(?:rows|rows_read|rows_sorted|rows_spilled|key_comparisons)\"\\s*:\\s*(\\d+)");

    static List<GrowthCase> all() {
        return CASE.matcher(SqlText.resource(GrowthCase.class, "growth-queries.sql"))
                .results()
                .map(match -> new GrowthCase(match.group(1), match.group(2), match.group(3), match.group(4)))
                .toList();
    }

    void createTable(Engine engine, int rows) throws SQLException {
        engine.execute(
                setup.replace("CREATE TABLE", "CREATE OR REPLACE TABLE").replace("$rows", Integer.toString(rows)));
    }

    String run(Engine engine) throws SQLException {
        return String.valueOf(engine.fetch(sql).rows().get(0).get(0));
    }

    /** The rows that all of Tenon's operators read, sort, spill and return, and the pairs that they compare. */
    long work(Engine tenon) throws SQLException {
        return WORK_COUNTER
                .matcher(
                        tenon.fetch("EXPLAIN ANALYZE FORMAT=JSON " + sql).rows().toString())
                .results()
                .mapToLong(match -> Long.parseLong(match.group(1)))
                .sum();
    }

    @Override
    public String toString() {
        return name;
    }
}
