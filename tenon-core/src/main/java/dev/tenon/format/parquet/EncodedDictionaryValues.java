package dev.tenon.format.parquet;

import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;

/**
 * The values of a page whose dictionary of numbers is large, and is read where it lies in its own page. After a selective filter
 * most of its entries are never looked up, so decoding them all would cost more than the rows do.
 */
record EncodedDictionaryValues(HybridDecoder decoder, PageValues entries, int size) implements PageValues {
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
        return lookUp(Rows.gather(ids, places, count, scratch), count, scratch);
    }

    private Vector lookUp(int[] ids, int count, Scratch scratch) {
        DictionaryValues.checkIds(ids, count, size);
        return entries.gather(0, ids, count, scratch);
    }
}
