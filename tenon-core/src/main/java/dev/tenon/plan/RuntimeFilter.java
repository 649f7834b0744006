package dev.tenon.plan;

import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/**
 * The producer or a consumer of a runtime filter. At the producer, {@code keys} are the values that the filter is built
 * from. At a scan, they are the matching expressions over the scan's columns, each of the same type or a narrower integer
 * type, and a row may be dropped if their values fail the test of the {@code kind}.
 */
public record RuntimeFilter(int id, Kind kind, List<Expression> keys) implements Serializable {
    /** One thread must compute the keys of some filters, or hash their text or their several columns. With more than this per row, they cannot pay. */
    public static final double MAX_COSTLY_KEYS_PER_SCANNED_ROW = 0.0625;

    /** What the keys of a row must satisfy. */
    public enum Kind {
        /** The one key is among the build keys, and is not NULL. */
        EQUAL,
        /** The one key is among the build keys, where NULL matches NULL. */
        NOT_DISTINCT,
        /** Some build row has the same combination of keys. */
        COMPOSITE,
        /** At least one of the keys is among the values of its build key: there is a key for each arm of an OR. */
        ANY_EQUAL,
        /** The one key is no less than the least build key. */
        AT_LEAST,
        /** The one key is no greater than the greatest build key. */
        AT_MOST,
        /** The keys do not sort after those of a top-N's Nth row so far. A scan may have only the first few keys. */
        TOP_N
    }

    /** A filter on one plain equality. */
    public RuntimeFilter(int id, Expression key) {
        this(id, Kind.EQUAL, List.of(key));
    }

    public RuntimeFilter withKeys(List<Expression> other) {
        return new RuntimeFilter(id, kind, other);
    }

    /** The distinct columns that the keys read. */
    public List<Column> columns() {
        return List.copyOf(Expressions.columnsOf(keys));
    }

    /** Whether the keys are other than distinct bare columns. */
    public boolean isComputed() {
        return !keys.equals(List.<Expression>copyOf(columns()));
    }

    /** The key, if there is only one and it is a bare column. */
    public Optional<Column> soleColumn() {
        return keys.size() == 1 && keys.get(0) instanceof Column column ? Optional.of(column) : Optional.empty();
    }
}
