package dev.tenon.jdbc;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tenon.function.FunctionEntry;
import dev.tenon.function.FunctionRegistry;
import dev.tenon.session.ColumnInfo;
import dev.tenon.session.Session;
import dev.tenon.session.SqlStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The metadata results that do not depend on the database: types, functions, and empty results for unsupported objects
 * such as procedures.
 */
abstract class BuiltInMetaData extends DriverMetaData {
    private static final Pattern PATTERN_TOKEN = Pattern.compile("\\\\(.)|.", Pattern.DOTALL);
    private static final int DECIMAL_RADIX = 10;

    private static final List<String> TYPES = List.of(
            "BOOLEAN",
            "TINYINT",
            "SMALLINT",
            "INTEGER",
            "BIGINT",
            "HUGEINT",
            "DECIMAL(38, 0)",
            "FLOAT",
            "DOUBLE",
            "VARCHAR",
            "BLOB",
            "DATE",
            "TIME",
            "TIMESTAMP",
            "TIMESTAMPTZ",
            "TIME_NS",
            "TIMESTAMP_NS",
            "TIMESTAMP_NS WITH TIME ZONE",
            "UUID",
            "INTERVAL");

    private static final String TYPE_INFO = """
            TYPE_NAME DATA_TYPE:INTEGER PRECISION:INTEGER LITERAL_PREFIX LITERAL_SUFFIX CREATE_PARAMS NULLABLE:SMALLINT
            CASE_SENSITIVE:BOOLEAN SEARCHABLE:SMALLINT UNSIGNED_ATTRIBUTE:BOOLEAN FIXED_PREC_SCALE:BOOLEAN
            AUTO_INCREMENT:BOOLEAN LOCAL_TYPE_NAME MINIMUM_SCALE:SMALLINT MAXIMUM_SCALE:SMALLINT SQL_DATA_TYPE:INTEGER
            SQL_DATETIME_SUB:INTEGER NUM_PREC_RADIX:INTEGER""";

    private static final String ROW_COLUMNS = """
            SCOPE:SMALLINT COLUMN_NAME DATA_TYPE:INTEGER TYPE_NAME COLUMN_SIZE:INTEGER BUFFER_LENGTH:INTEGER
            DECIMAL_DIGITS:SMALLINT PSEUDO_COLUMN:SMALLINT""";

    @Override
    public ResultSet getTypeInfo() throws SQLException {
        Session session = getConnection().unwrap(Session.class);
        String sql = TYPES.stream().map(type -> "NULL::" + type).collect(joining(", ", "SELECT ", ""));
        MetaDataResultBuilder result = new MetaDataResultBuilder(TYPE_INFO);
        SqlExceptions.translating(() -> session.describe(SqlStatement.parse(sql), List.of())).stream()
                .sorted(Comparator.comparing(type -> type.jdbcType().getVendorTypeNumber()))
                .forEach(type -> result.add(typeRow(type)));
        return result.open(getConnection());
    }

    /** Functions belong to no catalog or schema, so a filter on either must match the empty name. */
    @Override
    public ResultSet getFunctions(@Nullable String catalog, @Nullable String schema, @Nullable String pattern)
            throws SQLException {
        MetaDataResultBuilder result = new MetaDataResultBuilder(
                "FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME REMARKS FUNCTION_TYPE:SMALLINT SPECIFIC_NAME");
        Map<String, FunctionEntry> byName = new TreeMap<>();
        FunctionRegistry.BUILT_IN
                .entries()
                .forEach(function -> function.names().forEach(name -> byName.put(name, function)));
        Predicate<String> wanted = like(pattern)
                .and(name -> Character.isLetter(name.charAt(0))
                        && like(schema).test("")
                        && like(catalog).test(""));
        byName.forEach((name, function) -> {
            if (wanted.test(name)) {
                result.add(Map.of(
                        "FUNCTION_NAME",
                        name,
                        "SPECIFIC_NAME",
                        name,
                        "REMARKS",
                        function.description(),
                        "FUNCTION_TYPE",
                        function.kind().equals("table") ? functionReturnsTable : functionNoTable));
            }
        });
        return result.open(getConnection());
    }

    @Override
    public ResultSet getFunctionColumns(String catalog, String schema, String name, String column) throws SQLException {
        throw SqlExceptions.unsupported("getFunctionColumns");
    }

    @Override
    public ResultSet getBestRowIdentifier(String catalog, String schema, String table, int scope, boolean nullable)
            throws SQLException {
        throw SqlExceptions.unsupported("getBestRowIdentifier (call getPrimaryKeys)");
    }

    @Override
    public ResultSet getProcedures(String catalog, String schema, String name) throws SQLException {
        return emptyResult("""
                PROCEDURE_CAT PROCEDURE_SCHEM PROCEDURE_NAME RESERVED1 RESERVED2 RESERVED3 REMARKS
                PROCEDURE_TYPE:SMALLINT SPECIFIC_NAME""");
    }

    @Override
    public ResultSet getProcedureColumns(String catalog, String schema, String name, String column)
            throws SQLException {
        return emptyResult("""
                PROCEDURE_CAT PROCEDURE_SCHEM PROCEDURE_NAME COLUMN_NAME COLUMN_TYPE:SMALLINT DATA_TYPE:INTEGER
                TYPE_NAME PRECISION:INTEGER LENGTH:INTEGER SCALE:SMALLINT RADIX:SMALLINT NULLABLE:SMALLINT REMARKS
                COLUMN_DEF SQL_DATA_TYPE:INTEGER SQL_DATETIME_SUB:INTEGER CHAR_OCTET_LENGTH:INTEGER
                ORDINAL_POSITION:INTEGER IS_NULLABLE SPECIFIC_NAME""");
    }

    @Override
    public ResultSet getColumnPrivileges(String catalog, String schema, String table, String column)
            throws SQLException {
        return emptyResult("TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME GRANTOR GRANTEE PRIVILEGE IS_GRANTABLE");
    }

    @Override
    public ResultSet getTablePrivileges(String catalog, String schema, String table) throws SQLException {
        return emptyResult("TABLE_CAT TABLE_SCHEM TABLE_NAME GRANTOR GRANTEE PRIVILEGE IS_GRANTABLE");
    }

    @Override
    public ResultSet getVersionColumns(String catalog, String schema, String table) throws SQLException {
        return emptyResult(ROW_COLUMNS);
    }

    @Override
    public ResultSet getPseudoColumns(String catalog, String schema, String table, String column) throws SQLException {
        return emptyResult("""
                TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME DATA_TYPE:INTEGER COLUMN_SIZE:INTEGER
                DECIMAL_DIGITS:INTEGER NUM_PREC_RADIX:INTEGER COLUMN_USAGE REMARKS CHAR_OCTET_LENGTH:INTEGER
                IS_NULLABLE""");
    }

    @Override
    public ResultSet getUDTs(String catalog, String schema, String name, int[] types) throws SQLException {
        return emptyResult("""
                TYPE_CAT TYPE_SCHEM TYPE_NAME CLASS_NAME DATA_TYPE:INTEGER REMARKS BASE_TYPE:SMALLINT""");
    }

    @Override
    public ResultSet getSuperTypes(String catalog, String schema, String name) throws SQLException {
        return emptyResult("TYPE_CAT TYPE_SCHEM TYPE_NAME SUPERTYPE_CAT SUPERTYPE_SCHEM SUPERTYPE_NAME");
    }

    @Override
    public ResultSet getSuperTables(String catalog, String schema, String table) throws SQLException {
        return emptyResult("TABLE_CAT TABLE_SCHEM TABLE_NAME SUPERTABLE_NAME");
    }

    @Override
    public ResultSet getAttributes(String catalog, String schema, String type, String attribute) throws SQLException {
        return emptyResult("""
                TYPE_CAT TYPE_SCHEM TYPE_NAME ATTR_NAME DATA_TYPE:INTEGER ATTR_TYPE_NAME ATTR_SIZE:INTEGER
                DECIMAL_DIGITS:INTEGER NUM_PREC_RADIX:INTEGER NULLABLE:INTEGER REMARKS ATTR_DEF
                SQL_DATA_TYPE:INTEGER SQL_DATETIME_SUB:INTEGER CHAR_OCTET_LENGTH:INTEGER ORDINAL_POSITION:INTEGER
                IS_NULLABLE SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE SOURCE_DATA_TYPE:SMALLINT""");
    }

    @Override
    public ResultSet getClientInfoProperties() throws SQLException {
        return emptyResult("NAME MAX_LEN:INTEGER DEFAULT_VALUE DESCRIPTION");
    }

    /** Compiles a JDBC search pattern, ignoring case. Null matches every name. */
    static Predicate<String> like(@Nullable String pattern) {
        String regex = PATTERN_TOKEN
                .matcher(requireNonNullElse(pattern, "%"))
                .results()
                .map(token -> switch (token.group()) {
                    case "%" -> ".*";
                    case "_" -> ".";
                    default -> Pattern.quote(requireNonNullElse(token.group(1), token.group()));
                })
                .collect(joining());
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL)
                .asMatchPredicate();
    }

    private ResultSet emptyResult(String columns) throws SQLException {
        return new MetaDataResultBuilder(columns).open(getConnection());
    }

    private static Map<String, ?> typeRow(ColumnInfo type) {
        String name = JdbcTypes.baseName(type);
        boolean text = name.equals("VARCHAR");
        Map<String, Object> row = new HashMap<>(Map.of(
                "TYPE_NAME",
                name,
                "DATA_TYPE",
                type.jdbcType().getVendorTypeNumber(),
                "PRECISION",
                type.precision(),
                "NULLABLE",
                typeNullable,
                "CASE_SENSITIVE",
                text,
                "SEARCHABLE",
                text ? typeSearchable : typePredBasic,
                "MINIMUM_SCALE",
                0,
                "MAXIMUM_SCALE",
                type.scale(),
                "NUM_PREC_RADIX",
                DECIMAL_RADIX));
        List.of("UNSIGNED_ATTRIBUTE", "FIXED_PREC_SCALE", "AUTO_INCREMENT").forEach(flag -> row.put(flag, false));
        if (name.equals("DECIMAL")) {
            row.putAll(Map.of("CREATE_PARAMS", "precision,scale", "MAXIMUM_SCALE", type.precision()));
        } else if (!JdbcTypes.isNumber(type) && !name.equals("BOOLEAN")) {
            row.putAll(Map.of("LITERAL_PREFIX", text ? "'" : name + " '", "LITERAL_SUFFIX", "'"));
        }
        return row;
    }
}
