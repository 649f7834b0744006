package dev.tenon.catalog.layout;

import dev.tenon.catalog.TableDefinition;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.KeyRows;
import dev.tenon.vector.Scratch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Maps rows to partitions by binary search. Immutable. */
public final class PartitionFinder {
    /** The id for a row that matches no partition. It differs from every partition's id and from {@link Tablet#ANY}. */
    public static final int NONE = Integer.MAX_VALUE;

    private final List<Type> types;

    /** In ascending order. Each key of a list partition is a range of its own. */
    private final List<Range> ranges = new ArrayList<>();

    private record Point(KeyRows values, boolean after) {
        boolean isAbove(KeyRows keys, int row) {
            int order = values.compare(0, keys, row);
            return order > 0 || (order == 0 && after);
        }
    }

    private record Range(Point lower, Point upper, int partition) {}

    public PartitionFinder(TableDefinition table) {
        Partitioning partitioning = table.layout().partitioning();
        types = table.types(partitioning.fields());
        for (Partition partition : partitioning.partitions()) {
            if (partitioning.kind() == Partitioning.Kind.RANGE) {
                ranges.add(new Range(point(partition.lower()), point(partition.upper()), partition.id()));
            }
            for (List<@Nullable Object> key : partition.keys()) {
                KeyRows values = KeyRows.of(types, List.of(key));
                ranges.add(new Range(new Point(values, false), new Point(values, true), partition.id()));
            }
        }
        if (partitioning.kind() == Partitioning.Kind.LIST) {
            ranges.sort((one, other) ->
                    one.lower().values().compare(0, other.lower().values(), 0));
        }
    }

    /** The partition id of each row. The batch has the partition columns. */
    public int[] partitions(Batch rows, Scratch scratch) {
        KeyRows keys = new KeyRows(types, rows, scratch);
        int[] partitions = scratch.ints(rows.size());
        for (int row = 0; row < rows.size(); row++) {
            partitions[row] = partitionOf(keys, row);
        }
        return partitions;
    }

    private int partitionOf(KeyRows keys, int row) {
        int low = 0;
        int high = ranges.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (ranges.get(middle).upper().isAbove(keys, row)) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low == ranges.size() || ranges.get(low).lower().isAbove(keys, row)
                ? NONE
                : ranges.get(low).partition();
    }

    private Point point(Partition.Bound bound) {
        return new Point(KeyRows.of(types, List.of(bound.values())), bound.after());
    }
}
