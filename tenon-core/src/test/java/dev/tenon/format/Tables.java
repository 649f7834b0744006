package dev.tenon.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.catalog.source.Split;
import dev.tenon.catalog.source.TableReader;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.catalog.source.TableWriter;
import dev.tenon.function.Environment;
import dev.tenon.function.ValueText;
import dev.tenon.io.FileRef;
import dev.tenon.io.FileStore;
import dev.tenon.io.LocalFileStore;
import dev.tenon.memory.MemoryBudget;
import dev.tenon.testing.InterceptedDisk;
import dev.tenon.type.Type;
import dev.tenon.type.ValueRange;
import dev.tenon.type.Values;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads and writes whole tables as lines of text, with Tenon's formats or with DuckDB. */
public final class Tables {
    public static final Environment ENVIRONMENT = new Environment(ZoneOffset.UTC, Instant.EPOCH);

    private static final int WINDOW_ROWS = 1000;

    /** Opening a file that has just been written waits for a tick of the clock, which thousands of mutations would feel. */
    private static final FileStore UNVERSIONED = InterceptedDisk.of(
            (method, path) -> {},
            result -> result instanceof Optional<?> found && found.orElse(null) instanceof FileRef file
                    ? Optional.of(file.immutable())
                    : result);

    private Tables() {}

    public static TableSource open(Path path) {
        return in(UNVERSIONED).open(path.toString(), ENVIRONMENT);
    }

    /** Calls a table function on one file. */
    public static TableSource read(String function, Path path, Map<String, String> options, Map<String, Type> types) {
        return in(UNVERSIONED).open(function, List.of(path.toString()), options, types, Map.of(), ENVIRONMENT);
    }

    /** The files of a store, with an empty cache. */
    public static FileTables in(FileStore store) {
        return new FileTables(store, new MemoryBudget(1L << 30).cache());
    }

    /** As in {@code id BIGINT, name VARCHAR}. */
    public static String schema(TableSource table) {
        return table.fields().stream()
                .map(field -> field.name() + " " + field.type())
                .collect(Collectors.joining(", "));
    }

    public static List<String> rows(TableSource table) {
        return rows(table, IntStream.range(0, table.fields().size()).boxed().toList(), row -> true);
    }

    /** The wanted rows. On the way it checks each value against its split's range, and that no memory stays reserved. */
    public static List<String> rows(TableSource table, List<Integer> fields, Predicate<Long> wanted) {
        List<String> lines = new ArrayList<>();
        List<Type> types =
                fields.stream().map(field -> table.fields().get(field).type()).toList();
        MemoryBudget budget = new MemoryBudget(128 << 20);
        Scratch scratch = new Scratch();
        long passed = 0;
        try (TableReader reader = table.newReader(fields, budget.openAccount().reserve("a test"))) {
            for (Split split : table.splits()) {
                reader.open(split);
                for (int size = reader.advance(WINDOW_ROWS); size > 0; size = reader.advance(WINDOW_ROWS)) {
                    long first = passed;
                    int[] rows = IntStream.range(0, size)
                            .filter(row -> wanted.test(first + row))
                            .toArray();
                    passed += size;
                    scratch.reset();
                    List<Vector> columns = IntStream.range(0, fields.size())
                            .mapToObj(column -> reader.read(column, rows, rows.length, scratch))
                            .toList();
                    for (int row = 0; row < rows.length; row++) {
                        List<String> cells = new ArrayList<>();
                        for (int column = 0; column < fields.size(); column++) {
                            Type type = types.get(column);
                            Object value = Vectors.get(type, columns.get(column), row);
                            checkRange(split.range(fields.get(column)), type, value);
                            cells.add(value == null ? "NULL" : ValueText.format(type, value, ZoneOffset.UTC));
                        }
                        lines.add(String.join(" | ", cells));
                    }
                }
            }
        }
        assertThat(budget.reservedBytes()).isZero();
        assertThat(table.rowCount()).isEqualTo(passed);
        return lines;
    }

    /** Does what COPY does. */
    public static void copy(TableSource table, Path target, Map<String, String> options) {
        copy(table, new LocalFileStore(), target, options);
    }

    public static void copy(TableSource table, FileStore store, Path target, Map<String, String> options) {
        MemoryBudget budget = new MemoryBudget(Long.MAX_VALUE);
        try (TableWriter<?> writer = FileWriters.begin(
                store, target.toString(), options, table.fields(), ENVIRONMENT, budget.openAccount())) {
            copy(table, writer);
            assertThat(budget.reservedBytes()).isZero();
        }
    }

    /** Runs statements on a new DuckDB, and returns the rows of those that start with FROM. */
    public static List<String> duckDb(String... statements) {
        List<String> lines = new ArrayList<>();
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            statement.execute("SET TimeZone = 'UTC'");
            for (String sql : statements) {
                if (!sql.startsWith("FROM")) {
                    statement.execute(sql);
                    continue;
                }
                try (ResultSet result = statement.executeQuery(
                        "SELECT concat_ws(' | ', *COLUMNS(*)) FROM (SELECT coalesce(COLUMNS(*)::VARCHAR, 'NULL') FROM ("
                                + sql + "))")) {
                    while (result.next()) {
                        lines.add(result.getString(1));
                    }
                }
            }
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
        return lines;
    }

    private static <P> void copy(TableSource table, TableWriter<P> writer) {
        List<Integer> fields = IntStream.range(0, table.fields().size()).boxed().toList();
        try (TableReader reader = table.newReader(
                fields, new MemoryBudget(Long.MAX_VALUE).openAccount().reserve("a test"))) {
            for (Split split : table.splits()) {
                reader.open(split);
                List<Batch> batches = new ArrayList<>();
                for (int size = reader.advance(WINDOW_ROWS); size > 0; size = reader.advance(WINDOW_ROWS)) {
                    int count = size;
                    batches.add(Batch.of(
                            count,
                            fields.stream()
                                    .map(column -> reader.read(column, Rows.ascending(count), count, Scratch.HEAP)
                                            .copy())
                                    .toList()));
                }
                writer.append(writer.encode(batches));
            }
        }
        writer.commit();
    }

    private static void checkRange(ValueRange range, Type type, Object value) {
        boolean within = value == null
                ? range.mayHaveNulls()
                : range.mayHaveValues()
                        && (range.min() == null || Values.compare(type, range.min(), value) <= 0)
                        && (range.max() == null || Values.compare(type, range.max(), value) >= 0);
        if (!within) {
            throw new OutsideRange(value + " lies outside " + range);
        }
    }

    /** The file's statistics are wrong, or were misread. */
    public static final class OutsideRange extends AssertionError {
        private static final long serialVersionUID = 1L;

        OutsideRange(String message) {
            super(message);
        }
    }
}
