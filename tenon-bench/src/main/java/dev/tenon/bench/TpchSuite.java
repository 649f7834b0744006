package dev.tenon.bench;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** TPC-H, with the generator and the unedited query texts of Trino's {@code tpch} library. */
final class TpchSuite implements Suite {
    private static final int QUERY_COUNT = 22;

    @Override
    public String name() {
        return "tpch";
    }

    @Override
    public List<Query> queries() {
        return IntStream.rangeClosed(1, QUERY_COUNT)
                .mapToObj(n -> Query.parse("q" + n, SqlText.resource(TpchTable.class, "queries/q" + n + ".sql")))
                .toList();
    }

    @Override
    public void generate(DuckDBConnection duckDb, double scale) throws SQLException {
        for (TpchTable<?> table : TpchTable.getTables()) {
            create(duckDb, table);
            fill(duckDb, table, scale);
        }
    }

    private static void create(DuckDBConnection duckDb, TpchTable<?> table) throws SQLException {
        String columns = table.getColumns().stream()
                .map(column -> column.getColumnName() + " " + sqlType(column))
                .collect(Collectors.joining(", "));
        try (Statement statement = duckDb.createStatement()) {
            statement.execute("CREATE TABLE " + table.getTableName() + " (" + columns + ")");
        }
    }

    /** The generator hands out money and quantities as doubles; the specification makes them exact decimals. */
    private static String sqlType(TpchColumn<?> column) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> "BIGINT";
            case INTEGER -> "INTEGER";
            case DATE -> "DATE";
            case DOUBLE -> "DECIMAL(15, 2)";
            case VARCHAR -> "VARCHAR";
        };
    }

    private static <E extends TpchEntity> void fill(DuckDBConnection duckDb, TpchTable<E> table, double scale)
            throws SQLException {
        try (DuckDBAppender appender = duckDb.createAppender(table.getTableName())) {
            for (E row : table.createGenerator(scale, 1, 1)) {
                appender.beginRow();
                for (TpchColumn<E> column : table.getColumns()) {
                    append(appender, column, row);
                }
                appender.endRow();
            }
        }
    }

    private static <E extends TpchEntity> void append(DuckDBAppender appender, TpchColumn<E> column, E row)
            throws SQLException {
        switch (column.getType().getBase()) {
            case IDENTIFIER -> appender.append(column.getIdentifier(row));
            case INTEGER -> appender.append(column.getInteger(row));
            case DATE -> appender.append(LocalDate.ofEpochDay(column.getDate(row)));
            case DOUBLE -> appender.append(BigDecimal.valueOf(Math.round(column.getDouble(row) * 100), 2));
            case VARCHAR -> appender.append(column.getString(row));
        }
    }
}
