package dev.tenon.session;

import static java.util.stream.Collectors.joining;

import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.SessionCatalog.Layer;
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
 * one INSERT: if it fails, as on a repeated key, none of its rows is added. Within a transaction, all count or none,
 * and a COMMIT on the appender's thread writes the last ones first.
 */
public final class Appender implements AutoCloseable {
    private final Session session;
    private final QualifiedName name;

    /** The catalog layer of its table. It stays fixed when a temporary table of the same name is created or dropped. */
    private final Layer layer;

    private final SqlStatement insert;
    private final RowBuffer rows;
    private boolean closed;
    private long gathered;

    /** The {@linkplain Transactions#number transaction} that the gathered rows belong to. */
    private long transaction = -1;

    Appender(Session session, Table table, Layer layer) {
        this.session = session;
        this.name = table.name();
        this.layer = layer;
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
        long before = transaction;
        checkTransaction();
        if (rows.isEmpty()) {
            gathered = 0;
        }
        if (transaction >= 0 && (transaction != before || gathered == 0)) {
            session.transactions().noteUnwritten(this);
        }
        try {
            rows.add(Arrays.asList(values));
            gathered++;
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
        session.transactions().noteWritten(this);
        if (rows.isEmpty()) {
            return;
        }
        if (layer == Layer.SESSION && session.catalog().layer(layer).find(name).isEmpty()) {
            rows.drain(Function.identity());
            throw new DatabaseException(
                    ErrorCode.UNKNOWN_TABLE,
                    "The temporary table \"" + name + "\" was dropped before the appender's last rows were written");
        }
        try {
            session.load(insert, rows, new StatementControl(), layer);
        } catch (RuntimeException failure) {
            throw Failures.translate(null, failure)
                    .adding("None of the rows that the appender gathered since its last write is added (" + gathered
                            + " in all)");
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
                    "The transaction ended before the appender's last rows were written, so they are not added");
        }
    }
}
