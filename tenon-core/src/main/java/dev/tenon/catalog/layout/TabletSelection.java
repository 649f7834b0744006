package dev.tenon.catalog.layout;

import java.io.Serializable;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A set of tablets: the cross product of some partition ids and some buckets. */
public record TabletSelection(Set<Integer> partitions, Set<Integer> buckets) implements Serializable {
    public static TabletSelection all(Layout layout) {
        return new TabletSelection(
                layout.partitioning().partitions().stream().map(Partition::id).collect(Collectors.toSet()),
                IntStream.range(0, layout.bucketing().count()).boxed().collect(Collectors.toSet()));
    }

    public boolean has(Tablet tablet) {
        return partitions.contains(tablet.partition()) && buckets.contains(tablet.bucket());
    }

    public TabletSelection keepingPartitions(Predicate<Integer> wanted) {
        return new TabletSelection(partitions.stream().filter(wanted).collect(Collectors.toSet()), buckets);
    }

    public TabletSelection keepingBuckets(Set<Integer> wanted) {
        return new TabletSelection(
                partitions, wanted.stream().filter(buckets::contains).collect(Collectors.toSet()));
    }
}
