package dev.tenon.catalog.layout;

import java.io.Serializable;
import java.util.List;

/** Where a table's rows lie: each in one {@link Tablet}, and within each file of that in the order of the sort key. */
public record Layout(Partitioning partitioning, Bucketing bucketing, List<Integer> sortKey) implements Serializable {
    public static final Layout NONE = new Layout(Partitioning.NONE, Bucketing.NONE, List.of());

    /** Whether a row's values decide where it goes. */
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
