package dev.tenon.format.parquet;

import dev.tenon.vector.BytesVector;
import dev.tenon.vector.DictionaryVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;

/**
 * The values of a dictionary-encoded page. Strings stay as ids, so that kernels can work once per entry; numbers are
 * looked up.
 */
record DictionaryValues(HybridDecoder decoder, Vector dictionary) implements PageValues {
    static final String UNKNOWN_ID = "a value is not in its dictionary";

    @Override
    public Vector range(int first, int count, Scratch scratch) {
        int[] ids = scratch.ints(count);
        decoder.range(first, count, ids);
        return lookUp(ids, count, scratch);
    }

    @Override
    public Vector gather(int base, int[] rows, int count, Scratch scratch) {
        int[] ids = scratch.ints(count);
        decoder.gather(base, rows, count, ids);
        return lookUp(ids, count, scratch);
    }

    @Override
    public Vector spread(int first, int length, int[] places, int count, Scratch scratch) {
        int[] ids = scratch.ints(length);
        decoder.range(first, length, ids);
        if (!(dictionary instanceof LongVector numbers)) {
            return lookUp(Rows.gather(ids, places, count, scratch), count, scratch);
        }
        try {
            return new LongVector(count, lookUpAt(numbers.values(), ids, places, count, scratch.longs(count)), null);
        } catch (IndexOutOfBoundsException e) {
            throw new MalformedException(UNKNOWN_ID, e);
        }
    }

    /** The ids of the {@code count} values from number {@code first} on, in an array with one to spare. */
    int[] ids(int first, int count, Scratch scratch) {
        int[] ids = scratch.ints(count + 1);
        decoder.range(first, count, ids);
        checkIds(ids, count, dictionary.size());
        return ids;
    }

    static void checkIds(int[] ids, int count, int entries) {
        int last = entries - 1;
        int signs = 0;
        for (int i = 0; i < count; i++) {
            signs |= ids[i] | (last - ids[i]);
        }
        MalformedException.check(signs >= 0, UNKNOWN_ID);
    }

    private static long[] lookUpAt(long[] entries, int[] ids, int[] places, int count, long[] values) {
        for (int i = 0; i < count; i++) {
            values[i] = entries[ids[places[i]]];
        }
        return values;
    }

    private Vector lookUp(int[] ids, int count, Scratch scratch) {
        if (dictionary instanceof BytesVector strings) {
            checkIds(ids, count, strings.size());
            return new DictionaryVector(count, ids, strings, null);
        }
        try {
            return dictionary.gather(ids, count, scratch);
        } catch (IndexOutOfBoundsException e) {
            // A dictionary's arrays are exactly its size, so their own bounds check the ids at no cost.
            throw new MalformedException(UNKNOWN_ID, e);
        }
    }
}
