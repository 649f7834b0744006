package dev.tenon.vector;

import dev.tenon.type.Int128;
import dev.tenon.type.Interval;
import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import dev.tenon.type.TypeKind;
import dev.tenon.type.Values;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds a vector of fixed-width values. High words are kept only from the first value that needs one. */
final class NumberVectorBuilder extends VectorBuilder {
    private final Type type;
    private final boolean floating;
    private double[] doubles;
    private long[] low;
    private long @Nullable [] high;

    NumberVectorBuilder(Type type, int capacity) {
        super(capacity);
        this.type = type;
        floating = type.isFloatingPoint();
        doubles = new double[floating ? capacity : 0];
        low = new long[floating ? 0 : capacity];
        high = type.kind() == TypeKind.INTERVAL ? new long[capacity] : null;
    }

    @Override
    public void clear() {
        super.clear();
        high = type.kind() == TypeKind.INTERVAL ? high : null;
    }

    @Override
    void resize(int rows) {
        if (floating) {
            doubles = Arrays.copyOf(doubles, rows);
        } else {
            low = Arrays.copyOf(low, rows);
            high = high == null ? null : Arrays.copyOf(high, rows);
        }
    }

    @Override
    void write(int row, @Nullable Object value) {
        if (value == null) {
            return;
        }
        if (floating) {
            doubles[row] = ((Number) value).doubleValue();
        } else if (type.storage() == Storage.LONG) {
            low[row] = Values.toLong(type, value);
        } else if (value instanceof Interval interval) {
            writeWords(row, Interval.highWord(interval.months(), interval.days()), interval.micros());
        } else {
            BigInteger unscaled = Values.unscaled(type, value);
            writeWords(row, Int128.highWord(unscaled), unscaled.longValue());
        }
    }

    @Override
    void writeAll(int firstRow, Vector vector) {
        if (vector instanceof DoubleVector source) {
            System.arraycopy(source.values(), 0, doubles, firstRow, source.size());
        } else if (vector instanceof LongVector source && high == null) {
            System.arraycopy(source.values(), 0, low, firstRow, source.size());
        } else {
            WideVector source = WideVector.of(vector, Scratch.HEAP);
            System.arraycopy(source.high(), 0, highWords(), firstRow, source.size());
            System.arraycopy(source.low(), 0, low, firstRow, source.size());
        }
    }

    @Override
    Vector finish(boolean @Nullable [] flags) {
        if (floating) {
            return new DoubleVector(size(), doubles, flags);
        }
        return high == null ? new LongVector(size(), low, flags) : new WideVector(size(), high, low, flags);
    }

    private void writeWords(int row, long highWord, long lowWord) {
        if (high != null || !Int128.fitsLong(highWord, lowWord)) {
            highWords()[row] = highWord;
        }
        low[row] = lowWord;
    }

    private long[] highWords() {
        if (high == null) {
            high = WideVector.of(new LongVector(low.length, low, null), Scratch.HEAP)
                    .high();
        }
        return high;
    }
}
