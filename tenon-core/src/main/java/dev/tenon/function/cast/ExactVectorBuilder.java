package dev.tenon.function.cast;

import dev.tenon.type.ExactRange;
import dev.tenon.type.Int128;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Vector;
import dev.tenon.vector.WideVector;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Builds the result of a cast to an integer or decimal type, and rejects values out of range. The vector has 64 bits
 * per row unless some value needs 128.
 */
final class ExactVectorBuilder {
    private final CastContext cast;
    private final ExactRange range;
    private final long maxLong;
    private final long[] low;

    /** Each row's high word XOR the sign extension of its low word, which is zero for a value that fits 64 bits. */
    private long @Nullable [] excess;

    ExactVectorBuilder(CastContext cast) {
        this.cast = cast;
        range = ExactRange.of(cast.to());
        maxLong = range.maxLong();
        low = cast.scratch().longs(cast.count());
    }

    void set(int row, long value) {
        low[row] = value;
        if ((value > maxLong || value < -maxLong) && !range.contains(value)) {
            cast.reject(row);
        }
    }

    /** Sets a row, or rejects it if the value is null. */
    void set(int row, @Nullable BigInteger value) {
        if (value == null || !range.contains(value)) {
            cast.reject(row);
            return;
        }
        low[row] = value.longValue();
        if (value.bitLength() >= Long.SIZE) {
            if (excess == null) {
                excess = cast.scratch().longs(cast.count());
                Arrays.fill(excess, 0, cast.count(), 0);
            }
            excess[row] = Int128.highWord(value) ^ (low[row] >> 63);
        }
    }

    Vector build() {
        long[] high = excess;
        if (high == null) {
            return new LongVector(cast.count(), low, cast.nulls());
        }
        for (int row = 0; row < cast.count(); row++) {
            high[row] ^= low[row] >> 63;
        }
        return new WideVector(cast.count(), high, low, cast.nulls());
    }
}
