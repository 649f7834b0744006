package dev.tenon.format.parquet;

import dev.tenon.format.common.ByteSink;
import dev.tenon.type.Type;
import dev.tenon.type.TypeKind;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.DoubleVector;
import dev.tenon.vector.Ranges;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import org.apache.parquet.format.Statistics;

/** Builds the min/max statistics of a column chunk that is being written. */
final class StatisticsEncoder {
    /** Longer strings would swell the footer, and are seldom filtered by range. */
    private static final int MAX_BOUND_BYTES = 256;

    private StatisticsEncoder() {}

    /**
     * Takes the non-NULL values. A chunk with NaN gets no bounds: readers disagree on its order, and would skip the
     * chunk wrongly.
     */
    static Statistics of(Type type, Vector values, long nullCount, PlainEncoder encoder) {
        Statistics statistics = new Statistics().setNull_count(nullCount);
        if (values.size() == 0 || type.kind() == TypeKind.INTERVAL) {
            return statistics;
        }
        Vector bounds = bounds(type, values);

        boolean hasNaN = bounds instanceof DoubleVector doubles && Double.isNaN(doubles.values()[1]);
        boolean tooLong = bounds instanceof BytesVector strings
                && Math.max(strings.length(0), strings.length(1)) > MAX_BOUND_BYTES;
        return hasNaN || tooLong
                ? statistics
                : statistics.setMin_value(encoded(bounds, 0, encoder)).setMax_value(encoded(bounds, 1, encoder));
    }

    private static Vector bounds(Type type, Vector values) {
        Vector bounds = Ranges.minAndMax(type, values);
        // To other readers the two zeros differ, and the chunk may hold either.
        return bounds instanceof DoubleVector doubles && doubles.values()[0] == 0
                ? new DoubleVector(2, new double[] {-0.0, doubles.values()[1]}, null)
                : bounds;
    }

    private static byte[] encoded(Vector bounds, int row, PlainEncoder encoder) {
        ByteSink plain = new ByteSink();
        encoder.encode(bounds, row, row + 1, plain);
        return Arrays.copyOfRange(
                plain.array(), encoder.physical() == PhysicalType.BYTE_ARRAY ? Integer.BYTES : 0, plain.size());
    }
}
