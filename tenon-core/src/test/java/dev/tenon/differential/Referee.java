package dev.tenon.differential;

import dev.tenon.testing.Database;
import dev.tenon.testing.Rows;
import dev.tenon.testing.Variant;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gives Tenon and DuckDB the same tables, and judges Tenon's answers by DuckDB's. */
final class Referee implements AutoCloseable {
    /** The two zeros are equal, so either may stand for a group that holds both. */
    private static final Pattern NEGATIVE_ZERO = Pattern.compile("(?<=^| )-0\\.0(?=$| )");

    private final Database tenon;
    private final Database duckDb;
    private final List<String> history;

    Referee(Variant variant) throws SQLException {
        tenon = Database.underTest(variant);
        duckDb = Database.duckDb();
        history = new ArrayList<>(variant.statements());
    }

    void execute(String sql) throws SQLException {
        history.add(sql);
        duckDb.execute(sql);
        tenon.execute(sql);
    }

    /** For a statement that only Tenon takes, or that DuckDB needs in other words. */
    void execute(String sql, List<String> forDuckDb) throws SQLException {
        history.add(sql);
        for (String statement : forDuckDb) {
            duckDb.execute(statement);
        }
        tenon.execute(sql);
    }

    /** Unless it is a table, Tenon reads the input from files that DuckDB writes. */
    void createTable(String name, String query, Input input, Path path) throws SQLException {
        String create = "CREATE TABLE " + name + " AS " + query;
        duckDb.execute(create);
        // These two would be written as no file, or one without columns.
        boolean needsRows = input == Input.PARTITIONED || input == Input.JSON;
        if (input == Input.TABLE
                || (needsRows && duckDb.query("FROM " + name + " LIMIT 1").isEmpty())) {
            execute(create, List.of());
            return;
        }
        String types = duckDb.query("SELECT column_name, column_type FROM (DESCRIBE " + name + ")").stream()
                .map(column -> "'" + column.replace(" | ", "': '") + "'")
                .collect(Collectors.joining(", ", "{", "}"));
        String copy = input.copy(query, path);
        history.add("-- In DuckDB: " + copy);
        execute("CREATE VIEW " + name + " AS " + input.read(path, types), List.of(copy));
    }

    /**
     * Describes how Tenon's answer differs, followed by a script that shows it; empty when the answer is right.
     *
     * @param reference the query to give DuckDB: the same, or one that means the same
     * @throws SQLException when DuckDB refuses the reference query
     */
    Optional<String> judge(String sql, String reference, boolean ordered) throws SQLException {
        return compare(sql, reference, rows(duckDb, reference), ordered);
    }

    /** As {@link #judge}, and then again with every optional rule disabled. */
    Optional<String> judgeWithAndWithoutRules(String sql, boolean ordered) throws SQLException {
        List<String> expected = rows(duckDb, sql);
        Optional<String> difference = compare(sql, sql, expected, ordered);
        if (difference.isPresent()) {
            return difference;
        }
        tenon.execute("SET enable_optimizer = false");
        try {
            return compare(sql, sql, expected, ordered).map(text -> "with enable_optimizer = false: " + text);
        } finally {
            tenon.execute("SET enable_optimizer = true");
        }
    }

    private Optional<String> compare(String sql, String reference, List<String> expected, boolean ordered) {
        List<String> actual;
        try {
            actual = rows(tenon, sql);
        } catch (SQLException e) {
            return Optional.of("failed: " + e.getMessage() + script(sql));
        }
        return Rows.difference(expected, actual, ordered)
                .filter(difference -> !agreesWithoutOptimizer(reference, actual, ordered))
                .map(difference -> difference + script(sql));
    }

    /** DuckDB's rewrites have faults too. Where they change its answer, the plain one counts. */
    private boolean agreesWithoutOptimizer(String reference, List<String> actual, boolean ordered) {
        try {
            duckDb.execute("PRAGMA disable_optimizer");
            try {
                return Rows.difference(rows(duckDb, reference), actual, ordered).isEmpty();
            } finally {
                duckDb.execute("PRAGMA enable_optimizer");
            }
        } catch (SQLException e) {
            return false;
        }
    }

    private String script(String sql) {
        return Stream.concat(history.stream(), Stream.of(sql)).collect(Collectors.joining(";\n", "\n", ";\n"));
    }

    private static List<String> rows(Database database, String sql) throws SQLException {
        return database.query(sql).stream()
                .map(row -> NEGATIVE_ZERO.matcher(row).replaceAll("0.0"))
                .toList();
    }

    @Override
    public void close() throws SQLException {
        try (duckDb) {
            tenon.close();
        }
    }
}
