package dev.tenon.bench;

import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import io.trino.tpcds.column.ColumnType;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** TPC-DS, with the generator of Trino's {@code tpcds} library and the unedited query texts of Spark's tests. */
final class TpcdsSuite implements Suite {
    private static final int QUERY_COUNT = 99;
    private static final Set<Integer> IN_TWO_PARTS = Set.of(14, 23, 24, 39);

    /** Names that the texts use as aliases and DuckDB reserves. */
    private static final Pattern RESERVED_IN_DUCKDB = Pattern.compile("(?i)\\b(at|returns)\\b");

    @Override
    public String name() {
        return "tpcds";
    }

    @Override
    public List<Query> queries() {
        return IntStream.rangeClosed(1, QUERY_COUNT)
                .boxed()
                .flatMap(n -> IN_TWO_PARTS.contains(n) ? Stream.of("q" + n + "a", "q" + n + "b") : Stream.of("q" + n))
                .map(TpcdsSuite::query)
                .toList();
    }

    private static Query query(String name) {
        String sql =
                SqlText.resource(TpcdsSuite.class, "/tpcds/" + name + ".sql").strip();
        return new Query(
                name,
                List.of(),
                sql,
                RESERVED_IN_DUCKDB.matcher(sql.replace('`', '"')).replaceAll("\"$1\""));
    }

    @Override
    public void generate(DuckDBConnection duckDb, double scale) throws SQLException {
        Session session = Session.getDefaultSession().withScale(scale);
        List<Table> tables = Table.getBaseTables().stream()
                .filter(table -> table != Table.DBGEN_VERSION)
                .toList();
        for (Table table : tables) {
            create(duckDb, table);
        }
        for (Table table : tables) {
            if (!table.isChild()) {
                fill(duckDb, table, session);
            }
        }
    }

    private static void create(DuckDBConnection duckDb, Table table) throws SQLException {
        String columns = Stream.of(table.getColumns())
                .map(column -> nameOf(column) + " " + sqlType(column.getType()))
                .collect(Collectors.joining(", "));
        try (Statement statement = duckDb.createStatement()) {
            statement.execute("CREATE TABLE " + table.getName() + " (" + columns + ")");
        }
    }

    /** Query 30 knows this column by the name it had in earlier versions of the specification. */
    private static String nameOf(Column column) {
        return column.getName().equals("c_last_review_date_sk") ? "c_last_review_date" : column.getName();
    }

    private static String sqlType(ColumnType type) {
        return switch (type.getBase()) {
            case IDENTIFIER -> "BIGINT";
            case INTEGER -> "INTEGER";
            case DATE -> "DATE";
            case DECIMAL ->
                "DECIMAL(" + type.getPrecision().orElseThrow() + ", "
                        + type.getScale().orElseThrow() + ")";
            case VARCHAR, CHAR, TIME -> "VARCHAR";
        };
    }

    /** The generator gives each sale together with its return, if it has one. */
    private static void fill(DuckDBConnection duckDb, Table table, Session session) throws SQLException {
        try (DuckDBAppender parents = duckDb.createAppender(table.getName());
                DuckDBAppender children = table.hasChild()
                        ? duckDb.createAppender(table.getChild().getName())
                        : null) {
            for (List<List<String>> rows : Results.constructResults(table, session)) {
                appendRow(parents, table, rows.get(0));
                if (children != null && rows.size() > 1) {
                    appendRow(children, table.getChild(), rows.get(1));
                }
            }
        }
    }

    private static void appendRow(DuckDBAppender appender, Table table, List<String> row) throws SQLException {
        appender.beginRow();
        for (Column column : table.getColumns()) {
            append(appender, column.getType(), row.get(column.getPosition()));
        }
        appender.endRow();
    }

    private static void append(DuckDBAppender appender, ColumnType type, @Nullable String value) throws SQLException {
        if (value == null) {
            appender.appendNull();
            return;
        }
        switch (type.getBase()) {
            case IDENTIFIER -> appender.append(Long.parseLong(value));
            case INTEGER -> appender.append(Integer.parseInt(value));
            case DATE -> appender.append(LocalDate.parse(value));
            case DECIMAL ->
                appender.append(new BigDecimal(value).setScale(type.getScale().orElseThrow()));
            case VARCHAR, CHAR, TIME -> appender.append(value);
        }
    }
}
