package dev.tenon.execute.aggregate;

import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import java.util.Arrays;
import java.util.List;

/**
 * A perfect hash table: an array with a slot for every combination of keys in the ranges seen so far. It needs no
 * hashing and no key comparison.
 */
final class DirectGroupIndex implements GroupIndex {
    private final KeyPacker packer;
    /** The group plus one, or 0. */
    private final int[] groupOfCode;

    DirectGroupIndex(KeyPacker packer, GroupKeys keys) {
        this.packer = packer;
        this.groupOfCode = new int[1 << packer.bits()];
        long[] codes = new long[keys.size()];
        packer.pack(keys.stored(), keys.size(), codes);
        for (int group = 0; group < keys.size(); group++) {
            groupOfCode[(int) codes[group]] = group + 1;
        }
    }

    @Override
    public boolean assign(List<LongVector> words, int count, GroupKeys keys, int[] groups, Scratch scratch) {
        long[] codes = scratch.longs(count);
        if (!packer.pack(words, count, codes)) {
            return false;
        }
        int anyNew = 0;
        for (int row = 0; row < count; row++) {
            int group = groupOfCode[(int) codes[row]] - 1;
            groups[row] = group;
            anyNew |= group;
        }
        if (anyNew < 0) {
            int[] firstRows = scratch.ints(count);
            keys.add(words, firstRows, number(codes, count, keys.size(), groups, firstRows));
        }
        return true;
    }

    @Override
    public void clear() {
        Arrays.fill(groupOfCode, 0);
    }

    @Override
    public long retainedBytes() {
        return (long) Integer.BYTES * groupOfCode.length;
    }

    /** Numbers the new groups, notes the first row of each, and counts them; all without a branch to mispredict. */
    private int number(long[] codes, int count, int known, int[] groups, int[] firstRows) {
        int added = 0;
        for (int row = 0; row < count; row++) {
            int link = groupOfCode[(int) codes[row]];
            int isNew = (link - 1) >>> 31;
            firstRows[added] = row;
            added += isNew;
            link |= (known + added) & -isNew;
            groupOfCode[(int) codes[row]] = link;
            groups[row] = link - 1;
        }
        return added;
    }
}
