package dev.tenon.execute.aggregate;

import dev.tenon.type.Type;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import java.util.List;

/**
 * A hash index on keys that a {@link KeyPacker} has packed into one word, so that a row costs one hash and one
 * comparison.
 */
final class PackedGroupIndex implements GroupIndex {
    private final KeyPacker packer;
    private final GroupKeys codes = new GroupKeys(List.of(Type.BIGINT));
    private HashGroupIndex table;

    PackedGroupIndex(KeyPacker packer, GroupKeys keys, int capacity) {
        this.packer = packer;
        long[] known = new long[keys.size()];
        packer.pack(keys.stored(), known.length, known);
        codes.add(List.of(new LongVector(known.length, known, null)), Rows.ascending(known.length), known.length);
        this.table = new HashGroupIndex(codes, capacity);
    }

    @Override
    public boolean assign(List<LongVector> words, int count, GroupKeys keys, int[] groups, Scratch scratch) {
        long[] packed = scratch.longs(count);
        if (!packer.pack(words, count, packed)) {
            return false;
        }
        while (!table.assign(List.of(new LongVector(count, packed, null)), count, codes, groups, scratch)) {
            table = new HashGroupIndex(codes, Capacity.checked((long) codes.size() + count));
        }
        int known = keys.size();
        int added = codes.size() - known;
        if (added > 0) {
            // Rows of existing groups all write to the spare slot at the end.
            int[] rowOfGroup = scratch.ints(added + 1);
            for (int row = 0; row < count; row++) {
                rowOfGroup[groups[row] < known ? added : groups[row] - known] = row;
            }
            keys.add(words, rowOfGroup, added);
        }
        return true;
    }

    @Override
    public void clear() {
        codes.clear();
        table.clear();
    }

    @Override
    public long retainedBytes() {
        return table.retainedBytes() + codes.retainedBytes();
    }
}
