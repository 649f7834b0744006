package dev.tenon.optimize.estimate;

import dev.tenon.expression.Expression;
import dev.tenon.plan.Lists;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Joins the samples of two tables, to tell whether further keys matter once the first one identifies a row. They may only
 * repeat what that row has, as a copied date does, or they may reject nearly all pairs.
 */
final class SampleJoin {
    /** Two samples of tables of n rows share about 2^28 / n keys. Fewer pairs than this tell too little. */
    private static final int MIN_PAIRS = 8;

    private SampleJoin() {}

    /** Identifies a result in the cache of the left sample. */
    private record Key(long rightSample, List<Expression> left, List<Expression> right) {}

    /**
     * Of the pairs that are equal in the first key, the share that is equal in all; 0 if no sampled pair is. Empty if the
     * samples cannot tell.
     */
    static Optional<Double> shareEqualInAll(List<ColumnEstimate> leftKeys, List<ColumnEstimate> rightKeys) {
        List<SampledValue> left = ofOneScan(leftKeys);
        List<SampledValue> right = ofOneScan(rightKeys);
        if (left.isEmpty() || right.isEmpty()) {
            return Optional.empty();
        }
        Key key = new Key(
                right.get(0).sample().get().id(),
                Lists.map(left, SampledValue::value),
                Lists.map(right, SampledValue::value));
        return left.get(0).sample().get().share(key, () -> join(left, right));
    }

    /** A sampled value for each key, all of the same scan; none if no scan has them all. */
    private static List<SampledValue> ofOneScan(List<ColumnEstimate> keys) {
        for (SampledValue first : keys.get(0).samples()) {
            List<SampledValue> values = keys.stream()
                    .flatMap(key -> key.samples().stream()
                            .filter(value -> value.scan() == first.scan())
                            .limit(1))
                    .toList();
            if (values.size() == keys.size()) {
                return values;
            }
        }
        return List.of();
    }

    private static Optional<Double> join(List<SampledValue> left, List<SampledValue> right) {
        List<Vector> ours = vectors(left);
        List<Vector> theirs = vectors(right);
        if (ours.size() < left.size() || theirs.size() < right.size()) {
            return Optional.empty();
        }
        long pairs = equalPairs(ours.subList(0, 1), theirs.subList(0, 1));
        return pairs < MIN_PAIRS ? Optional.empty() : Optional.of((double) equalPairs(ours, theirs) / (double) pairs);
    }

    private static List<Vector> vectors(List<SampledValue> values) {
        return values.stream().flatMap(value -> value.values().stream()).toList();
    }

    private static long equalPairs(List<Vector> left, List<Vector> right) {
        long[] ours = sortedHashes(left);
        long[] theirs = sortedHashes(right);
        long pairs = 0;
        int from = 0;
        int to = 0;
        for (long hash : ours) {
            while (from < theirs.length && theirs[from] < hash) {
                from++;
            }
            while (to < theirs.length && theirs[to] <= hash) {
                to++;
            }
            pairs += to - from;
        }
        return pairs;
    }

    /** Of the rows whose first key is not NULL. */
    private static long[] sortedHashes(List<Vector> keys) {
        Vector first = keys.get(0);
        long[] hashes = Hashing.rows(keys, first.size(), Scratch.HEAP);
        return IntStream.range(0, first.size())
                .filter(row -> !first.isNull(row))
                .mapToLong(row -> hashes[row])
                .sorted()
                .toArray();
    }
}
