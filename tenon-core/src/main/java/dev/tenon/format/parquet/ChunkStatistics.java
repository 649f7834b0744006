package dev.tenon.format.parquet;

import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import dev.tenon.type.ValueRange;
import dev.tenon.type.Values;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Keys;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.Arrays;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/**
 * Converts a column chunk's statistics to a {@link ValueRange}. Any doubtful bound is dropped, since scans skip row
 * groups by the result.
 */
final class ChunkStatistics {
    /** Longer bounds of strings are cut to this length, so that cached statistics stay small. */
    private static final int MAX_BOUND_BYTES = 256;

    private ChunkStatistics() {}

    /** Unless the footer declares that the column has {@code typeOrder}, {@code min_value} and {@code max_value} mean nothing. */
    static ValueRange range(ParquetColumn column, @Nullable Statistics statistics, long rowCount, boolean typeOrder) {
        boolean nullable = column.field().nullable();
        if (statistics == null) {
            return new ValueRange(null, null, nullable, true);
        }
        boolean counted = statistics.isSetNull_count();
        if (nullable && counted && statistics.getNull_count() == rowCount) {
            return ValueRange.ONLY_NULLS;
        }
        boolean mayHaveNulls = nullable && !(counted && statistics.getNull_count() == 0);
        boolean legacy = !typeOrder || (!statistics.isSetMin_value() && !statistics.isSetMax_value());
        if (legacy && !hasSignedOrder(column)) {
            return new ValueRange(null, null, mayHaveNulls, true);
        }
        Object min = bound(column, shortened(column, legacy ? statistics.getMin() : statistics.getMin_value(), false));
        Object max = bound(column, shortened(column, legacy ? statistics.getMax() : statistics.getMax_value(), true));
        Type type = column.field().type();
        if (isNaN(min) || isNaN(max) || (min != null && max != null && Values.compare(type, min, max) > 0)) {
            return new ValueRange(null, null, mayHaveNulls, true);
        }
        // Writers leave NaN out of their bounds, and to SQL it is the greatest number.
        return new ValueRange(min, type.isFloatingPoint() ? null : max, mayHaveNulls, true);
    }

    /** The deprecated bounds were found by signed comparison, which is wrong for strings and unsigned numbers. */
    private static boolean hasSignedOrder(ParquetColumn column) {
        return switch (column.conversion()) {
            case NONE, MILLIS -> column.field().type().storage() != Storage.BYTES;
            default -> false;
        };
    }

    /** A prefix is a lower bound, and an upper one once its last byte is raised. It ends in ASCII, so it splits no character. */
    private static byte @Nullable [] shortened(ParquetColumn column, byte @Nullable [] bound, boolean isUpper) {
        if (bound == null
                || bound.length <= MAX_BOUND_BYTES
                || column.field().type().storage() != Storage.BYTES) {
            return bound;
        }
        for (int last = MAX_BOUND_BYTES - 1; last >= 0; last--) {
            if (bound[last] >= 0 && bound[last] < Byte.MAX_VALUE) {
                byte[] prefix = Arrays.copyOf(bound, last + 1);
                prefix[last] = (byte) (prefix[last] + (isUpper ? 1 : 0));
                return prefix;
            }
        }
        return null;
    }

    private static boolean isNaN(@Nullable Object bound) {
        return bound instanceof Number number && Double.isNaN(number.doubleValue());
    }

    /** A truncated string is still a bound, as the format demands, unless it was cut within a character. */
    private static @Nullable Object bound(ParquetColumn column, byte @Nullable [] bytes) {
        boolean ordered = column.conversion() != ValueConverter.INT96 && column.conversion() != ValueConverter.INTERVAL;
        if (bytes == null || !ordered || (column.width() > 0 && bytes.length != column.width())) {
            return null;
        }
        try {
            Vector value = column.physical() == PhysicalType.BYTE_ARRAY
                    ? column.convert(
                            new BytesVector(1, bytes, new int[1], new int[] {bytes.length}, null), Scratch.HEAP)
                    : PlainValues.of(column, new Cursor(bytes, 0, bytes.length), 1)
                            .range(0, 1, Scratch.HEAP);
            // The ends of the range of a long stand for infinity in some writers, and have no Java date.
            // Moving a value out of the Julian calendar can change its order.
            Type type = column.field().type();
            boolean extreme = value instanceof LongVector longs
                    && (longs.values()[0] < Long.MIN_VALUE / 2
                            || (column.calendar() != null && JulianCalendar.isAncient(longs.values()[0], type)));
            // The format has writers give a least zero as -0.0, which to SQL is no other number.
            return extreme
                    ? null
                    : Vectors.get(
                            type,
                            type.isFloatingPoint()
                                    ? Keys.fromCanonical(
                                            type, (LongVector) Keys.canonical(type, value, Scratch.HEAP), Scratch.HEAP)
                                    : value,
                            0);
        } catch (MalformedException e) {
            return null;
        }
    }
}
