package dev.tenon.remote;

import dev.tenon.catalog.Index;
import dev.tenon.remote.RemoteColumn.Comparability;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A server's statistics for a table. They affect plans, never results.
 *
 * @param indexes each cut to the prefix of its columns for which keys can be sent
 * @param distinct the number of distinct values of each field
 */
record RemoteStatistics(long rows, List<Index> indexes, List<Double> distinct) {
    /** A guess, since counting a view may cost as much as reading it. */
    private static final long ROWS_OF_A_VIEW = 100_000;

    private static final long MAX_COUNTED_ROWS = 1_000_000;
    private static final double GUESSED_ROWS_PER_VALUE = 10;

    static RemoteStatistics of(
            RemoteConnection connection, RemoteDialect dialect, TableName table, List<RemoteColumn> columns)
            throws SQLException {
        List<String> names =
                columns.stream().map(column -> column.field().name()).toList();
        long rows = table.isView() ? ROWS_OF_A_VIEW : rows(connection, dialect, table);
        List<Index> indexes = table.isView() ? List.of() : indexes(connection, dialect, table, columns, names);
        Map<String, Double> recorded = new HashMap<>();
        connection.forEachRow(dialect.distinctQuery(), List.of(table.schema(), table.name()), row -> {
            double values = row.getDouble(2);
            if (values != 0) {
                recorded.put(row.getString(1), values < 0 ? -values * (double) rows : values);
            }
        });
        indexes.stream()
                .filter(index -> index.isUnique() && index.fields().size() == 1)
                .forEach(index -> recorded.put(names.get(index.fields().get(0)), (double) rows));
        return new RemoteStatistics(
                rows,
                indexes,
                names.stream()
                        .map(name -> recorded.getOrDefault(name, (double) rows / GUESSED_ROWS_PER_VALUE))
                        .toList());
    }

    /** The server's estimate or, if it has not analyzed the table, a bounded count. */
    private static long rows(RemoteConnection connection, RemoteDialect dialect, TableName table) throws SQLException {
        AtomicLong rows = new AtomicLong();
        connection.forEachRow(
                dialect.rowCountQuery(),
                List.of(table.schema(), table.name()),
                row -> rows.set((long) row.getDouble(1)));
        if (rows.get() <= 0) {
            connection.forEachRow(
                    "SELECT count(*) FROM (SELECT 1 AS one FROM " + table.sql(dialect) + " LIMIT " + MAX_COUNTED_ROWS
                            + ") counted",
                    List.of(),
                    row -> rows.set(row.getLong(1)));
        }
        return Math.max(1, rows.get());
    }

    private static List<Index> indexes(
            RemoteConnection connection,
            RemoteDialect dialect,
            TableName table,
            List<RemoteColumn> columns,
            List<String> names)
            throws SQLException {
        Map<String, List<Integer>> fields = new LinkedHashMap<>();
        Set<String> unique = new HashSet<>();
        boolean catalogs = dialect.hasCatalogsForSchemas();
        try (ResultSet parts = connection
                .jdbc()
                .getMetaData()
                .getIndexInfo(
                        catalogs ? table.schema() : null,
                        catalogs ? null : table.schema(),
                        table.name(),
                        false,
                        true)) {
            while (parts.next()) {
                String index = parts.getString("INDEX_NAME");
                String column = parts.getString("COLUMN_NAME");
                // A partial index has only some of the rows.
                if (index != null && parts.getString("FILTER_CONDITION") == null) {
                    fields.computeIfAbsent(index, first -> new ArrayList<>())
                            .add(column == null ? -1 : names.indexOf(column));
                    if (!parts.getBoolean("NON_UNIQUE")) {
                        unique.add(index);
                    }
                }
            }
        }
        List<Index> indexes = new ArrayList<>();
        fields.forEach((name, all) -> {
            List<Integer> usable = all.stream()
                    .takeWhile(field -> field >= 0 && columns.get(field).comparability() != Comparability.NONE)
                    .toList();
            if (!usable.isEmpty()) {
                indexes.add(new Index(
                        name,
                        usable,
                        unique.contains(name) && usable.equals(all) ? Index.Kind.UNIQUE : Index.Kind.PLAIN));
            }
        });
        return List.copyOf(indexes);
    }
}
