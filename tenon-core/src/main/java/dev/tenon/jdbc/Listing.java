package dev.tenon.jdbc;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A result of {@link DatabaseMetaData} in the making. It runs as a query over VALUES, so it behaves as any other. */
final class Listing {
    private final List<String> names = new ArrayList<>();
    private final List<String> types = new ArrayList<>();
    private final List<Map<String, ?>> rows = new ArrayList<>();

    /** Takes the columns as in {@code "NAME SIZE:INTEGER"}; one without a type is a VARCHAR. */
    Listing(String columns) {
        for (String column : columns.strip().split("\\s+", -1)) {
            String[] parts = column.split(":", 2);
            names.add(parts[0]);
            types.add(parts.length > 1 ? parts[1] : "VARCHAR");
        }
    }

    /** Adds a row by the names of its columns. The others are NULL. */
    Listing add(Map<String, ?> row) {
        rows.add(row);
        return this;
    }

    ResultSet open(Connection connection) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql());
        int parameter = 1;
        for (Map<String, ?> row : rows) {
            for (String name : names) {
                if (row.containsKey(name)) {
                    statement.setObject(parameter++, row.get(name));
                }
            }
        }
        statement.closeOnCompletion();
        return statement.executeQuery();
    }

    private String sql() {
        String casts = IntStream.range(0, names.size())
                .mapToObj(index -> "CAST(c%s AS %s) AS \"%s\"".formatted(index, types.get(index), names.get(index)))
                .collect(Collectors.joining(", "));
        String aliases =
                IntStream.range(0, names.size()).mapToObj(index -> "c" + index).collect(Collectors.joining(", "));
        String values = rows.isEmpty()
                ? tuple(Map.of())
                : rows.stream().map(this::tuple).collect(Collectors.joining(", "));
        return "SELECT %s FROM (VALUES %s) AS listing (%s) LIMIT %s".formatted(casts, values, aliases, rows.size());
    }

    private String tuple(Map<String, ?> row) {
        return names.stream()
                .map(name -> row.containsKey(name) ? "?" : "NULL")
                .collect(Collectors.joining(", ", "(", ")"));
    }
}
