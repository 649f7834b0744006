package dev.tenon.execute.aggregate;

import static dev.tenon.function.arithmetic.PartialSumArithmetic.OVERFLOW;

import dev.tenon.function.arithmetic.PartialSumArithmetic;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.WideVector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * SUM of integers and decimals, exact to 128 bits at the cost of 64-bit additions. A sum is {@code wraps * 2^64 +
 * sums}, where {@code sums} is signed. {@code wraps} changes only when {@code sums} overflows, and is not allocated
 * until then.
 */
final class ExactSum implements Accumulator {
    private final boolean marksOverflow;
    private final GroupNullFlags nullFlags = new GroupNullFlags();
    private final Scratch scratch = new Scratch();
    private long[] sums = {};
    private long @Nullable [] wraps;

    /** With {@code marksOverflow}, a sum that overflows becomes the marker of {@link PartialSumArithmetic}. */
    ExactSum(boolean marksOverflow) {
        this.marksOverflow = marksOverflow;
    }

    @Override
    public void grow(int groups) {
        nullFlags.grow(groups);
        if (groups > sums.length) {
            sums = Arrays.copyOf(sums, Capacity.grown(sums.length, groups));
            wraps = wraps == null ? null : Arrays.copyOf(wraps, sums.length);
        }
    }

    @Override
    public void add(int[] groups, Vector values, int count) {
        nullFlags.note(groups, values.nulls(), count);
        if (values instanceof WideVector wide) {
            addWide(groups, wide);
            return;
        }
        long[] addends = withZerosForNulls((LongVector) values);
        long[] totals = sums;
        for (int row = 0; row < count; row++) {
            addLong(totals, groups[row], addends[row]);
        }
    }

    /** Sums the halves of the words apart: neither total can overflow within a batch, so the loop needs no check. */
    @Override
    public void addToFirst(Vector values, int count) {
        if (!(values instanceof LongVector longs)) {
            Accumulator.super.addToFirst(values, count);
            return;
        }
        nullFlags.noteFirst(values.nulls(), count);
        long[] addends = withZerosForNulls(longs);
        long upper = 0;
        long lower = 0;
        for (int row = 0; row < count; row++) {
            upper += addends[row] >> Integer.SIZE;
            lower += addends[row] & 0xFFFF_FFFFL;
        }
        addWords(0, upper >> Integer.SIZE, upper << Integer.SIZE);
        addLong(sums, 0, lower);
    }

    @Override
    public void clear() {
        nullFlags.clear();
        Arrays.fill(sums, 0);
        wraps = null;
    }

    @Override
    public void combine(int from, int into) {
        nullFlags.combine(from, into);
        addLong(sums, into, sums[from]);
        if (wraps != null) {
            wrap(into, wraps[from]);
        }
    }

    @Override
    public Vector state(int[] groups, int count, Scratch outputScratch) {
        long[] low = Rows.gather(sums, groups, count, outputScratch);
        boolean[] nulls = nullFlags.nulls(groups, count, outputScratch);
        if (wraps == null) {
            return new LongVector(count, low, nulls);
        }
        long[] high = Rows.gather(wraps, groups, count, outputScratch);
        for (int i = 0; i < count; i++) {
            high[i] = checkedSum(high[i], low[i] >> 63);
            low[i] = marksOverflow && high[i] == OVERFLOW ? 0 : low[i];
        }
        return new WideVector(count, high, low, nulls).narrowed();
    }

    @Override
    public long retainedBytes() {
        return (wraps == null ? 1L : 2L) * Long.BYTES * sums.length;
    }

    private long[] withZerosForNulls(LongVector values) {
        if (values.nulls() == null) {
            return values.values();
        }
        scratch.reset();
        long[] addends = scratch.longs(values.size());
        System.arraycopy(values.values(), 0, addends, 0, values.size());
        Nulls.replace(addends, values.nulls(), values.size(), 0);
        return addends;
    }

    private void addWide(int[] groups, WideVector values) {
        for (int row = 0; row < values.size(); row++) {
            if (!values.isNull(row)) {
                addWords(groups[row], values.high()[row], values.low()[row]);
            }
        }
    }

    private void addWords(int group, long high, long low) {
        addLong(sums, group, low);
        wrap(group, checkedSum(high, low >>> 63));
    }

    private void addLong(long[] totals, int group, long addend) {
        long before = totals[group];
        long after = before + addend;
        totals[group] = after;
        if (((before ^ after) & (addend ^ after)) < 0) {
            wrap(group, addend < 0 ? -1 : 1);
        }
    }

    private void wrap(int group, long times) {
        if (times != 0) {
            if (wraps == null) {
                wraps = new long[sums.length];
            }
            wraps[group] = checkedSum(wraps[group], times);
        }
    }

    private long checkedSum(long left, long right) {
        long sum = left + right;
        boolean overflows = ((left ^ sum) & (right ^ sum)) < 0;
        if (marksOverflow) {
            return overflows || left == OVERFLOW || right == OVERFLOW ? OVERFLOW : sum;
        } else if (overflows) {
            throw PartialSumArithmetic.sumOverflow();
        }
        return sum;
    }

    @Override
    public void allowEmptyGroups() {
        nullFlags.allowEmptyGroups();
    }
}
