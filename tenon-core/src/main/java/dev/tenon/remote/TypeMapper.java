package dev.tenon.remote;

import dev.tenon.remote.RemoteColumn.Comparability;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Maps the columns of a remote table to Tenon's types. A type without an equivalent is read as text. */
final class TypeMapper {
    private static final int MICROSECOND_DIGITS = 6;

    /** The initial scale of a NUMERIC without a size or with more than 38 digits; see {@link DecimalScales}. */
    private static final int USUAL_SCALE = 18;

    /** MySQL's errors for a table, and for a column, that the user may not read. */
    private static final Set<Integer> MYSQL_DENIED = Set.of(1142, 1143);

    /** Drivers report enums, JSON and more as text too, but servers do not compare those with it. */
    private static final Pattern PLAIN_TEXT =
            Pattern.compile("(var)?char|bpchar|character( varying)?|varchar_ignorecase|(tiny|medium|long)?text");

    /** MySQL's character sets in which no character has two codes. */
    private static final Pattern ONE_TO_ONE = Pattern.compile("utf\\w+|ucs2|latin\\d|ascii|gbk|gb2312|gb18030");

    private final RemoteDialect dialect;
    private final UnsizedDecimals unsized;

    /**
     * By column: the SQL that converts a text parameter to a MySQL column's character set and collation. Others get no text
     * pushed down.
     */
    private final Map<String, String> textPlaceholders = new HashMap<>();

    /** MySQL's driver reports MariaDB's UUID as CHAR. */
    private final Set<String> uuids = new HashSet<>();

    private boolean unicode = true;

    interface UnsizedDecimals {
        Type typeOf(String column, int usualScale);
    }

    private TypeMapper(RemoteDialect dialect, UnsizedDecimals unsized) {
        this.dialect = dialect;
        this.unsized = unsized;
    }

    /** The columns of a table that the user may read. MySQL and PostgreSQL block changes to them until the transaction ends. */
    static List<RemoteColumn> of(
            RemoteConnection connection, RemoteDialect dialect, TableName table, UnsizedDecimals unsized)
            throws SQLException {
        TypeMapper mapper = new TypeMapper(dialect, unsized);
        mapper.readCatalog(connection, table);
        try (ResultSet empty = selectReadable(connection, dialect, table)) {
            ResultSetMetaData result = empty.getMetaData();
            List<RemoteColumn> columns = new ArrayList<>();
            for (int column = 1; column <= result.getColumnCount(); column++) {
                columns.add(mapper.new ResultColumn(result, column).map());
            }
            return List.copyOf(columns);
        }
    }

    /** A user with grants on some columns may not select a star. PostgreSQL is asked first, since an error ends its transaction. */
    private static ResultSet selectReadable(RemoteConnection connection, RemoteDialect dialect, TableName table)
            throws SQLException {
        String noRows = " FROM " + table.sql(dialect) + " WHERE 1 = 0";
        List<String> granted = new ArrayList<>();
        RemoteConnection.RowReader collect = row -> granted.add(dialect.quoted(row.getString(1)));
        List<String> name = List.of(table.schema(), table.name());
        if (dialect == RemoteDialect.POSTGRESQL) {
            connection.forEachRow("""
                    SELECT attname FROM pg_attribute JOIN pg_class c ON c.oid = attrelid JOIN pg_namespace n ON n.oid = relnamespace
                    WHERE nspname = ? AND relname = ? AND attnum > 0 AND NOT attisdropped
                    AND NOT has_table_privilege(c.oid, 'SELECT') AND has_column_privilege(c.oid, attnum, 'SELECT') ORDER BY attnum""", name, collect);
        }
        if (granted.isEmpty()) {
            try {
                return connection.query("SELECT *" + noRows, List.of());
            } catch (SQLException denied) {
                if (dialect == RemoteDialect.MYSQL && MYSQL_DENIED.contains(denied.getErrorCode())) {
                    connection.forEachRow(
                            "SELECT column_name FROM information_schema.columns WHERE table_schema = ? AND table_name = ? AND privileges LIKE '%select%' ORDER BY ordinal_position",
                            name, collect);
                }
                if (granted.isEmpty()) {
                    throw denied;
                }
            }
        }
        return connection.query("SELECT " + String.join(", ", granted) + noRows, List.of());
    }

    /**
     * Finds out how text can be sent. A server rejects a character that its encoding lacks unless told to convert it, and
     * MySQL refuses to compare a computed column with text of another collation.
     */
    private void readCatalog(RemoteConnection connection, TableName table) throws SQLException {
        if (dialect == RemoteDialect.POSTGRESQL) {
            connection.forEachRow(
                    "SHOW server_encoding",
                    List.of(),
                    row -> unicode = row.getString(1).equals("UTF8"));
        } else if (dialect == RemoteDialect.MYSQL) {
            connection.forEachRow(
                    "SELECT column_name, character_set_name, collation_name, data_type FROM information_schema.columns WHERE table_schema = ? AND table_name = ?",
                    List.of(table.schema(), table.name()),
                    row -> {
                        String characters = row.getString(2);
                        if ("uuid".equals(row.getString(4))) {
                            uuids.add(row.getString(1));
                        } else if (characters != null
                                && ONE_TO_ONE.matcher(characters).matches()) {
                            textPlaceholders.put(
                                    row.getString(1),
                                    "CONVERT(? USING " + characters + ") COLLATE " + dialect.quoted(row.getString(3)));
                        }
                    });
        }
    }

    private Optional<String> textPlaceholder(String column) {
        return Optional.ofNullable(
                dialect == RemoteDialect.MYSQL ? textPlaceholders.get(column) : unicode ? "?" : null);
    }

    private final class ResultColumn {
        private final ResultSetMetaData result;
        private final int position;
        private final String label;
        private final String name;
        private final String typeName;

        ResultColumn(ResultSetMetaData result, int position) throws SQLException {
            this.result = result;
            this.position = position;
            this.label = result.getColumnLabel(position);
            this.name = dialect.quoted(label);
            this.typeName = result.getColumnTypeName(position).toLowerCase(Locale.ROOT);
        }

        RemoteColumn map() throws SQLException {
            if (typeName.equals("uuid") || uuids.contains(label)) {
                return dialect == RemoteDialect.MYSQL
                        ? plain(Type.UUID, Codec.UUID_TEXT, Comparability.NONE)
                        : plain(Type.UUID, Codec.UUID_TEXT, Comparability.EQUALITY);
            } else if (dialect == RemoteDialect.POSTGRESQL && typeName.equals("char")) {
                // One byte, and not a CHAR, which is called bpchar there.
                return other();
            } else if (typeName.equals("money")) {
                return selecting(
                        "CAST(" + name + " AS numeric)",
                        unsized.typeOf(label, USUAL_SCALE),
                        Codec.UNSIZED_DECIMAL,
                        Comparability.NONE);
            } else if (dialect == RemoteDialect.MYSQL && typeName.matches("bit|boolean")) {
                boolean flag = typeName.equals("bit") && result.getPrecision(position) == 1;
                return selecting(
                        name + " + 0",
                        flag ? Type.BOOLEAN : Type.HUGEINT,
                        flag ? Codec.BOOLEAN : Codec.DECIMAL,
                        Comparability.NONE);
            }
            return switch (result.getColumnType(position)) {
                case Types.BOOLEAN, Types.BIT ->
                    typeName.startsWith("bool") ? plain(Type.BOOLEAN, Codec.BOOLEAN, Comparability.ORDER) : other();
                case Types.TINYINT -> integer(Type.TINYINT, Type.SMALLINT);
                case Types.SMALLINT -> integer(Type.SMALLINT, Type.INTEGER);
                case Types.INTEGER -> integer(Type.INTEGER, Type.BIGINT);
                case Types.BIGINT -> integer(Type.BIGINT, Type.HUGEINT);
                case Types.DECIMAL, Types.NUMERIC -> decimal();
                // MySQL prints only six digits of a FLOAT.
                case Types.REAL ->
                    selecting(
                            dialect == RemoteDialect.MYSQL ? name + " + 0e0" : name,
                            Type.FLOAT,
                            Codec.FLOATING,
                            Comparability.NONE);
                case Types.FLOAT, Types.DOUBLE ->
                    plain(typeName.equals("real") ? Type.FLOAT : Type.DOUBLE, Codec.FLOATING, Comparability.NONE);
                case Types.CHAR, Types.NCHAR -> text(Codec.PADDED_TEXT);
                case Types.VARCHAR, Types.NVARCHAR, Types.LONGVARCHAR, Types.LONGNVARCHAR -> text(Codec.TEXT);
                case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB ->
                    plain(
                            Type.BLOB,
                            Codec.BYTES,
                            typeName.matches("(var)?binary( varying)?|bytea")
                                    ? Comparability.EQUALITY
                                    : Comparability.NONE);
                case Types.DATE -> temporal(Type.DATE);
                case Types.TIME -> typeName.equals("timetz") ? other() : temporal(Type.TIME);
                case Types.TIMESTAMP ->
                    temporal(
                            typeName.equals(dialect == RemoteDialect.MYSQL ? "timestamp" : "timestamptz")
                                    ? Type.TIMESTAMP_TZ
                                    : Type.TIMESTAMP);
                case Types.TIMESTAMP_WITH_TIMEZONE -> temporal(Type.TIMESTAMP_TZ);
                default -> other();
            };
        }

        /** MySQL takes a YEAR to equal its last two digits, and PostgreSQL compares an oid only with what fits in one. */
        private RemoteColumn integer(Type signed, Type wider) throws SQLException {
            Type type = result.isSigned(position) || (wider.equals(Type.HUGEINT) && !typeName.startsWith("bigint"))
                    ? signed
                    : wider;
            return plain(
                    type,
                    type.equals(Type.HUGEINT) ? Codec.DECIMAL : Codec.INTEGER,
                    typeName.matches("year|oid") ? Comparability.NONE : Comparability.ORDER);
        }

        private RemoteColumn decimal() throws SQLException {
            int precision = result.getPrecision(position);
            int scale = result.getScale(position);
            if (precision > 0
                    && precision <= Type.MAX_PRECISION
                    && scale >= 0
                    && scale <= precision
                    && !typeName.equals("decfloat")) {
                return plain(Type.decimal(precision, scale), Codec.DECIMAL, Comparability.ORDER);
            }
            boolean hasScale = precision > 0 && scale >= 0 && !typeName.equals("decfloat");
            return plain(
                    unsized.typeOf(label, hasScale ? Math.min(scale, USUAL_SCALE) : USUAL_SCALE),
                    Codec.UNSIZED_DECIMAL,
                    Comparability.ORDER);
        }

        private RemoteColumn text(Codec codec) {
            Optional<String> placeholder = textPlaceholder(label)
                    .filter(any -> PLAIN_TEXT.matcher(typeName).matches());
            return new RemoteColumn(
                    new Field(label, Type.VARCHAR),
                    name,
                    name,
                    placeholder.orElse("?"),
                    codec,
                    placeholder.isPresent() ? Comparability.EQUALITY : Comparability.NONE);
        }

        /** Comparisons of TIME are not pushed down, since servers allow times of 24 hours and more. */
        private RemoteColumn temporal(Type usual) throws SQLException {
            Type type = result.getScale(position) > MICROSECOND_DIGITS ? usual.withNanoseconds() : usual;
            Comparability comparability = type.isTime() ? Comparability.NONE : Comparability.ORDER;
            return dialect == RemoteDialect.MYSQL
                    ? selecting("CAST(" + name + " AS CHAR)", type, Codec.TEMPORAL_TEXT, comparability)
                    : plain(type, Codec.TEMPORAL, comparability);
        }

        private RemoteColumn other() {
            return plain(Type.VARCHAR, Codec.OTHER, Comparability.NONE);
        }

        private RemoteColumn plain(Type type, Codec codec, Comparability comparability) {
            return selecting(name, type, codec, comparability);
        }

        private RemoteColumn selecting(String selected, Type type, Codec codec, Comparability comparability) {
            return new RemoteColumn(new Field(label, type), name, selected, "?", codec, comparability);
        }
    }
}
