package dev.tenon.catalog.layout;

import java.io.Serializable;
import java.util.List;

/**
 * How each partition of a table is divided into buckets.
 *
 * @param fields the fields that {@link BucketHash} hashes; empty for DISTRIBUTED BY RANDOM
 * @param group the colocate group, or the empty string
 */
public record Bucketing(List<Integer> fields, int count, String group) implements Serializable {
    public static final Bucketing NONE = new Bucketing(List.of(), 1, "");
    public static final int DEFAULT_COUNT = 10;

    /** Limited because each bucket has its own files, and is a separate step of a colocated join. */
    public static final int MAX_COUNT = 1024;

    public boolean isHashed() {
        return !fields.isEmpty();
    }

    public boolean isInGroupOf(Bucketing other) {
        return !group.isEmpty() && group.equalsIgnoreCase(other.group);
    }
}
