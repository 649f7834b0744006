package dev.tenon.format.parquet;

import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;

/** The values of a DELTA_BINARY_PACKED page, which can be decoded only sequentially. */
final class DeltaValues implements PageValues {

    private final ParquetColumn column;
    private final DeltaDecoder decoder;
    private int decoded;
    private long last;

    DeltaValues(ParquetColumn column, Cursor page, int valueCount) {
        this.column = column;
        this.decoder = new DeltaDecoder(page, valueCount);
    }

    @Override
    public Vector range(int first, int count, Scratch scratch) {
        return converted(decode(first, count, scratch), count, scratch);
    }

    @Override
    public Vector gather(int base, int[] rows, int count, Scratch scratch) {
        long[] span = decode(base + rows[0], rows[count - 1] - rows[0] + 1, scratch);
        long[] values = scratch.longs(count);
        for (int i = 0; i < count; i++) {
            values[i] = span[rows[i] - rows[0]];
        }
        return converted(values, count, scratch);
    }

    private long[] decode(int first, int count, Scratch scratch) {
        long[] values = scratch.longs(count);
        if (decoded < first) {
            decoder.skip(first - decoded);
            decoded = first;
        }
        // The first may be the one that was asked for last.
        values[0] = last;
        decoder.read(values, decoded - first, count);
        decoded = first + count;
        last = values[count - 1];
        return values;
    }

    /** The sums of a column of 32 bits wrap around there. */
    private Vector converted(long[] values, int count, Scratch scratch) {
        if (column.physical() == PhysicalType.INT32) {
            for (int i = 0; i < count; i++) {
                values[i] = (int) values[i];
            }
        }
        return column.convert(new LongVector(count, values, null), scratch);
    }
}
