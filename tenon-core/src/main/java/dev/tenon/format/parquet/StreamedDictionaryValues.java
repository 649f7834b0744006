package dev.tenon.format.parquet;

import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;

/** Values given as ids into a dictionary that is too large to load. Each call reads the entries that it needs, in order. */
record StreamedDictionaryValues(HybridDecoder decoder, StreamedByteArrays entries, int entryCount)
        implements PageValues {
    @Override
    public Vector range(int first, int count, Scratch scratch) {
        return gather(first, Rows.ascending(count), count, scratch);
    }

    @Override
    public Vector gather(int base, int[] rows, int count, Scratch scratch) {
        int[] ids = scratch.ints(count);
        decoder.gather(base, rows, count, ids);
        int[] distinct = Rows.distinct(ids, count);
        MalformedException.check(
                distinct[0] >= 0 && distinct[distinct.length - 1] < entryCount, DictionaryValues.UNKNOWN_ID);
        return entries.gather(0, distinct, distinct.length, scratch)
                .gather(Rows.positionsIn(distinct, ids, count, scratch), count, scratch);
    }
}
