package dev.tenon.vector;

import dev.tenon.type.Values;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Builds a vector of strings. While every appended vector has a small dictionary, the result has a merged dictionary;
 * the first other string makes it flat.
 */
final class BytesVectorBuilder extends VectorBuilder {
    private static final byte[] EMPTY = {};

    /** {@link #clear} drops an array that is more than this many times the size of its strings. */
    private static final int MAX_OVERSIZE = 4;

    /** The dictionary so far, or null once the rows are plain. */
    private @Nullable BytesInterner entries = new BytesInterner();
    /** For each row: its entry while there is a dictionary, and then where it ends in {@link #data}. */
    private int[] idsOrEnds;

    private final long expectedLength;
    private byte[] data = EMPTY;
    private int dataLength;

    BytesVectorBuilder(int capacity, long expectedLength) {
        super(capacity);
        this.expectedLength = expectedLength;
        idsOrEnds = new int[capacity];
    }

    @Override
    public long stringBytes() {
        return entries == null ? dataLength : entries.stringBytes();
    }

    /**
     * The dictionary is never reused, as copies of the vector may share it. Nor is an array that was mostly empty: owners bound the
     * bytes of all their columns together, and each column would otherwise keep the most that it ever held.
     */
    @Override
    public void clear() {
        super.clear();
        entries = new BytesInterner();
        data = dataLength < data.length / MAX_OVERSIZE ? EMPTY : data;
        dataLength = 0;
    }

    @Override
    void resize(int rows) {
        idsOrEnds = Arrays.copyOf(idsOrEnds, rows);
    }

    @Override
    void write(int row, @Nullable Object value) {
        becomePlain();
        byte[] bytes = value == null ? EMPTY : Values.toBytes(value);
        makeRoomForBytes(bytes.length);
        writeBytes(row, bytes, 0, bytes.length);
    }

    @Override
    void writeAll(int firstRow, Vector vector) {
        if (entries != null && isCoded(vector)) {
            int[] ids = new int[vector.size()];
            entries.internAll(vector, ids);
            System.arraycopy(ids, 0, idsOrEnds, firstRow, ids.length);
        } else {
            becomePlain();
            writePlain(firstRow, BytesVector.of(vector, Scratch.HEAP));
        }
    }

    @Override
    Vector finish(boolean @Nullable [] flags) {
        if (entries != null && entries.size() > 0) {
            return new DictionaryVector(size(), idsOrEnds, entries.snapshot(), flags);
        }
        int[] starts = new int[size()];
        if (size() > 0) {
            System.arraycopy(idsOrEnds, 0, starts, 1, size() - 1);
        }
        return new BytesVector(size(), data, starts, idsOrEnds, flags);
    }

    private static boolean isCoded(Vector vector) {
        return vector instanceof DictionaryVector coded && coded.hasSmallDictionary();
    }

    private void becomePlain() {
        if (entries != null) {
            BytesVector earlier = entries.snapshot().gather(idsOrEnds, size(), Scratch.HEAP);
            entries = null;
            makeRoomForBytes(expectedLength);
            writePlain(0, earlier);
        }
    }

    private void writePlain(int firstRow, BytesVector source) {
        long length = source.stringBytes();
        makeRoomForBytes(length);
        if (isContiguous(source)) {
            int start = source.starts()[0];
            System.arraycopy(source.data(), start, data, dataLength, (int) length);
            for (int row = 0; row < source.size(); row++) {
                idsOrEnds[firstRow + row] = source.ends()[row] - start + dataLength;
            }
            dataLength += (int) length;
            return;
        }
        for (int row = 0; row < source.size(); row++) {
            writeBytes(firstRow + row, source.data(), source.starts()[row], source.valueLength(row));
        }
    }

    /** Whether each string begins where the one before ends, as in a copy. */
    private static boolean isContiguous(BytesVector strings) {
        int size = strings.size();
        return size > 0
                && strings.nulls() == null
                && Arrays.equals(strings.starts(), 1, size, strings.ends(), 0, size - 1);
    }

    private void writeBytes(int row, byte[] source, int start, int length) {
        System.arraycopy(source, start, data, dataLength, length);
        dataLength += length;
        idsOrEnds[row] = dataLength;
    }

    private void makeRoomForBytes(long length) {
        if (dataLength + length > data.length) {
            data = Arrays.copyOf(data, Capacity.grown(data.length, dataLength + length));
        }
    }
}
