package dev.tenon.execute.aggregate;

import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import java.util.List;

/** Numbers the groups of rows from 0, in order of arrival, for one thread. */
public final class GroupNumbers {
    private final GroupTable table;

    /** Its owner will give it up at about {@code maxBytes}. */
    public GroupNumbers(List<Type> keyTypes, long maxBytes) {
        table = new GroupTable(keyTypes, new AggregateLayout(List.of()), 0, maxBytes);
    }

    /** The group of each row of the keys, valid until the next call. */
    public int[] of(Batch keys) {
        return keys.columnCount() == 0 ? new int[keys.size()] : table.assign(keys);
    }

    public int count() {
        return table.size();
    }

    public long retainedBytes() {
        return table.retainedBytes();
    }
}
