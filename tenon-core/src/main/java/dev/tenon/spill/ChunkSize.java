package dev.tenon.spill;

import dev.tenon.vector.Batch;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.DictionaryVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.Arrays;
import java.util.BitSet;

/**
 * The sizes of a chunk's values, which stay in memory when the chunk spills. String columns are numbered among
 * themselves, so that a chunk of very many numeric columns has a small descriptor.
 *
 * @param bytes the memory that the vectors take when read
 * @param heapBytes the memory that the chunk takes while resident, with the overhead of objects and large arrays
 * @param fixedRowBytes the size of a row without its string data
 * @param widestRow an upper bound on the size of one row
 * @param stringBytes the {@link Vector#stringBytes} of each string column
 * @param coded the string columns that share a dictionary, whose string data {@code bytes} leaves out
 */
record ChunkSize(long bytes, long heapBytes, int fixedRowBytes, long widestRow, int[] stringBytes, BitSet coded) {
    static ChunkSize of(Batch batch) {
        int fixedRowBytes = Long.BYTES * Math.max(1, batch.columnCount());
        long bytes = 0;
        long heapBytes = batch.retainedBytes();
        long widestRow = fixedRowBytes;
        int[] stringBytes = new int[batch.columnCount()];
        BitSet coded = new BitSet(0);
        int strings = 0;
        for (Vector column : batch.columns()) {
            long retained = column.retainedBytes();
            bytes += retained;
            heapBytes += Capacity.heapBytes(retained) - retained;
            if (Vectors.isVariableWidth(column)) {
                widestRow += longestString(column);
                coded.set(strings, column instanceof DictionaryVector shared && shared.hasSmallDictionary());
                stringBytes[strings++] = (int) Math.min(Integer.MAX_VALUE, column.stringBytes());
            }
        }
        return new ChunkSize(bytes, heapBytes, fixedRowBytes, widestRow, Arrays.copyOf(stringBytes, strings), coded);
    }

    /** The size of so many rows with every string written out. */
    long flatBytes(int rows) {
        return (long) fixedRowBytes * rows
                + Arrays.stream(stringBytes).asLongStream().sum();
    }

    /** Of a dictionary, the longest entry, whether or not a row uses it. */
    private static int longestString(Vector column) {
        BytesVector strings =
                column instanceof DictionaryVector coded && coded.dictionary().size() <= coded.size()
                        ? coded.dictionary()
                        : BytesVector.of(column, Scratch.HEAP);
        int longest = 0;
        for (int row = 0; row < strings.size(); row++) {
            longest = Math.max(longest, strings.length(row));
        }
        return longest;
    }
}
