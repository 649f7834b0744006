package dev.tenon.cluster.task;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Detects hot (skewed) keys in one task's output, by sampling each batch as it is written. */
final class HotKeyFinder {
    private static final int SAMPLES_PER_BATCH = 1024;
    /** A key that occurs less often than this in a batch's sample is not counted. */
    private static final int MIN_OCCURRENCES = 3;
    /** A key with fewer rows than this is never hot, since they delay no task. */
    private static final int MIN_HOT_ROWS = 256;
    /** Bounds the false positives on sorted input, where each key is frequent for a while. */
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

    /** Samples a batch, and returns all hot keys found so far. */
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
