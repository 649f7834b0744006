package dev.tenon.execute.aggregate;

import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.LongRange;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thread's aggregation hash table: group keys, an index on them, and the accumulators. When the index cannot take a
 * batch, because it is full or a key is out of its range, the best kind of index is chosen again and rebuilt.
 */
final class GroupTable {
    /** A direct index of up to this many bits is cheap to allocate, however few the groups are. */
    private static final int ALWAYS_DIRECT_BITS = 16;
    /** Past that, an array may be about twice the size of the hash table: it saves the hashing and the comparison. */
    private static final int DIRECT_PLACES_PER_GROUP = 16;

    private static final int MAX_DIRECT_BITS = 24;

    private final int keyCount;
    private final int maxDirectBits;
    private final int expectedGroups;
    private final GroupKeys keys;
    private final Accumulators accumulators;
    private final Scratch scratch = new Scratch();
    private final KeyRuns runs = new KeyRuns();
    private @Nullable GroupIndex index;

    /** @param maxBytes the size at which the owner will flush the table, which bounds a direct index */
    GroupTable(List<Type> keyTypes, AggregateLayout aggregateLayout, int expectedGroups, long maxBytes) {
        this.maxDirectBits =
                Math.min(MAX_DIRECT_BITS, Long.SIZE - 1 - Long.numberOfLeadingZeros(maxBytes / 2 / Integer.BYTES));
        this.keyCount = keyTypes.size();
        this.expectedGroups = expectedGroups;
        this.keys = new GroupKeys(keyTypes);
        this.accumulators = aggregateLayout.newAccumulators();
        addGlobalGroup();
    }

    int size() {
        return keys.size();
    }

    void add(Batch keyColumns, Batch arguments) {
        if (keyCount == 0) {
            accumulators.addToFirst(arguments);
        } else {
            accumulators.add(assign(keyColumns), arguments);
        }
    }

    /** Drops all groups, and keeps the arrays for as many others. That invalidates the keys that were read. */
    void clear() {
        keys.clear();
        accumulators.clear();
        if (index != null) {
            index.clear();
        }
        addGlobalGroup();
    }

    /** Merges partial groups, as {@link #read} returns them. */
    void merge(Batch partial) {
        accumulators.merge(keyCount == 0 ? new int[partial.size()] : assign(partial), partial, keyCount);
    }

    /** The keys and then the states of some groups. */
    Batch read(int[] groups, int count, Scratch outputScratch) {
        return keys(groups, count, outputScratch).appendColumns(states(groups, count, outputScratch));
    }

    Batch keys(int[] groups, int count, Scratch outputScratch) {
        return keys.values(groups, count, outputScratch);
    }

    Batch states(int[] groups, int count, Scratch outputScratch) {
        return accumulators.states(groups, count, outputScratch);
    }

    long retainedBytes() {
        return keys.retainedBytes() + accumulators.retainedBytes() + (index == null ? 0 : index.retainedBytes());
    }

    int[] assign(Batch batch) {
        scratch.reset();
        // An array lookup costs less than the search for runs.
        return !(index instanceof DirectGroupIndex) && runs.find(batch, scratch)
                ? runs.spread(lookUp(runs.firsts(batch, scratch)), batch.size(), scratch)
                : lookUp(batch);
    }

    /** Without keys there is one group, even of no rows. */
    private void addGlobalGroup() {
        if (keyCount == 0) {
            keys.add(List.of(), Rows.ascending(1), 1);
            accumulators.grow(1);
        }
    }

    private int[] lookUp(Batch batch) {
        int count = batch.size();
        List<LongVector> words = keys.wordsOf(batch, scratch);
        int[] groups = scratch.ints(count);
        while (index == null || !index.assign(words, count, keys, groups, scratch)) {
            index = newIndex(words, Math.max(expectedGroups, Capacity.checked((long) keys.size() + count)));
        }
        accumulators.grow(keys.size());
        return groups;
    }

    private GroupIndex newIndex(List<LongVector> words, int capacity) {
        List<LongVector> stored = keys.stored();
        List<KeyPacker.BitField> fields = new ArrayList<>();
        for (int key = 0; key < keyCount; key++) {
            LongRange range = LongRange.of(stored.get(key)).union(LongRange.of(words.get(key)));
            fields.add(KeyPacker.BitField.of(
                    range, stored.get(key).nulls() != null || words.get(key).nulls() != null));
        }
        KeyPacker packer = new KeyPacker(fields);
        int bits = packer.bits();
        boolean dense = bits <= maxDirectBits
                && (bits <= ALWAYS_DIRECT_BITS || 1L << bits <= (long) DIRECT_PLACES_PER_GROUP * capacity);
        if (dense) {
            return new DirectGroupIndex(packer, keys);
        }
        return keyCount > 2 && bits <= KeyPacker.MAX_BITS
                ? new PackedGroupIndex(packer.withSpareBits(), keys, capacity)
                : new HashGroupIndex(keys, capacity);
    }
}
