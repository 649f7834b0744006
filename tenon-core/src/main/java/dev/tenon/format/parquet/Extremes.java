package dev.tenon.format.parquet;

import dev.tenon.type.Type;
import dev.tenon.type.TypeKind;
import dev.tenon.vector.Bytes;
import java.util.Arrays;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/** Finds the least and greatest value of a chunk as it is written, in their PLAIN encoding. */
final class Extremes {
    /** Longer strings would swell the footer, and are seldom filtered by range. */
    private static final int MAX_BOUND_BYTES = 256;

    private final PlainEncoder encoder;
    private final int lengthBytes;
    private byte @Nullable [] min;
    private byte @Nullable [] max;
    private final boolean ordered;

    Extremes(PlainEncoder encoder, Type type) {
        this.encoder = encoder;
        this.lengthBytes = encoder.physical() == Physical.BYTE_ARRAY ? Integer.BYTES : 0;
        this.ordered = type.kind() != TypeKind.INTERVAL;
    }

    /** Takes in the values that fill {@code plain[0 .. length)}. */
    void add(byte[] plain, int length) {
        for (int offset = 0; offset < length && ordered; ) {
            int start = offset + lengthBytes;
            offset = encoder.endOf(plain, offset);
            if (min == null || compare(plain, start, offset, min) < 0) {
                min = Arrays.copyOfRange(plain, start, offset);
            }
            if (max == null || compare(plain, start, offset, max) > 0) {
                max = Arrays.copyOfRange(plain, start, offset);
            }
        }
    }

    /** A chunk with NaN gets no bounds: readers disagree on where it belongs, and would skip it wrongly. */
    Statistics toStatistics(long nullCount) {
        Statistics statistics = new Statistics().setNull_count(nullCount);
        if (min == null || max == null || Math.max(min.length, max.length) > MAX_BOUND_BYTES || isNaN(max)) {
            return statistics;
        }
        return statistics.setMin_value(min).setMax_value(max);
    }

    private boolean isNaN(byte[] value) {
        boolean floating = encoder.physical() == Physical.FLOAT || encoder.physical() == Physical.DOUBLE;
        return floating && Double.isNaN(doubleAt(value, 0));
    }

    private int compare(byte[] plain, int start, int end, byte[] bound) {
        return switch (encoder.physical()) {
            case INT32 -> Integer.compare(Bytes.getInt(plain, start), Bytes.getInt(bound, 0));
            case INT64 -> Long.compare(Bytes.getLong(plain, start), Bytes.getLong(bound, 0));
            case FLOAT, DOUBLE -> Double.compare(doubleAt(plain, start), doubleAt(bound, 0));
            case BYTE_ARRAY -> Arrays.compareUnsigned(plain, start, end, bound, 0, bound.length);
            // Only the first byte of a big-endian number has a sign.
            default ->
                plain[start] != bound[0]
                        ? Byte.compare(plain[start], bound[0])
                        : Arrays.compareUnsigned(plain, start, end, bound, 0, bound.length);
        };
    }

    private double doubleAt(byte[] bytes, int offset) {
        return encoder.physical() == Physical.FLOAT
                ? Float.intBitsToFloat(Bytes.getInt(bytes, offset))
                : Double.longBitsToDouble(Bytes.getLong(bytes, offset));
    }
}
