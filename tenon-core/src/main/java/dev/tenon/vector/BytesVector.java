package dev.tenon.vector;

import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Strings and blobs: row {@code r} is {@code data[starts[r] .. ends[r])}. Ranges may overlap and come in any order, so
 * a file's page, a gather and a substring need no copy of the bytes.
 */
public record BytesVector(int size, byte[] data, int[] starts, int[] ends, boolean @Nullable [] nulls)
        implements Vector {
    /** A flat or dictionary-encoded string vector as a flat one, with no bytes copied; or nested values, packed. */
    public static BytesVector of(Vector vector, Scratch scratch) {
        if (vector instanceof NestedVector nested) {
            return PackedValues.pack(nested, scratch);
        }
        return vector instanceof DictionaryVector coded
                ? coded.dictionary().gather(coded.ids(), coded.size(), scratch).withNulls(coded.nulls())
                : (BytesVector) vector;
    }

    public int length(int row) {
        return ends[row] - starts[row];
    }

    public String string(int row) {
        return new String(data, starts[row], length(row), StandardCharsets.UTF_8);
    }

    /** The sum of the lengths of all rows, including the arbitrary ranges of NULL rows. */
    public long totalLength() {
        long total = 0;
        for (int row = 0; row < size; row++) {
            total += ends[row] - starts[row];
        }
        return total;
    }

    @Override
    public long stringBytes() {
        if (nulls == null) {
            return totalLength();
        }
        long total = 0;
        for (int row = 0; row < size; row++) {
            total += nulls[row] ? 0 : ends[row] - starts[row];
        }
        return total;
    }

    /** The length of a row, or 0 if it is NULL. The range of a NULL row is arbitrary, and may be long. */
    public int valueLength(int row) {
        return isNull(row) ? 0 : length(row);
    }

    @Override
    public BytesVector withNulls(boolean @Nullable [] flags) {
        return new BytesVector(size, data, starts, ends, flags);
    }

    @Override
    public BytesVector gather(int[] rows, int count, Scratch scratch) {
        return new BytesVector(
                count,
                data,
                Rows.gather(starts, rows, count, scratch),
                Rows.gather(ends, rows, count, scratch),
                Nulls.gather(nulls, rows, count, scratch));
    }

    @Override
    public BytesVector copy() {
        return copy(Rows.ascending(size), size);
    }

    @Override
    public BytesVector copy(int[] rows, int count) {
        BytesVector copy = gather(rows, count, Scratch.HEAP);
        byte[] packed = new byte[Capacity.checked(copy.stringBytes())];
        int end = 0;
        for (int i = 0; i < count; i++) {
            int length = copy.valueLength(i);
            System.arraycopy(data, copy.starts[i], packed, end, length);
            copy.starts[i] = end;
            end += length;
            copy.ends[i] = end;
        }
        return new BytesVector(count, packed, copy.starts, copy.ends, copy.nulls);
    }

    @Override
    public long retainedBytes() {
        return data.length + (long) Integer.BYTES * (starts.length + ends.length) + Nulls.bytes(nulls);
    }
}
