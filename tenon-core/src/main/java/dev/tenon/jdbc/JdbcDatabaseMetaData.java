package dev.tenon.jdbc;

import dev.tenon.session.ColumnInfo;
import dev.tenon.session.Database;
import dev.tenon.session.Session;
import dev.tenon.session.TableInfo;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The metadata that depends on the database: the product's version and the catalog's contents. Patterns ignore case, as
 * identifiers do. There are no foreign keys.
 */
final class JdbcDatabaseMetaData extends BuiltInMetaData {
    private static final String TABLE = "TABLE";
    private static final String VIEW = "VIEW";
    private static final int DECIMAL_RADIX = 10;

    private static final String TABLES = """
            TABLE_CAT TABLE_SCHEM TABLE_NAME TABLE_TYPE REMARKS TYPE_CAT TYPE_SCHEM TYPE_NAME
            SELF_REFERENCING_COL_NAME REF_GENERATION""";
    private static final String COLUMNS = """
            TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME DATA_TYPE:INTEGER TYPE_NAME COLUMN_SIZE:INTEGER
            BUFFER_LENGTH:INTEGER DECIMAL_DIGITS:INTEGER NUM_PREC_RADIX:INTEGER NULLABLE:INTEGER REMARKS COLUMN_DEF
            SQL_DATA_TYPE:INTEGER SQL_DATETIME_SUB:INTEGER CHAR_OCTET_LENGTH:INTEGER ORDINAL_POSITION:INTEGER
            IS_NULLABLE SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE SOURCE_DATA_TYPE:SMALLINT IS_AUTOINCREMENT
            IS_GENERATEDCOLUMN""";
    private static final String PRIMARY_KEYS = "TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME KEY_SEQ:SMALLINT PK_NAME";
    private static final String FOREIGN_KEYS = """
            PKTABLE_CAT PKTABLE_SCHEM PKTABLE_NAME PKCOLUMN_NAME FKTABLE_CAT FKTABLE_SCHEM FKTABLE_NAME FKCOLUMN_NAME
            KEY_SEQ:SMALLINT UPDATE_RULE:SMALLINT DELETE_RULE:SMALLINT FK_NAME PK_NAME DEFERRABILITY:SMALLINT""";
    private static final String INDEXES = """
            TABLE_CAT TABLE_SCHEM TABLE_NAME NON_UNIQUE:BOOLEAN INDEX_QUALIFIER INDEX_NAME TYPE:SMALLINT
            ORDINAL_POSITION:SMALLINT COLUMN_NAME ASC_OR_DESC CARDINALITY:BIGINT PAGES:BIGINT FILTER_CONDITION""";

    private final JdbcConnection connection;
    private final String url;

    JdbcDatabaseMetaData(JdbcConnection connection, String url) {
        this.connection = connection;
        this.url = url;
    }

    @Override
    public Connection getConnection() {
        return connection;
    }

    @Override
    public String getURL() {
        return url;
    }

    @Override
    public String getUserName() {
        return "";
    }

    @Override
    public String getDatabaseProductName() {
        return "Tenon";
    }

    @Override
    public String getDatabaseProductVersion() {
        return Database.version();
    }

    @Override
    public int getDatabaseMajorVersion() {
        return getDriverMajorVersion();
    }

    @Override
    public int getDatabaseMinorVersion() {
        return getDriverMinorVersion();
    }

    @Override
    public String getDriverName() {
        return "Tenon JDBC driver";
    }

    @Override
    public String getDriverVersion() {
        return Database.version();
    }

    @Override
    public int getDriverMajorVersion() {
        return TenonDriver.versionPart(0);
    }

    @Override
    public int getDriverMinorVersion() {
        return TenonDriver.versionPart(1);
    }

    @Override
    public ResultSet getCatalogs() throws SQLException {
        return new MetaDataResultBuilder("TABLE_CAT").open(connection);
    }

    @Override
    public ResultSet getSchemas() throws SQLException {
        return getSchemas(null, null);
    }

    @Override
    public ResultSet getSchemas(@Nullable String catalog, @Nullable String schemaPattern) throws SQLException {
        MetaDataResultBuilder result = new MetaDataResultBuilder("TABLE_SCHEM TABLE_CATALOG");
        if (isNoCatalog(catalog)) {
            SqlExceptions.translating(connection.session()::schemas).stream()
                    .filter(like(schemaPattern))
                    .forEach(schema -> result.add(Map.of("TABLE_SCHEM", schema)));
        }
        return result.open(connection);
    }

    @Override
    public ResultSet getTableTypes() throws SQLException {
        return new MetaDataResultBuilder("TABLE_TYPE")
                .add(Map.of("TABLE_TYPE", TABLE))
                .add(Map.of("TABLE_TYPE", VIEW))
                .open(connection);
    }

    @Override
    public ResultSet getTables(
            @Nullable String catalog,
            @Nullable String schemaPattern,
            @Nullable String tablePattern,
            String @Nullable [] types)
            throws SQLException {
        MetaDataResultBuilder result = new MetaDataResultBuilder(TABLES);
        List<TableInfo> tables = tables(catalog, like(schemaPattern), like(tablePattern));
        for (String type : List.of(TABLE, VIEW)) {
            if (types == null || Arrays.stream(types).anyMatch(type::equalsIgnoreCase)) {
                tables.stream()
                        .filter(table -> table.isView() == type.equals(VIEW))
                        .map(table -> tableRow(table, type))
                        .forEach(result::add);
            }
        }
        return result.open(connection);
    }

    @Override
    public ResultSet getColumns(
            @Nullable String catalog,
            @Nullable String schemaPattern,
            @Nullable String tablePattern,
            @Nullable String columnPattern)
            throws SQLException {
        MetaDataResultBuilder result = new MetaDataResultBuilder(COLUMNS);
        Predicate<String> wanted = like(columnPattern);
        for (TableInfo table : tables(catalog, like(schemaPattern), like(tablePattern))) {
            List<ColumnInfo> columns = SqlExceptions.translating(table::columns);
            for (int index = 0; index < columns.size(); index++) {
                if (wanted.test(columns.get(index).name())) {
                    result.add(columnRow(table, columns.get(index), index));
                }
            }
        }
        return result.open(connection);
    }

    @Override
    public ResultSet getPrimaryKeys(String catalog, String schema, String table) throws SQLException {
        MetaDataResultBuilder result = new MetaDataResultBuilder(PRIMARY_KEYS);
        indexColumns(catalog, schema, table)
                .filter(column -> column.index().primaryKey())
                .sorted(Comparator.comparing(IndexColumn::name))
                .forEach(column -> result.add(column.row(Map.of(
                        "KEY_SEQ",
                        column.position() + 1,
                        "PK_NAME",
                        column.index().name()))));
        return result.open(connection);
    }

    @Override
    public ResultSet getImportedKeys(String catalog, String schema, String table) throws SQLException {
        return new MetaDataResultBuilder(FOREIGN_KEYS).open(connection);
    }

    @Override
    public ResultSet getExportedKeys(String catalog, String schema, String table) throws SQLException {
        return new MetaDataResultBuilder(FOREIGN_KEYS).open(connection);
    }

    @Override
    public ResultSet getCrossReference(
            String parentCatalog, String parentSchema, String parentTable, String catalog, String schema, String table)
            throws SQLException {
        return new MetaDataResultBuilder(FOREIGN_KEYS).open(connection);
    }

    @Override
    public ResultSet getIndexInfo(String catalog, String schema, String table, boolean unique, boolean approximate)
            throws SQLException {
        MetaDataResultBuilder result = new MetaDataResultBuilder(INDEXES);
        indexColumns(catalog, schema, table)
                .filter(column -> column.index().unique() || !unique)
                .sorted(Comparator.comparing(
                                (IndexColumn column) -> !column.index().unique())
                        .thenComparing(column -> !column.index().primaryKey())
                        .thenComparing(column -> column.index().name()))
                .forEach(column -> result.add(column.row(Map.of(
                        "NON_UNIQUE",
                        !column.index().unique(),
                        "INDEX_NAME",
                        column.index().name(),
                        "TYPE",
                        column.index().primaryKey() ? tableIndexClustered : tableIndexOther,
                        "ORDINAL_POSITION",
                        column.position() + 1,
                        "ASC_OR_DESC",
                        "A"))));
        return result.open(connection);
    }

    private record IndexColumn(TableInfo table, TableInfo.IndexInfo index, int position) {
        String name() {
            return index.columns().get(position);
        }

        Map<String, ?> row(Map<String, ?> more) {
            Map<String, Object> row = new HashMap<>(more);
            row.putAll(Map.of("TABLE_SCHEM", table.schema(), "TABLE_NAME", table.name(), "COLUMN_NAME", name()));
            return row;
        }
    }

    /** The columns of a table's indexes. The arguments are exact names, not patterns. */
    private Stream<IndexColumn> indexColumns(@Nullable String catalog, @Nullable String schema, String name)
            throws SQLException {
        return tables(
                        catalog,
                        other -> schema == null || other.equalsIgnoreCase(schema),
                        other -> other.equalsIgnoreCase(name))
                .stream()
                .flatMap(table -> table.indexes().stream()
                        .flatMap(index -> IntStream.range(0, index.columns().size())
                                .mapToObj(position -> new IndexColumn(table, index, position))));
    }

    private List<TableInfo> tables(@Nullable String catalog, Predicate<String> schema, Predicate<String> name)
            throws SQLException {
        Session session = connection.session();
        return SqlExceptions.translating(() -> session.schemas().stream()
                .filter(listed -> isNoCatalog(catalog) && schema.test(listed))
                .flatMap(listed -> session.tables(listed).stream())
                .filter(table -> name.test(table.name()))
                .toList());
    }

    private static Map<String, ?> tableRow(TableInfo table, String type) {
        Map<String, Object> row =
                new HashMap<>(Map.of("TABLE_SCHEM", table.schema(), "TABLE_NAME", table.name(), "TABLE_TYPE", type));
        table.comment().ifPresent(comment -> row.put("REMARKS", comment));
        return row;
    }

    private static Map<String, ?> columnRow(TableInfo table, ColumnInfo column, int index) {
        Map<String, Object> row = new HashMap<>(Map.ofEntries(
                Map.entry("TABLE_SCHEM", table.schema()),
                Map.entry("TABLE_NAME", table.name()),
                Map.entry("COLUMN_NAME", column.name()),
                Map.entry("DATA_TYPE", column.jdbcType().getVendorTypeNumber()),
                Map.entry("TYPE_NAME", JdbcTypes.baseName(column)),
                Map.entry("COLUMN_SIZE", column.precision()),
                Map.entry("DECIMAL_DIGITS", column.scale()),
                Map.entry("NUM_PREC_RADIX", DECIMAL_RADIX),
                Map.entry("NULLABLE", column.nullable() ? columnNullable : columnNoNulls),
                Map.entry("ORDINAL_POSITION", index + 1),
                Map.entry("IS_NULLABLE", column.nullable() ? "YES" : "NO"),
                Map.entry("IS_AUTOINCREMENT", "NO"),
                Map.entry("IS_GENERATEDCOLUMN", "NO")));
        column.defaultValue().ifPresent(value -> row.put("COLUMN_DEF", value));
        column.comment().ifPresent(comment -> row.put("REMARKS", comment));
        return row;
    }

    /** Tenon has no JDBC catalogs, so only a search without one finds anything. */
    private static boolean isNoCatalog(@Nullable String catalog) {
        return catalog == null || catalog.isEmpty();
    }
}
