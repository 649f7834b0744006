package dev.tenon.catalog.layout;

import java.io.Serializable;
import java.util.List;

/** A table's physical layout. Each row belongs to one {@link Tablet}, and each file of a tablet is sorted by the sort key. */
public record Layout(Partitioning partitioning, Bucketing bucketing, List<Integer> sortKey) implements Serializable {
    public static final Layout NONE = new Layout(Partitioning.NONE, Bucketing.NONE, List.of());

    /** Whether the table is partitioned or has several buckets, so that a row's tablet must be computed. */
    public boolean hasTablets() {
        return partitioning.isDeclared() || bucketing.count() > 1;
    }

    public Layout with(Partitioning other) {
        return new Layout(other, bucketing, sortKey);
    }

    public Layout with(Bucketing other) {
        return new Layout(partitioning, other, sortKey);
    }
}
