package dev.tenon.catalog.statistics;

import dev.tenon.vector.LongRange;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.BitSet;
import java.util.stream.IntStream;

/**
 * One column of a {@link TableSample}.
 *
 * @param values those of the sampled rows 0, {@code stride}, {@code 2 * stride} and so on
 * @param stride a power of two; above 1 only if the values of all sampled rows would take too many bytes
 * @param range of the values, if they are longs
 */
public record SampledColumn(Vector values, int stride, LongRange range) {
    SampledColumn(Vector values, int stride) {
        this(values, stride, values instanceof LongVector longs ? LongRange.of(longs) : LongRange.EMPTY);
    }

    /** The values of those of the given sampled rows that this column has. */
    public Vector valuesAt(BitSet sampledRows) {
        int[] rows = new int[sampledRows.cardinality()];
        int count = 0;
        int shift = Integer.numberOfTrailingZeros(stride);
        for (int row = sampledRows.nextSetBit(0); row >= 0; row = sampledRows.nextSetBit(row + 1)) {
            if ((row & (stride - 1)) == 0 && row >> shift < values.size()) {
                rows[count++] = row >> shift;
            }
        }
        return values.gather(rows, count, Scratch.HEAP);
    }

    /** The first {@code count} values at a stride that is a multiple of this column's. */
    Vector atStride(int wider, int count) {
        if (wider == stride && count == values.size()) {
            return values;
        }
        int[] rows =
                IntStream.range(0, count).map(row -> row * (wider / stride)).toArray();
        return values.gather(rows, count, Scratch.HEAP);
    }

    /** The number of values at such a stride. */
    int sizeAt(int wider) {
        int step = wider / stride;
        return (values.size() + step - 1) / step;
    }
}
