package dev.tenon.change;

import dev.tenon.catalog.layout.Tablet;
import dev.tenon.storage.Part;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Chooses the parts to merge, so that small writes do not leave small parts for good. From the end of a tablet, it takes
 * each part that is at most twice the size of those after it together. A tablet so keeps logarithmically many small
 * parts, each row is copied about as often, and the rows stay in their order.
 */
final class CompactionPolicy {
    private static final int MAX_SIZE_RATIO = 2;

    /** A merge has a fixed cost, which is shared among at least this many writes. */
    private static final int MIN_PARTS = 4;

    private CompactionPolicy() {}

    static List<Part> toMerge(List<? extends Part> parts, Set<Tablet> tablets) {
        Map<Tablet, List<Part>> byTablet = parts.stream()
                .filter(part -> tablets.contains(part.tablet()))
                .collect(Collectors.groupingBy(Part::tablet, LinkedHashMap::new, Collectors.toList()));
        return byTablet.values().stream()
                .map(CompactionPolicy::mergeableSuffix)
                .filter(tail -> tail.size() >= MIN_PARTS)
                .flatMap(List::stream)
                .toList();
    }

    private static List<Part> mergeableSuffix(List<Part> parts) {
        int start = parts.size() - 1;
        double size = parts.get(start).fullness();
        for (; start > 0; start--) {
            double before = parts.get(start - 1).fullness();
            if (before > MAX_SIZE_RATIO * size || before + size > Part.FULL) {
                break;
            }
            size += before;
        }
        return parts.subList(start, parts.size());
    }
}
