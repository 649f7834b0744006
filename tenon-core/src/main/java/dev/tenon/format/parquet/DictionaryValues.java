package dev.tenon.format.parquet;

import dev.tenon.vector.BytesVector;
import dev.tenon.vector.DictionaryVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;

/** The values of a dictionary-encoded page. */
abstract sealed class DictionaryValues implements PageValues {
    static final String UNKNOWN_ID = "a value is not in its dictionary";

    private final HybridDecoder decoder;
    private final int entryCount;

    private DictionaryValues(HybridDecoder decoder, int entryCount) {
        this.decoder = decoder;
        this.entryCount = entryCount;
    }

    @Override
    public final Vector range(int first, int count, Scratch scratch) {
        return lookUp(uncheckedIds(first, count, scratch), count, scratch);
    }

    @Override
    public final Vector gather(int base, int[] rows, int count, Scratch scratch) {
        int[] ids = scratch.ints(count);
        decoder.gather(base, rows, count, ids);
        return lookUp(ids, count, scratch);
    }

    @Override
    public final Vector spread(int first, int length, int[] places, int count, Scratch scratch) {
        return lookUpAt(uncheckedIds(first, length, scratch), places, count, scratch);
    }

    /** The ids of the {@code count} values from number {@code first} on, in an array with one place to spare. */
    final int[] ids(int first, int count, Scratch scratch) {
        int[] ids = scratch.ints(count + 1);
        decoder.range(first, count, ids);
        return checked(ids, count);
    }

    final int entryCount() {
        return entryCount;
    }

    abstract Vector lookUp(int[] ids, int count, Scratch scratch);

    Vector lookUpAt(int[] ids, int[] places, int count, Scratch scratch) {
        return lookUp(Rows.gather(ids, places, count, scratch), count, scratch);
    }

    final int[] checked(int[] ids, int count) {
        int last = entryCount - 1;
        int signs = 0;
        for (int i = 0; i < count; i++) {
            signs |= ids[i] | (last - ids[i]);
        }
        MalformedException.check(signs >= 0, UNKNOWN_ID);
        return ids;
    }

    private int[] uncheckedIds(int first, int count, Scratch scratch) {
        int[] ids = scratch.ints(count);
        decoder.range(first, count, ids);
        return ids;
    }

    /**
     * With a dictionary that is a vector. Strings stay as ids, so that kernels can work once per entry; numbers are looked up. The
     * vector's arrays are exactly its size, so their own bounds check those ids at no cost.
     */
    static final class Decoded extends DictionaryValues {
        private final Vector dictionary;

        Decoded(HybridDecoder decoder, Vector dictionary) {
            super(decoder, dictionary.size());
            this.dictionary = dictionary;
        }

        @Override
        Vector lookUp(int[] ids, int count, Scratch scratch) {
            if (dictionary instanceof BytesVector strings) {
                return new DictionaryVector(count, checked(ids, count), strings, null);
            }
            try {
                return dictionary.gather(ids, count, scratch);
            } catch (IndexOutOfBoundsException e) {
                throw new MalformedException(UNKNOWN_ID, e);
            }
        }

        @Override
        Vector lookUpAt(int[] ids, int[] places, int count, Scratch scratch) {
            if (!(dictionary instanceof LongVector numbers)) {
                return super.lookUpAt(ids, places, count, scratch);
            }
            try {
                return new LongVector(
                        count, entriesAt(numbers.values(), ids, places, count, scratch.longs(count)), null);
            } catch (IndexOutOfBoundsException e) {
                throw new MalformedException(UNKNOWN_ID, e);
            }
        }

        private static long[] entriesAt(long[] entries, int[] ids, int[] places, int count, long[] values) {
            for (int i = 0; i < count; i++) {
                values[i] = entries[ids[places[i]]];
            }
            return values;
        }
    }

    /**
     * With a large dictionary of numbers, which is read where it lies in its own page. After a selective filter most of its entries
     * are never looked up, so decoding them all would cost more than the rows do.
     */
    static final class InPlace extends DictionaryValues {
        private final PageValues entries;

        InPlace(HybridDecoder decoder, PageValues entries, int entryCount) {
            super(decoder, entryCount);
            this.entries = entries;
        }

        @Override
        Vector lookUp(int[] ids, int count, Scratch scratch) {
            return entries.gather(0, checked(ids, count), count, scratch);
        }
    }
}
