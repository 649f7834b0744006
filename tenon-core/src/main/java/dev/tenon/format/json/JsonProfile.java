package dev.tenon.format.json;

import dev.tenon.catalog.statistics.HeapSize;
import java.util.List;
import java.util.Map;

/**
 * The result of a pass over a whole JSON file. Not modified once it is built.
 *
 * @param keys by the path of keys to them, the values in order of first appearance, an object before its fields
 */
record JsonProfile(Map<List<String>, ValueProfile> keys, List<JsonSplit> splits) {
    /** In a path, the elements of a list or the values of a map. No key can spell it, as half a surrogate pair is no text. */
    static final String ELEMENT = String.valueOf(Character.MIN_LOW_SURROGATE);

    private static final int KEY_BYTES = 400;
    private static final int SPLIT_BYTES = 56;

    long retainedBytes() {
        return (long) SPLIT_BYTES * splits.size()
                + keys.keySet().stream()
                        .mapToLong(path -> KEY_BYTES + HeapSize.ofNames(path))
                        .sum();
    }
}
