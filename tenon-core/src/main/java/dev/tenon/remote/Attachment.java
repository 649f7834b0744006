package dev.tenon.remote;

import dev.tenon.catalog.AttachedSchema;
import dev.tenon.catalog.AttachedTable;
import dev.tenon.catalog.QualifiedName;
import dev.tenon.error.Cancellation;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.NearNames;
import dev.tenon.error.TenonException;
import dev.tenon.memory.CacheEntry;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * One attached schema of a server. Columns are fetched for each statement; the table list and statistics are cached.
 * Thread-safe.
 */
final class Attachment implements AutoCloseable {
    private static final Duration STATISTICS_LIFETIME = Duration.ofMinutes(1);

    /** An estimate of the heap that a cached column takes, with its names and statistics. */
    private static final long BYTES_PER_COLUMN = 400;

    private final String name;
    private final ConnectionPool pool;
    private final RemoteDialect dialect;
    private final String schema;
    private final Map<TableName, CacheEntry<CachedStatistics>> statisticsCache = new ConcurrentHashMap<>();
    private volatile List<TableName> tables = List.of();

    private record CachedStatistics(List<RemoteColumn> columns, RemoteStatistics statistics, Instant since) {}

    /** Connects, so that a wrong address, login or schema fails now. */
    Attachment(String name, Server server, Cancellation stop) {
        this.name = name;
        this.pool = new ConnectionPool(server);
        this.dialect = server.dialect();
        try {
            this.schema = new RemoteTransactions(stop)
                    .on(pool)
                    .describe("attach " + name, connection -> schemaOf(connection.jdbc()));
        } catch (RuntimeException failure) {
            pool.close();
            throw failure;
        }
    }

    /** The schema as one statement sees it, through that statement's transaction. */
    AttachedSchema seenBy(RemoteTransactions statement) {
        return new AttachedSchema() {
            @Override
            public String name() {
                return name;
            }

            @Override
            public List<AttachedTable> tables() {
                return list(statement).stream()
                        .map(table -> attached(table, statement))
                        .toList();
            }

            @Override
            public Optional<AttachedTable> find(String table) {
                return tables.stream()
                        .filter(listed -> listed.name().equals(table))
                        .findFirst()
                        .or(() -> match(table, list(statement), TableName::name, "tables"))
                        .map(found -> attached(found, statement));
            }
        };
    }

    @Override
    public void close() {
        pool.close();
    }

    private String schemaOf(Connection connection) throws SQLException {
        boolean catalogs = dialect.hasCatalogsForSchemas();
        String wanted = pool.server().schema().orElse(catalogs ? connection.getCatalog() : connection.getSchema());
        if (wanted == null || wanted.isEmpty()) {
            throw new SQLException("its URL names no database; end it with one, or give the option SCHEMA");
        }
        List<String> all = new ArrayList<>();
        try (ResultSet rows = catalogs
                ? connection.getMetaData().getCatalogs()
                : connection.getMetaData().getSchemas()) {
            while (rows.next()) {
                all.add(rows.getString(1));
            }
        }
        return match(wanted, all, Function.identity(), "schemas")
                .orElseThrow(() ->
                        new SQLException("it has no schema \"" + wanted + "\"" + NearNames.suggestion(wanted, all)));
    }

    private List<TableName> list(RemoteTransactions statement) {
        List<TableName> found = new ArrayList<>();
        boolean catalogs = dialect.hasCatalogsForSchemas();
        tables = statement.on(pool).describe("list the tables of " + name, connection -> {
            try (ResultSet rows = connection
                    .jdbc()
                    .getMetaData()
                    .getTables(
                            catalogs ? schema : null,
                            catalogs ? null : schema.replaceAll("[\\\\%_]", "\\\\$0"),
                            "%",
                            null)) {
                while (rows.next()) {
                    String type = String.valueOf(rows.getString("TABLE_TYPE"));
                    if (type.matches(".*(TABLE|VIEW|VERSIONED)")) {
                        found.add(new TableName(
                                schema, rows.getString("TABLE_NAME"), type.matches("(SYSTEM )?VIEW|FOREIGN TABLE")));
                    }
                }
            }
            return found.stream()
                    .sorted(Comparator.comparing(TableName::name, String.CASE_INSENSITIVE_ORDER))
                    .toList();
        });
        statisticsCache.keySet().retainAll(Set.copyOf(tables));
        return tables;
    }

    /** Matches case-insensitively, unless the server has two names that differ only in case. */
    private <T> Optional<T> match(String wanted, List<T> all, Function<T, String> nameOf, String kind) {
        List<T> alike = all.stream()
                .filter(listed -> nameOf.apply(listed).equalsIgnoreCase(wanted))
                .toList();
        Optional<T> exact = alike.stream()
                .filter(listed -> nameOf.apply(listed).equals(wanted))
                .findFirst();
        if (alike.size() > 1 && exact.isEmpty()) {
            throw new TenonException(
                    ErrorCode.AMBIGUOUS_NAME,
                    name + " has the " + kind + " " + alike.stream().map(nameOf).toList() + "; spell one exactly");
        }
        return exact.or(() -> alike.stream().findFirst());
    }

    private AttachedTable attached(TableName table, RemoteTransactions statement) {
        QualifiedName full = new QualifiedName(name, table.name());
        return new AttachedTable(full, () -> {
            RemoteTransaction transaction = statement.on(pool);
            return transaction.describe("read " + full, connection -> describe(transaction, connection, table, full));
        });
    }

    private RemoteTable describe(
            RemoteTransaction transaction, RemoteConnection connection, TableName table, QualifiedName full)
            throws SQLException {
        RemoteTransactions statement = transaction.statement();
        List<RemoteColumn> columns = TypeMapper.of(
                connection,
                dialect,
                table,
                (column, scale) -> statement.scales().typeOf(this, table, column, scale));
        CacheEntry<CachedStatistics> entry = statisticsCache.computeIfAbsent(
                table, first -> statement.cache().newEntry());
        CachedStatistics last = entry.getIfPresent();
        if (last == null
                || !last.columns().equals(columns)
                || last.since().plus(STATISTICS_LIFETIME).isBefore(Instant.now())) {
            last = new CachedStatistics(
                    columns, RemoteStatistics.of(connection, dialect, table, columns), Instant.now());
            entry.put(last, BYTES_PER_COLUMN * columns.size());
        }
        return new RemoteTable(
                full.toString(),
                this,
                transaction,
                table,
                columns,
                last.statistics(),
                Where.ALWAYS,
                statement.cancellation());
    }
}
