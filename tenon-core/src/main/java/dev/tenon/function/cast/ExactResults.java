package dev.tenon.function.cast;

import dev.tenon.function.arithmetic.ExactRange;
import dev.tenon.type.Int128;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Vector;
import dev.tenon.vector.WideVector;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Collects the stored integers of a conversion, in one word each until some row needs two. */
final class ExactResults {
    private final CastContext conversion;
    private final ExactRange range;
    private final long maxLong;
    private final long[] low;

    /** What each row's high word has beyond the sign of its low word. */
    private long @Nullable [] excess;

    ExactResults(CastContext conversion) {
        this.conversion = conversion;
        range = ExactRange.of(conversion.to());
        maxLong = range.maxLong();
        low = conversion.scratch().longs(conversion.count());
    }

    void set(int row, long value) {
        low[row] = value;
        if ((value > maxLong || value < -maxLong) && !range.contains(value)) {
            conversion.reject(row);
        }
    }

    /** Null rejects the row. */
    void set(int row, @Nullable BigInteger value) {
        if (value == null || !range.contains(value)) {
            conversion.reject(row);
            return;
        }
        low[row] = value.longValue();
        if (value.bitLength() >= Long.SIZE) {
            if (excess == null) {
                excess = conversion.scratch().longs(conversion.count());
                Arrays.fill(excess, 0, conversion.count(), 0);
            }
            excess[row] = Int128.highWord(value) ^ (low[row] >> 63);
        }
    }

    Vector build() {
        long[] high = excess;
        if (high == null) {
            return new LongVector(conversion.count(), low, conversion.nulls());
        }
        for (int row = 0; row < conversion.count(); row++) {
            high[row] ^= low[row] >> 63;
        }
        return new WideVector(conversion.count(), high, low, conversion.nulls());
    }
}
