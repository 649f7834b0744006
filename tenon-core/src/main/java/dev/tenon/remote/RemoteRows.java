package dev.tenon.remote;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.tenon.error.Cancellation;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Field;
import dev.tenon.vector.Batch;
import dev.tenon.vector.VectorBuilder;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Runs queries on one table, one after another, and turns their rows into batches as they arrive. One thread's. */
final class RemoteRows implements AutoCloseable {
    private final RemoteTable table;
    private final List<Integer> fields;
    private final List<RemoteColumn> columns;
    private final Reservation memory;
    private final Cancellation stop;
    private final @Nullable Object[] values;
    private @Nullable Link link;

    /** Null between queries. */
    private @Nullable ResultSet result;

    RemoteRows(RemoteTable table, List<Integer> fields, Reservation memory) {
        this.table = table;
        this.fields = fields;
        this.columns = fields.stream().map(table.columns()::get).toList();
        this.memory = memory;
        this.stop = requireNonNullElseGet(table.stop(), Cancellation::new);
        this.values = new Object[fields.size()];
    }

    /** Asks for the rows that meet this and the table's own filter. */
    void start(Where keys) {
        abandon();
        Where where = Where.all(List.of(table.filter(), keys));
        if (where.equals(Where.NEVER)) {
            return;
        }
        try {
            link = link == null ? table.connections().borrow(stop) : link;
            result = link.query(table.query(fields, where), where.parameters());
        } catch (SQLException | RuntimeException failure) {
            throw explain(failure);
        }
    }

    /** The next rows that are wanted; none once the server has said that there are no more. */
    Batch next(int maxRows, Predicate<List<@Nullable Object>> wanted) {
        List<VectorBuilder> builders = columns.stream()
                .map(column -> VectorBuilder.of(column.field().type(), 0))
                .toList();
        List<@Nullable Object> row = Arrays.asList(values);
        int count = 0;
        long text = 0;
        while (count < maxRows && text < Batch.USUAL_MAX_BYTES && fetch()) {
            if (wanted.test(row)) {
                text = 0;
                for (int column = 0; column < values.length; column++) {
                    builders.get(column).add(values[column]);
                    text += builders.get(column).stringBytes();
                }
                count++;
            }
        }
        Batch batch =
                Batch.of(count, builders.stream().map(VectorBuilder::build).toList());
        memory.resize(batch.retainedBytes());
        return batch;
    }

    /** Gives up the rest of the query's rows. */
    void abandon() {
        if (result != null) {
            close();
        }
    }

    @Override
    public void close() {
        if (link != null) {
            link.close();
        }
        link = null;
        result = null;
    }

    private boolean fetch() {
        ResultSet rows = result;
        stop.check();
        try {
            if (rows != null && rows.next()) {
                for (int column = 0; column < values.length; column++) {
                    values[column] = read(rows, column);
                }
                return true;
            } else if (rows != null) {
                requireNonNull(link).finish();
                result = null;
            }
        } catch (SQLException | RuntimeException failure) {
            throw explain(failure);
        }
        // A driver may take a cancel for the end of the rows.
        stop.check();
        return false;
    }

    private @Nullable Object read(ResultSet rows, int column) throws SQLException {
        Field field = columns.get(column).field();
        try {
            return columns.get(column).codec().read(rows, column + 1, field.type());
        } catch (ArithmeticException | DateTimeException misfit) {
            throw new TenonException(
                    ErrorCode.OUT_OF_RANGE,
                    "Column \"%s\" of %s has '%s', which %s cannot hold; convert it in a view on the server"
                            .formatted(field.name(), table.name(), rows.getString(column + 1), field.type()),
                    misfit);
        }
    }

    private TenonException explain(Exception failure) {
        return table.connections().explain("read " + table.name(), failure, stop);
    }
}
