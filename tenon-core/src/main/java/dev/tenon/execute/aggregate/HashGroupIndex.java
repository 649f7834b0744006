package dev.tenon.execute.aggregate;

import dev.tenon.vector.Capacity;
import dev.tenon.vector.Equality;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A hash table with linear probing, at most half full.
 *
 * <pre>| 32 bits of hash | group + 1 |     0 when free</pre>
 *
 * A row is first assigned to the group with its hash bits. The keys are compared afterwards, a column at a time, and
 * the rare row that differs probes further.
 */
final class HashGroupIndex implements GroupIndex {
    private static final int MIN_SLOTS = 1 << 10;

    private final long[] slots;

    /** An index of the groups so far, with room for {@code capacity} in all. */
    HashGroupIndex(GroupKeys keys, int capacity) {
        slots = new long[Capacity.checked(Math.max(MIN_SLOTS, Long.highestOneBit(4L * capacity - 1)))];
        if (keys.size() == 0) {
            return;
        }
        long[] hashes = Hashing.rows(keys.stored(), keys.size(), Scratch.HEAP);
        int mask = slots.length - 1;
        for (int group = 0; group < keys.size(); group++) {
            int slot = (int) hashes[group] & mask;
            while (slots[slot] != 0) {
                slot = (slot + 1) & mask;
            }
            slots[slot] = entry(hashes[group], group);
        }
    }

    @Override
    public boolean assign(List<LongVector> words, int count, GroupKeys keys, int[] groups, Scratch scratch) {
        if (2L * (keys.size() + count) > slots.length) {
            return false;
        }
        long[] hashes = Hashing.rows(words, count, scratch);
        int[] unsettled = scratch.ints(count);
        int misses = tryHomeSlots(hashes, count, groups, unsettled);
        keys.add(words, unsettled, searchOrInsert(hashes, unsettled, misses, keys.size(), groups));

        boolean[] equal = scratch.booleans(count, true);
        List<LongVector> stored = keys.stored();
        for (int key = 0; key < words.size(); key++) {
            Equality.clearUnequal(words.get(key), stored.get(key).gather(groups, count, scratch), equal, scratch);
        }
        for (int row = 0; row < count; row++) {
            if (!equal[row]) {
                groups[row] = searchExactly(words, row, hashes[row], keys);
            }
        }
        return true;
    }

    @Override
    public void clear() {
        Arrays.fill(slots, 0);
    }

    @Override
    public long retainedBytes() {
        return (long) Long.BYTES * slots.length;
    }

    /**
     * Probes the home slot of each row without a branch, so that cache misses overlap. Lists and counts the rows not
     * found there.
     */
    private int tryHomeSlots(long[] hashes, int count, int[] groups, int[] unsettled) {
        int mask = slots.length - 1;
        int misses = 0;
        for (int row = 0; row < count; row++) {
            long entry = slots[(int) hashes[row] & mask];
            int group = (int) entry - 1;
            groups[row] = group;
            unsettled[misses] = row;
            misses += (int) ((-((entry ^ hashes[row]) >>> Integer.SIZE) | group) >>> 63);
        }
        return misses;
    }

    /** Leaves in {@code rows} the first row of each new group, and counts them. */
    private int searchOrInsert(long[] hashes, int[] rows, int count, int known, int[] groups) {
        int mask = slots.length - 1;
        int added = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            long hash = hashes[row];
            int slot = (int) hash & mask;
            while (slots[slot] != 0 && (slots[slot] ^ hash) >>> Integer.SIZE != 0) {
                slot = (slot + 1) & mask;
            }
            if (slots[slot] == 0) {
                slots[slot] = entry(hash, known + added);
                rows[added++] = row;
            }
            groups[row] = (int) slots[slot] - 1;
        }
        return added;
    }

    private int searchExactly(List<LongVector> words, int row, long hash, GroupKeys keys) {
        List<LongVector> stored = keys.stored();
        int slot = (int) hash & (slots.length - 1);
        for (; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
            int group = (int) slots[slot] - 1;
            if (IntStream.range(0, words.size()).allMatch(key -> same(words.get(key), row, stored.get(key), group))) {
                return group;
            }
        }
        slots[slot] = entry(hash, keys.size());
        keys.add(words, new int[] {row}, 1);
        return keys.size() - 1;
    }

    private static boolean same(LongVector left, int leftRow, LongVector right, int rightRow) {
        return left.values()[leftRow] == right.values()[rightRow] && left.isNull(leftRow) == right.isNull(rightRow);
    }

    private static long entry(long hash, int group) {
        return (hash >>> Integer.SIZE << Integer.SIZE) | (group + 1);
    }
}
