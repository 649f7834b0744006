package dev.tenon.catalog.layout;

import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import dev.tenon.type.ValueRange;
import dev.tenon.type.Values;
import dev.tenon.vector.KeyRows;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A range partition, with the keys from {@code lower} inclusive to {@code upper} exclusive; or, if {@code keys} is not
 * empty, a list partition.
 *
 * @param id stays the same when other partitions are added or dropped
 */
public record Partition(int id, String name, Bound lower, Bound upper, List<List<@Nullable Object>> keys)
        implements Serializable {
    /**
     * The point just before all keys with the prefix {@code values} or, if {@code after}, just after them. NULL is the least
     * value.
     */
    public record Bound(List<Object> values, boolean after) implements Serializable {
        public static final Bound LEAST = new Bound(List.of(), false);
        public static final Bound GREATEST = new Bound(List.of(), true);

        public int compare(List<Type> types, Bound other) {
            int order = KeyRows.of(types, List.of(values)).compare(0, KeyRows.of(types, List.of(other.values)), 0);
            return order != 0 ? order : Integer.compare(side(other), other.side(this));
        }

        /**
         * Breaks a tie on the common prefix: -1 if this bound is before the keys with that prefix, 1 if after, 0 if among
         * them.
         */
        private int side(Bound other) {
            return values.size() > other.values.size() ? 0 : after ? 1 : -1;
        }
    }

    /** Value ranges of one key column. Each row of the partition is in one of them. */
    List<ValueRange> ranges(int column, Type type) {
        if (!keys.isEmpty()) {
            return keys.stream()
                    .map(key -> key.get(column) == null
                            ? ValueRange.ONLY_NULLS
                            : new ValueRange(key.get(column), key.get(column), false, true))
                    .toList();
        } else if (column > 0) {
            return List.of(ValueRange.UNKNOWN);
        }
        Object min = lower.values().isEmpty() ? null : lower.values().get(0);
        return List.of(new ValueRange(min, greatest(type), min == null, true));
    }

    private @Nullable Object greatest(Type type) {
        if (upper.values().isEmpty()) {
            return null;
        }
        Object limit = upper.values().get(0);
        boolean excluded = upper.values().size() == 1 && !upper.after() && type.storage() == Storage.LONG;
        long stored = excluded ? Values.toLong(type, limit) : 0;
        // Neither the least long nor the midnight of a time has a value before it.
        return excluded
                        && stored != Long.MIN_VALUE
                        && (stored != 0 || !type.equals(Type.TIME))
                        && !type.equals(Type.BOOLEAN)
                ? Values.fromLong(type, stored - 1)
                : limit;
    }
}
