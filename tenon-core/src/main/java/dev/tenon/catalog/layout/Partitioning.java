package dev.tenon.catalog.layout;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/** How a table is divided into partitions. They do not overlap, and range partitions are in ascending order. */
public record Partitioning(Kind kind, List<Integer> fields, List<Partition> partitions) implements Serializable {
    /** A table without PARTITION BY has a single partition. */
    public static final Partitioning NONE = new Partitioning(
            Kind.RANGE,
            List.of(),
            List.of(new Partition(0, "", Partition.Bound.LEAST, Partition.Bound.GREATEST, List.of())));

    public static final int MAX_COUNT = 4096;

    public enum Kind {
        RANGE,
        LIST
    }

    public boolean isDeclared() {
        return !fields.isEmpty();
    }

    public Optional<Partition> find(String name) {
        return partitions.stream()
                .filter(partition -> partition.name().equalsIgnoreCase(name))
                .findFirst();
    }

    public Partition get(int id) {
        return partitions.stream()
                .filter(partition -> partition.id() == id)
                .findFirst()
                .orElseThrow();
    }

    public Partitioning with(List<Partition> other) {
        return new Partitioning(kind, fields, other);
    }
}
