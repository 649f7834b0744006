package dev.tenon.execute.aggregate;

import dev.tenon.vector.Capacity;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.Arrays;

/**
 * Counts the rows of each group, or only those whose argument is NULL. {@code count(x)} is the difference of the two,
 * which costs nothing for a column without NULLs.
 */
final class CountAccumulator implements Accumulator {
    private final boolean onlyNulls;
    private long[] counts = {};

    CountAccumulator(boolean onlyNulls) {
        this.onlyNulls = onlyNulls;
    }

    @Override
    public void grow(int groups) {
        if (groups > counts.length) {
            counts = Arrays.copyOf(counts, Capacity.grown(counts.length, groups));
        }
    }

    @Override
    public void add(int[] groups, Vector values, int count) {
        long[] totals = counts;
        boolean[] nulls = values.nulls();
        if (!onlyNulls) {
            for (int row = 0; row < count; row++) {
                totals[groups[row]]++;
            }
        } else if (nulls != null) {
            for (int row = 0; row < count; row++) {
                totals[groups[row]] += nulls[row] ? 1 : 0;
            }
        }
    }

    @Override
    public void addToFirst(Vector values, int count) {
        counts[0] += onlyNulls ? Nulls.count(values.nulls(), count) : count;
    }

    @Override
    public void merge(int[] groups, Vector states, int count) {
        long[] more = ((LongVector) states).values();
        for (int row = 0; row < count; row++) {
            counts[groups[row]] += more[row];
        }
    }

    @Override
    public void clear() {
        Arrays.fill(counts, 0);
    }

    @Override
    public void combine(int from, int into) {
        counts[into] += counts[from];
    }

    @Override
    public Vector state(int[] groups, int count, Scratch scratch) {
        return new LongVector(count, Rows.gather(counts, groups, count, scratch), null);
    }

    @Override
    public long retainedBytes() {
        return (long) Long.BYTES * counts.length;
    }
}
