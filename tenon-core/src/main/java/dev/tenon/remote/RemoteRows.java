package dev.tenon.remote;

import static java.util.Objects.requireNonNull;

import dev.tenon.error.Cancellation;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.memory.Reservation;
import dev.tenon.spill.Chunk;
import dev.tenon.spill.ChunkStore;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.VectorBuilder;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Runs queries on one remote table, one at a time, and converts their rows to batches as they arrive. It belongs to one
 * thread, but another may {@linkplain #bufferRest buffer} its rows, so its state is guarded by the transaction's monitor.
 */
final class RemoteRows implements AutoCloseable {
    private final RemoteTable table;
    private final RemoteTransaction transaction;
    private final List<Integer> fields;
    private final List<RemoteColumn> columns;
    private final Reservation memory;
    private final Cancellation stop;
    private final @Nullable Object[] values;
    private final Deque<Chunk> buffered = new ArrayDeque<>();
    private boolean checkedSnapshot;

    /** Null between queries. */
    private @Nullable Cursor cursor;

    private record Cursor(
            RemoteConnection connection, ResultSet rows, int batchRows, Predicate<List<@Nullable Object>> wanted) {}

    RemoteRows(RemoteTable table, List<Integer> fields, Reservation memory) {
        this.table = table;
        this.transaction = table.transaction();
        this.fields = fields;
        this.columns = fields.stream().map(table.columns()::get).toList();
        this.memory = memory;
        this.stop = table.stop();
        this.values = new Object[fields.size()];
        transaction.watch(stop);
    }

    /**
     * Queries the rows, or one row, that match the keys and the table's filter. Returns the first batch of those that pass
     * {@code wanted}.
     */
    Batch start(Where keys, boolean oneRow, int batchRows, Predicate<List<@Nullable Object>> wanted) {
        close();
        Where where = Where.all(List.of(table.filter(), keys));
        if (where.equals(Where.NEVER)) {
            return Batch.EMPTY;
        }
        String sql = table.query(fields, where) + (oneRow ? " LIMIT 1" : "");
        return withConnection(connection -> {
            cursor = new Cursor(
                    connection, transaction.open(connection, this, sql, where.parameters()), batchRows, wanted);
            if (!checkedSnapshot) {
                transaction.checkSnapshot(connection);
                checkedSnapshot = true;
            }
            return fetch();
        });
    }

    /** The query's next batch; empty after the last. */
    Batch next() {
        synchronized (transaction) {
            if (cursor != null) {
                cursor.connection().check();
                return withConnection(connection -> fetch());
            }
        }
        return reserve(buffered.isEmpty() ? Batch.EMPTY : buffered.remove().take());
    }

    /** Buffers all remaining rows. Called by another thread that needs the connection, under the transaction's monitor. */
    void bufferRest() throws SQLException {
        ChunkStore store = transaction.statement().buffer();
        Cursor open = requireNonNull(cursor);
        try {
            for (Batch batch = fetch(); batch.size() > 0; batch = cursor == null ? Batch.EMPTY : fetch()) {
                buffered.add(store.add(batch));
            }
        } catch (RuntimeException | Error failure) {
            // Rows may be missing, so the owning thread must fail too.
            cursor = open;
            throw failure;
        }
    }

    /** Discards the query's remaining rows. */
    @Override
    public void close() {
        synchronized (transaction) {
            if (cursor != null && !cursor.connection().isAborted()) {
                transaction.abandon(cursor.rows());
            }
            cursor = null;
            buffered.forEach(Chunk::free);
            buffered.clear();
        }
    }

    private Batch withConnection(RemoteTransaction.Work<Batch> work) {
        return reserve(transaction.call("read " + table.name(), stop, work));
    }

    private Batch reserve(Batch batch) {
        memory.resize(batch.retainedBytes());
        return batch;
    }

    private Batch fetch() throws SQLException {
        Cursor open = requireNonNull(cursor);
        List<VectorBuilder> builders = columns.stream()
                .map(column -> VectorBuilder.of(column.field().type(), 0))
                .toList();
        List<@Nullable Object> row = Arrays.asList(values);
        int count = 0;
        long text = 0;
        while (count < open.batchRows() && text < Batch.TARGET_BYTES && readRow(open)) {
            if (open.wanted().test(row)) {
                text = 0;
                for (int column = 0; column < values.length; column++) {
                    builders.get(column).add(values[column]);
                    text += builders.get(column).stringBytes();
                }
                count++;
            }
        }
        return Batch.of(count, builders.stream().map(VectorBuilder::build).toList());
    }

    private boolean readRow(Cursor open) throws SQLException {
        boolean found = open.rows().next();
        open.connection().check();
        if (!found) {
            transaction.finish(open.rows());
            cursor = null;
        }
        for (int column = 0; found && column < values.length; column++) {
            values[column] = read(open.rows(), column);
        }
        return found;
    }

    private @Nullable Object read(ResultSet rows, int column) throws SQLException {
        RemoteColumn source = columns.get(column);
        Field field = source.field();
        try {
            return source.codec().read(rows, column + 1, field.type());
        } catch (ArithmeticException | DateTimeException | NumberFormatException misfit) {
            String advice = "convert it in a view on the server";
            if (source.codec() == Codec.UNSIZED_DECIMAL && misfit instanceof ArithmeticException) {
                transaction
                        .statement()
                        .scales()
                        .require(table.attachment(), table.table(), field.name(), rows.getBigDecimal(column + 1));
                advice = "its values need more than " + Type.MAX_PRECISION
                        + " digits, so round them in a view on the server";
            }
            throw new TenonException(
                    ErrorCode.OUT_OF_RANGE,
                    "Column \"%s\" of %s has '%s', which %s cannot hold; %s"
                            .formatted(field.name(), table.name(), rows.getString(column + 1), field.type(), advice),
                    misfit);
        }
    }
}
