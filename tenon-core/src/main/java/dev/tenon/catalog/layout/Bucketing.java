package dev.tenon.catalog.layout;

import java.io.Serializable;
import java.util.List;

/**
 * How each partition of a table is cut into buckets.
 *
 * @param fields those that {@link BucketHash} reads; none for DISTRIBUTED BY RANDOM
 * @param group the colocate group, or the empty string
 */
public record Bucketing(List<Integer> fields, int count, String group) implements Serializable {
    public static final Bucketing NONE = new Bucketing(List.of(), 1, "");
    public static final int DEFAULT_COUNT = 10;

    /** Each bucket has its own files, and its own turn in a colocated join. */
    public static final int MAX_COUNT = 1024;

    public boolean isHashed() {
        return !fields.isEmpty();
    }

    public boolean isInGroupOf(Bucketing other) {
        return !group.isEmpty() && group.equalsIgnoreCase(other.group);
    }
}
