package dev.tenon.format.parquet;

import dev.tenon.vector.Bytes;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.DoubleVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import org.jspecify.annotations.Nullable;

/** The values of a PLAIN page of a fixed-width type, which allows random access. */
final class PlainValues implements PageValues {
    private final ParquetColumn column;
    private final byte[] data;
    private final int start;
    private @Nullable LongBuffer words;

    private PlainValues(ParquetColumn column, Cursor page, int valueCount) {
        this.column = column;
        this.data = page.data();
        this.start = page.take(
                column.physical() == PhysicalType.BOOLEAN
                        ? (valueCount + 7L) / Byte.SIZE
                        : (long) valueCount * column.width());
    }

    static PageValues of(ParquetColumn column, Cursor page, int valueCount) {
        return column.physical() == PhysicalType.BYTE_ARRAY
                ? new PlainByteArrays(column, page, valueCount)
                : new PlainValues(column, page, valueCount);
    }

    @Override
    public Vector range(int first, int count, Scratch scratch) {
        if (column.physical() != PhysicalType.INT64) {
            return gather(first, Rows.ascending(count), count, scratch);
        }
        long[] values = scratch.longs(count);
        if (words == null) {
            words = ByteBuffer.wrap(data, start, data.length - start)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .asLongBuffer();
        }
        words.get(first, values, 0, count);
        return column.convert(new LongVector(count, values, null), scratch);
    }

    @Override
    public Vector gather(int base, int[] rows, int count, Scratch scratch) {
        int origin = start + base * column.width();
        Vector stored = switch (column.physical()) {
            case BOOLEAN -> new LongVector(count, booleans(base, rows, count, scratch.longs(count)), null);
            case INT32 -> new LongVector(count, ints(origin, rows, count, scratch.longs(count)), null);
            case INT64 -> new LongVector(count, longs(origin, rows, count, scratch.longs(count)), null);
            case FLOAT -> new DoubleVector(count, floats(origin, rows, count, scratch.doubles(count)), null);
            case DOUBLE -> new DoubleVector(count, doubles(origin, rows, count, scratch.doubles(count)), null);
            default -> ranges(origin, rows, count, scratch);
        };
        return column.convert(stored, scratch);
    }

    private long[] booleans(int base, int[] rows, int count, long[] values) {
        for (int i = 0; i < count; i++) {
            int bit = base + rows[i];
            values[i] = (data[start + (bit >>> 3)] >> (bit & 7)) & 1;
        }
        return values;
    }

    private long[] ints(int origin, int[] rows, int count, long[] values) {
        byte[] bytes = data;
        for (int i = 0; i < count; i++) {
            values[i] = Bytes.getInt(bytes, origin + rows[i] * Integer.BYTES);
        }
        return values;
    }

    private long[] longs(int origin, int[] rows, int count, long[] values) {
        byte[] bytes = data;
        for (int i = 0; i < count; i++) {
            values[i] = Bytes.getLong(bytes, origin + rows[i] * Long.BYTES);
        }
        return values;
    }

    private double[] floats(int origin, int[] rows, int count, double[] values) {
        byte[] bytes = data;
        for (int i = 0; i < count; i++) {
            values[i] = Float.intBitsToFloat(Bytes.getInt(bytes, origin + rows[i] * Float.BYTES));
        }
        return values;
    }

    private double[] doubles(int origin, int[] rows, int count, double[] values) {
        byte[] bytes = data;
        for (int i = 0; i < count; i++) {
            values[i] = Double.longBitsToDouble(Bytes.getLong(bytes, origin + rows[i] * Double.BYTES));
        }
        return values;
    }

    private Vector ranges(int origin, int[] rows, int count, Scratch scratch) {
        int width = column.width();
        int[] starts = scratch.ints(count);
        int[] ends = scratch.ints(count);
        for (int i = 0; i < count; i++) {
            starts[i] = origin + rows[i] * width;
            ends[i] = starts[i] + width;
        }
        return new BytesVector(count, data, starts, ends, null);
    }
}
