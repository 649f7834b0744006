package dev.tenon.execute.aggregate;

import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Bytes;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.Keys;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Keeps every value of each group, in the layout of {@link AggregateFunction#COLLECT}, for holistic aggregates such as
 * quantiles and {@code string_agg}. A group's list cannot spill.
 */
final class ValueListAccumulator implements Accumulator {
    /** An array's header, the reference to it, and its length in use. */
    private static final int OVERHEAD_BYTES = 28;

    private final Type type;
    private final Scratch scratch = new Scratch();
    private byte[] @Nullable [] lists = new byte[0][];
    private int[] lengths = {};
    private long bytes;
    private int longest;

    ValueListAccumulator(Type type) {
        this.type = type;
    }

    @Override
    public void grow(int groups) {
        if (groups > lists.length) {
            lists = Arrays.copyOf(lists, Capacity.grown(lists.length, groups));
            lengths = Arrays.copyOf(lengths, lists.length);
        }
    }

    @Override
    public void add(int[] groups, Vector values, int count) {
        scratch.reset();
        if (Keys.canonical(type, values, scratch) instanceof LongVector words) {
            for (int row = 0; row < count; row++) {
                if (!words.isNull(row)) {
                    Bytes.putLong(
                            extend(groups[row], Long.BYTES), lengths[groups[row]] - Long.BYTES, words.values()[row]);
                }
            }
            return;
        }
        BytesVector strings = BytesVector.of(values, scratch);
        for (int row = 0; row < count; row++) {
            if (!strings.isNull(row)) {
                append(strings.data(), strings.starts()[row], strings.length(row), groups[row]);
            }
        }
    }

    @Override
    public void clear() {
        Arrays.fill(lists, null);
        Arrays.fill(lengths, 0);
        bytes = 0;
        longest = 0;
    }

    @Override
    public void combine(int from, int into) {
        byte[] list = lists[from];
        if (list != null) {
            append(list, 0, lengths[from], into);
        }
    }

    @Override
    public Vector state(int[] groups, int count, Scratch outputScratch) {
        byte[] only = count == 1 ? lists[groups[0]] : null;
        if (only != null) {
            // A list is only appended to, so a vector can share it.
            return new BytesVector(1, only, new int[1], new int[] {lengths[groups[0]]}, null);
        }
        int[] starts = outputScratch.ints(count);
        int[] ends = outputScratch.ints(count);
        boolean[] nulls = outputScratch.booleans(count);
        byte[] data = new byte
                [Capacity.checked(Arrays.stream(groups, 0, count)
                        .mapToLong(group -> lengths[group])
                        .sum())];
        boolean anyNull = false;
        for (int i = 0; i < count; i++) {
            byte[] list = lists[groups[i]];
            starts[i] = i == 0 ? 0 : ends[i - 1];
            ends[i] = starts[i] + lengths[groups[i]];
            nulls[i] = list == null;
            anyNull |= nulls[i];
            if (list != null) {
                System.arraycopy(list, 0, data, starts[i], lengths[groups[i]]);
            }
        }
        return new BytesVector(count, data, starts, ends, anyNull ? nulls : null);
    }

    /** Includes room for the copy that reading the states makes or, if that is more, for the longest list to grow. */
    @Override
    public long retainedBytes() {
        return bytes + Math.max(bytes, longest * 3L / 2) + (long) OVERHEAD_BYTES * lists.length;
    }

    private void append(byte[] data, int start, int length, int group) {
        System.arraycopy(data, start, extend(group, length), lengths[group] - length, length);
    }

    /** A large list grows by half, since it is allocated before it is reserved. */
    private static int grown(int capacity, int needed) {
        return Capacity.grown(capacity < Batch.TARGET_BYTES ? capacity : capacity / 4 * 3, needed);
    }

    /** Lengthens a group's list, and gives its array. */
    private byte[] extend(int group, int length) {
        byte[] list = lists[group];
        int needed = Capacity.checked((long) lengths[group] + length);
        if (list == null || needed > list.length) {
            byte[] longer = list == null ? new byte[needed] : Arrays.copyOf(list, grown(list.length, needed));
            longest = Math.max(longest, longer.length);
            bytes += longer.length - (list == null ? 0 : list.length);
            list = longer;
            lists[group] = longer;
        }
        lengths[group] = needed;
        return list;
    }
}
