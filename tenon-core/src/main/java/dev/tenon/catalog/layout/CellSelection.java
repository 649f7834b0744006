package dev.tenon.catalog.layout;

import java.io.Serializable;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The cells that lie in both one of some partitions, given by their ids, and one of some buckets. */
public record CellSelection(Set<Integer> partitions, Set<Integer> buckets) implements Serializable {
    public static CellSelection all(Layout layout) {
        return new CellSelection(
                layout.partitioning().partitions().stream().map(Partition::id).collect(Collectors.toSet()),
                IntStream.range(0, layout.bucketing().count()).boxed().collect(Collectors.toSet()));
    }

    public boolean has(Cell cell) {
        return partitions.contains(cell.partition()) && buckets.contains(cell.bucket());
    }

    public CellSelection keepingPartitions(Predicate<Integer> wanted) {
        return new CellSelection(partitions.stream().filter(wanted).collect(Collectors.toSet()), buckets);
    }

    public CellSelection keepingBuckets(Set<Integer> wanted) {
        return new CellSelection(
                partitions, wanted.stream().filter(buckets::contains).collect(Collectors.toSet()));
    }
}
