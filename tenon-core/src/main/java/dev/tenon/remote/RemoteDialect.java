package dev.tenon.remote;

import dev.tenon.catalog.SqlText;
import dev.tenon.error.TenonException;
import java.sql.Connection;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** The differences between servers, except for their {@linkplain TypeMapper types}. */
enum RemoteDialect {
    /** MySQL and MariaDB. */
    MYSQL("MySQL or MariaDB", "(mysql|mariadb)"),
    POSTGRESQL("PostgreSQL", "postgresql"),
    H2("H2", "h2");

    private static final int CONNECT_SECONDS = 30;

    private final String title;
    private final String scheme;

    RemoteDialect(String title, String scheme) {
        this.title = title;
        this.scheme = scheme;
    }

    static RemoteDialect of(String url) {
        return Arrays.stream(values())
                .filter(dialect -> url.strip().matches("(?s)jdbc:" + dialect.scheme + ":.*"))
                .findFirst()
                .orElseThrow(
                        () -> TenonException.unsupported(
                                "ATTACH of a URL that starts with none of jdbc:mysql:, jdbc:mariadb:, jdbc:postgresql: and jdbc:h2:"));
    }

    String title() {
        return title;
    }

    /** The separator between the options of a URL. */
    String separator() {
        return this == H2 ? ";" : "&";
    }

    Map<String, String> driverProperties() {
        return switch (this) {
            // By default, the drivers read the 2 in a TINYINT(1) as true, and let a server ask for local files.
            case MYSQL ->
                Map.of(
                        "tinyInt1isBit",
                        "false",
                        "yearIsDateType",
                        "false",
                        "allowLocalInfile",
                        "false",
                        "characterSetResults",
                        "UTF-8",
                        "netTimeoutForStreamingResults",
                        "0",
                        "connectTimeout",
                        CONNECT_SECONDS + "000");
            // From a query's sixth run on, the driver would spell arrays and the like in its own way.
            case POSTGRESQL ->
                Map.of(
                        "binaryTransfer",
                        "false",
                        "binaryTransferDisable",
                        "POINT,BOX",
                        "loginTimeout",
                        Integer.toString(CONNECT_SECONDS),
                        "tcpKeepAlive",
                        "true");
            // Otherwise a typo in the path creates a new database.
            case H2 -> Map.of("IFEXISTS", "TRUE");
        };
    }

    /** The statements to run on each new connection. */
    List<String> setUp() {
        if (this != MYSQL) {
            return List.of();
        }
        List<String> settings = List.of(
                // In a zone with daylight saving time, two instants can have the same text.
                "time_zone = '+00:00'",
                // The server drops a client that reads nothing for so many seconds. This is the maximum.
                "net_write_timeout = 31536000",
                // A lower default of the server's would cut results short.
                "sql_select_limit = 18446744073709551615",
                // Under these modes, a value that was read would not find its own row.
                "sql_mode = REPLACE(REPLACE(@@sql_mode, 'PAD_CHAR_TO_FULL_LENGTH', ''), 'EMPTY_STRING_IS_NULL', '')");
        return List.of("SET " + String.join(", ", settings));
    }

    /** The isolation level at which a transaction reads all tables as of one moment, and locks no rows. */
    int snapshotIsolation() {
        return this == H2 ? Connection.TRANSACTION_SERIALIZABLE : Connection.TRANSACTION_REPEATABLE_READ;
    }

    /** Whether a connection can stream several results at once. */
    boolean interleavesResults() {
        return this == POSTGRESQL;
    }

    /** Whether a driver or connection is MySQL Connector/J's. */
    static boolean isOfConnectorJ(Object jdbc) {
        return jdbc.getClass().getName().startsWith("com.mysql.");
    }

    String quoted(String name) {
        return SqlText.quoted(name, this == MYSQL ? '`' : '"');
    }

    /** Whether the driver reports schemas as JDBC catalogs. */
    boolean hasCatalogsForSchemas() {
        return this == MYSQL;
    }

    /** A query for the server's row count estimate, if it has one. Its parameters are the schema and the table. */
    String rowCountQuery() {
        return switch (this) {
            case MYSQL -> "SELECT table_rows FROM information_schema.tables WHERE table_schema = ? AND table_name = ?";
            case POSTGRESQL ->
                "SELECT reltuples FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE nspname = ? AND relname = ?";
            case H2 ->
                "SELECT ROW_COUNT_ESTIMATE FROM INFORMATION_SCHEMA.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?";
        };
    }

    /**
     * A query for each column's number of distinct values, or, if negative, their fraction of the rows. Its parameters are
     * the schema and the table.
     */
    String distinctQuery() {
        return switch (this) {
            case MYSQL ->
                "SELECT column_name, cardinality FROM information_schema.statistics WHERE table_schema = ? AND table_name = ? AND seq_in_index = 1";
            case POSTGRESQL -> "SELECT attname, n_distinct FROM pg_stats WHERE schemaname = ? AND tablename = ?";
            case H2 ->
                "SELECT COLUMN_NAME, SELECTIVITY / -100.0 FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?";
        };
    }
}
