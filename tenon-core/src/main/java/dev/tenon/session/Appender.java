package dev.tenon.session;

import static java.util.stream.Collectors.joining;

import dev.tenon.catalog.Table;
import dev.tenon.error.ErrorCode;
import dev.tenon.explain.DefinitionText;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Adds rows to one table, far faster than INSERT does one by one. One thread uses it.
 *
 * <pre>{@code
 * try (Appender orders = session.appender("orders")) {
 *     orders.append(1, "Ann", new BigDecimal("9.90"));
 * }
 * }</pre>
 *
 * <p>Rows are written at {@link #flush}, at {@link #close}, and whenever some megabytes have gathered. Each such write is
 * one INSERT: if it fails, as on a repeated key, none of its rows is added. Within a transaction, all count or none;
 * flush or close the appender before the transaction ends.
 */
public final class Appender implements AutoCloseable {
    private final Session session;
    private final SqlStatement insert;
    private final RowBuffer rows;
    private boolean closed;

    /** The {@linkplain Transactions#number transaction} that the gathered rows belong to. */
    private long transaction = -1;

    Appender(Session session, Table table) {
        this.session = session;
        this.insert = SqlStatement.parse(
                "INSERT INTO " + DefinitionText.name(table.name().schema()) + "."
                        + DefinitionText.name(table.name().name())
                        + table.fields().stream()
                                .map(field -> DefinitionText.name(field.name()))
                                .collect(joining(", ", " (", ")"))
                        + " SELECT * FROM ?");
        this.rows = new RowBuffer(table.fields(), session);
    }

    /**
     * Adds a row with a value for each column, in order. Values are of the classes that parameters have, and convert as
     * by CAST. A row that does not convert is refused, and the appender stays usable.
     */
    public void append(@Nullable Object... values) {
        if (closed) {
            throw new DatabaseException(ErrorCode.CLOSED, "The appender is closed");
        }
        checkTransaction();
        try {
            rows.add(Arrays.asList(values));
        } catch (RuntimeException failure) {
            throw Failures.translate(null, failure);
        }
        if (rows.isFull()) {
            flush();
        }
    }

    /** Writes the rows that have gathered. */
    public void flush() {
        checkTransaction();
        if (!rows.isEmpty()) {
            Failures.translating(null, () -> session.load(insert, rows, new StatementControl()));
        }
    }

    /** Writes the last rows. */
    @Override
    public void close() {
        closed = true;
        try (rows) {
            flush();
        }
    }

    /** Rows must not outlive their transaction, or those that were rolled back would be written after all. */
    private void checkTransaction() {
        long before = transaction;
        transaction = session.transactions().number();
        if (before >= 0 && before != transaction && !rows.isEmpty()) {
            rows.drain(Function.identity());
            throw new DatabaseException(
                    ErrorCode.INVALID_TRANSACTION_STATE,
                    "The transaction ended before the appender's last rows were written, so they are not added; flush it first");
        }
    }
}
