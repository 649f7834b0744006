package dev.tenon.execute.aggregate;

import dev.tenon.vector.Capacity;
import dev.tenon.vector.DoubleVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.Arrays;

/** SUM of doubles. The rounding depends on the order in which threads add their rows. */
final class DoubleSum implements Accumulator {
    private final GroupNullFlags nullFlags = new GroupNullFlags();
    private double[] sums = {};

    @Override
    public void grow(int groups) {
        nullFlags.grow(groups);
        if (groups > sums.length) {
            sums = Arrays.copyOf(sums, Capacity.grown(sums.length, groups));
        }
    }

    @Override
    public void add(int[] groups, Vector values, int count) {
        double[] addends = ((DoubleVector) values).values();
        boolean[] nulls = values.nulls();
        nullFlags.note(groups, nulls, count);
        for (int row = 0; row < count; row++) {
            sums[groups[row]] += nulls != null && nulls[row] ? 0 : addends[row];
        }
    }

    @Override
    public void addToFirst(Vector values, int count) {
        double[] addends = ((DoubleVector) values).values();
        boolean[] nulls = values.nulls();
        nullFlags.noteFirst(nulls, count);
        double sum = sums[0];
        for (int row = 0; row < count; row++) {
            sum += nulls != null && nulls[row] ? 0 : addends[row];
        }
        sums[0] = sum;
    }

    @Override
    public void clear() {
        nullFlags.clear();
        Arrays.fill(sums, 0);
    }

    @Override
    public void combine(int from, int into) {
        nullFlags.combine(from, into);
        sums[into] += sums[from];
    }

    @Override
    public Vector state(int[] groups, int count, Scratch scratch) {
        return new DoubleVector(sums.length, sums, null)
                .gather(groups, count, scratch)
                .withNulls(nullFlags.nulls(groups, count, scratch));
    }

    @Override
    public long retainedBytes() {
        return (long) Double.BYTES * sums.length;
    }

    @Override
    public void allowEmptyGroups() {
        nullFlags.allowEmptyGroups();
    }
}
