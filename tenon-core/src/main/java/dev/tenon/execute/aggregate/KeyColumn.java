package dev.tenon.execute.aggregate;

import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import dev.tenon.type.TypeKind;
import dev.tenon.vector.Bytes;
import dev.tenon.vector.BytesInterner;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.DictionaryVector;
import dev.tenon.vector.Keys;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.VectorBuilder;
import dev.tenon.vector.WideVector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One grouping key, encoded as one 64-bit word per group. A number is its own word; a string or 128-bit number is
 * interned, and its id is the word. So group indexes handle only longs, and a dictionary entry is hashed once.
 */
final class KeyColumn {
    private static final int WIDE_BYTES = 2 * Long.BYTES;

    /**
     * With fewer groups per distinct string, the output is flat: consumers would have to merge the dictionary with
     * their own.
     */
    private static final int MIN_GROUPS_PER_ENTRY = 4;

    private final Type type;
    private BytesInterner interner = new BytesInterner();

    /** Whether the interner's strings have been given out as a dictionary, which must never change. */
    private boolean isShared;

    /** For a wide type, the high and low word of the first value that got each number. */
    private long[] firstHigh = {};

    private long[] firstLow = {};
    /** The first value that got each number, for a nested type whose equal values may differ. */
    private final @Nullable VectorBuilder firstValues;

    private long[] words = {};
    private boolean @Nullable [] nulls;

    KeyColumn(Type type) {
        this.type = type;
        this.firstValues = type.isNested() && !Keys.equalValuesAreIdentical(type) ? VectorBuilder.of(type, 0) : null;
    }

    /** The rows' words. A NULL row's word is 0. */
    LongVector wordsOf(Vector values, Scratch scratch) {
        int count = values.size();
        boolean numbered = type.storage() == Storage.BYTES || type.storage() == Storage.WIDE;
        if (!numbered && values.nulls() == null) {
            return (LongVector) Keys.canonical(type, values, scratch);
        }
        long[] result = scratch.longs(count);
        if (type.storage() == Storage.BYTES) {
            numberStrings(values, result, scratch);
        } else if (type.storage() == Storage.WIDE) {
            numberWide(WideVector.of(values, scratch), result, scratch);
        } else {
            System.arraycopy(((LongVector) Keys.canonical(type, values, scratch)).values(), 0, result, 0, count);
        }
        Nulls.replace(result, values.nulls(), count, 0);
        return new LongVector(count, result, values.nulls());
    }

    /** Keeps the words of the given rows as those of the groups from {@code firstGroup} on. */
    void store(int firstGroup, LongVector batch, int[] rows, int count) {
        if (firstGroup + count > words.length) {
            words = Arrays.copyOf(words, Capacity.grown(words.length, firstGroup + count));
            nulls = nulls == null ? null : Arrays.copyOf(nulls, words.length);
        }
        long[] values = batch.values();
        for (int i = 0; i < count; i++) {
            words[firstGroup + i] = values[rows[i]];
        }
        boolean[] flags = batch.nulls();
        for (int i = 0; flags != null && i < count; i++) {
            if (flags[rows[i]]) {
                nulls = nulls == null ? new boolean[words.length] : nulls;
                nulls[firstGroup + i] = true;
            }
        }
    }

    /** Drops all groups, which invalidates the vectors of their {@link #values}. */
    void clear() {
        if (isShared) {
            interner = new BytesInterner();
        } else {
            interner.clear();
        }
        isShared = false;
        nulls = null;
        if (firstValues != null) {
            firstValues.clear();
        }
    }

    LongVector stored(int groups) {
        return new LongVector(groups, words, nulls);
    }

    /** The key's values for some of the groups. */
    Vector values(int[] groups, int count, int allGroups, Scratch scratch) {
        LongVector gathered = stored(words.length).gather(groups, count, scratch);
        if (type.storage() == Storage.LONG || type.storage() == Storage.DOUBLE) {
            return Keys.fromCanonical(type, gathered, scratch);
        }
        int[] numbers = scratch.ints(count);
        for (int i = 0; i < count; i++) {
            numbers[i] = (int) gathered.values()[i];
        }
        if (firstValues != null) {
            return firstValues.build().gather(numbers, count, scratch).withNulls(gathered.nulls());
        }
        if (type.storage() == Storage.BYTES) {
            DictionaryVector coded = new DictionaryVector(count, numbers, interner.snapshot(), gathered.nulls());
            if (interner.size() > allGroups / MIN_GROUPS_PER_ENTRY) {
                return BytesVector.of(coded, scratch);
            }
            isShared = true;
            return coded;
        }
        WideVector wide = new WideVector(interner.size(), firstHigh, firstLow, null).gather(numbers, count, scratch);
        return (type.kind() == TypeKind.INTERVAL ? wide : wide.narrowed()).withNulls(gathered.nulls());
    }

    long retainedBytes() {
        return (long) Long.BYTES * (words.length + 2L * firstHigh.length)
                + interner.retainedBytes()
                + (firstValues == null ? 0 : interner.retainedBytes());
    }

    private void numberStrings(Vector strings, long[] result, Scratch scratch) {
        int[] numbers = scratch.ints(strings.size());
        Vector keys = Keys.canonical(type, strings, scratch);
        interner.internAll(keys, numbers);
        for (int row = 0; row < strings.size(); row++) {
            result[row] = numbers[row];
        }
        if (firstValues != null) {
            keepFirstValues(firstValues, strings, numbers);
        }
    }

    private void keepFirstValues(VectorBuilder kept, Vector values, int[] numbers) {
        int[] firstRows = new int[interner.size() - kept.size()];
        for (int row = values.size() - 1; row >= 0; row--) {
            if (numbers[row] >= kept.size()) {
                firstRows[numbers[row] - kept.size()] = row;
            }
        }
        kept.append(BytesVector.of(values.gather(firstRows, firstRows.length, Scratch.HEAP), Scratch.HEAP));
    }

    private void numberWide(WideVector values, long[] result, Scratch scratch) {
        WideVector canonical = (WideVector) Keys.canonical(type, values, scratch);
        byte[] bytes = scratch.bytes(WIDE_BYTES);
        if (interner.size() + values.size() > firstHigh.length) {
            firstHigh = Arrays.copyOf(firstHigh, Capacity.grown(firstHigh.length, interner.size() + values.size()));
            firstLow = Arrays.copyOf(firstLow, firstHigh.length);
        }
        for (int row = 0; row < values.size(); row++) {
            Bytes.putLong(bytes, 0, canonical.high()[row]);
            Bytes.putLong(bytes, Long.BYTES, canonical.low()[row]);
            int unused = interner.size();
            firstHigh[unused] = values.high()[row];
            firstLow[unused] = values.low()[row];
            result[row] = interner.intern(bytes, 0, WIDE_BYTES);
        }
    }
}
