package dev.tenon.catalog.source;

import dev.tenon.error.Cancellation;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import java.util.List;
import java.util.Map;

/** A table on an attached server, to which filters can be pushed down. Its one split is one query. */
public interface RemoteSource extends IndexedSource {
    /**
     * The same table with those of the conditions pushed down that the server can evaluate. The scan must still apply
     * all of them.
     *
     * @param fields the field of each column that the conditions read
     * @param stop cancels a reader that is waiting for the server
     */
    RemoteSource where(List<Expression> conditions, Map<Column, Integer> fields, Cancellation stop);

    /** The SQL that a reader of these fields sends, with a {@code ?} for each value. */
    String query(List<Integer> fields);

    /** Whether the server orders the field's values as Tenon does. */
    boolean hasSameOrder(int field);
}
