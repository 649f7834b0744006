package dev.tenon.cluster.task;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the keys that many of one task's rows have, from a sample of each batch as it passes. */
final class HotKeyFinder {
    private static final int SAMPLES_PER_BATCH = 1024;
    /** A key that is drawn less often than this is not worth a count. */
    private static final int MIN_OCCURRENCES = 3;
    /** Fewer rows than this delay no task. */
    private static final int MIN_HOT_ROWS = 256;
    /** Where rows come sorted, each key is frequent for a while. This bounds what such false alarms cost. */
    private static final int MAX_FOUND = 64;

    private final double hotShare;
    private final SplittableRandom random = new SplittableRandom(0);
    private final Map<Long, Double> estimates = new HashMap<>();
    private final int maxKeys;
    private HotKeys hotKeys;
    private long rows;

    HotKeyFinder(Routing.Salting salting) {
        this.hotShare = salting.hotShare();
        this.hotKeys = salting.hintedKeys();
        this.maxKeys = hotKeys.hashes().length + MAX_FOUND;
    }

    /** The keys that are hot, now that these rows have been seen too. */
    HotKeys observe(long[] hashes, boolean @Nullable [] unmatchable, int count) {
        int sampleSize = Math.min(count, SAMPLES_PER_BATCH);
        long[] sample = random.ints(sampleSize, 0, count)
                .filter(row -> unmatchable == null || !unmatchable[row])
                .mapToLong(row -> hashes[row])
                .sorted()
                .toArray();
        rows += count;
        for (int first = 0, end = 0; first < sample.length; first = end) {
            while (end < sample.length && sample[end] == sample[first]) {
                end++;
            }
            if (end - first >= MIN_OCCURRENCES) {
                count(sample[first], (double) (end - first) * count / sampleSize);
            }
        }
        return hotKeys;
    }

    private void count(long hash, double estimatedRows) {
        boolean frequent =
                estimates.merge(hash, estimatedRows, Double::sum) >= Math.max(MIN_HOT_ROWS, hotShare * (double) rows);
        if (frequent && !hotKeys.contains(hash) && hotKeys.hashes().length < maxKeys) {
            hotKeys = HotKeys.of(Stream.concat(Arrays.stream(hotKeys.hashes()).boxed(), Stream.of(hash)));
        }
    }
}
