package dev.tenon.change;

import dev.tenon.catalog.layout.Tablet;
import dev.tenon.storage.Part;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Size-tiered compaction: chooses the parts to merge, so that small writes do not accumulate small parts. Going back from
 * the end of a tablet, it takes each part that is at most twice the total size of those after it. A tablet then has
 * logarithmically many small parts, each row is copied logarithmically often, and row order is preserved.
 */
final class CompactionPolicy {
    private static final int MAX_SIZE_RATIO = 2;

    /** The fewest parts worth merging, which amortizes the fixed cost of a merge. */
    private static final int MIN_PARTS = 4;

    private CompactionPolicy() {}

    static List<Part> toMerge(List<? extends Part> parts, Set<Tablet> tablets) {
        Map<Tablet, List<Part>> byTablet = parts.stream()
                .filter(part -> tablets.contains(part.tablet()))
                .collect(Collectors.groupingBy(Part::tablet, LinkedHashMap::new, Collectors.toList()));
        return byTablet.values().stream()
                .map(CompactionPolicy::mergeableSuffix)
                .filter(suffix -> suffix.size() >= MIN_PARTS)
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
