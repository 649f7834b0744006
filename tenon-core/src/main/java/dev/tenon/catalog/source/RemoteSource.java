package dev.tenon.catalog.source;

import dev.tenon.error.Cancellation;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import java.util.List;
import java.util.Map;

/** A table on a server, which can leave out rows before it sends them. Its one split is one query. */
public interface RemoteSource extends IndexedSource {
    /**
     * The same table, less some rows that fail the conditions.
     *
     * @param fields the field of each column that the conditions read
     * @param stop ends a reader that is waiting for the server
     */
    RemoteSource where(List<Expression> conditions, Map<Column, Integer> fields, Cancellation stop);

    /** What a reader of these fields sends, with a {@code ?} for each value. */
    String query(List<Integer> fields);

    /** Whether the server orders the field's values as Tenon does. */
    boolean ordersAlike(int field);
}
