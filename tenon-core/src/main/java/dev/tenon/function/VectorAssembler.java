package dev.tenon.function;

import dev.tenon.type.Type;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.DoubleVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import dev.tenon.vector.WideVector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Scatters partial vectors, such as the results of CASE branches, into one vector. Where parts overlap, the later one
 * wins.
 */
public final class VectorAssembler {
    private final Type type;
    private final int count;
    private final Scratch scratch;
    private final List<Vector> parts = new ArrayList<>();
    private final List<int[]> targetRows = new ArrayList<>();

    public VectorAssembler(Type type, int count, Scratch scratch) {
        this.type = type;
        this.count = count;
        this.scratch = scratch;
    }

    /**
     * Row {@code i} of the part becomes row {@code rows[i]}. The rows ascend, and the array is borrowed until {@link
     * #build}.
     */
    public void add(Vector part, int[] rows) {
        if (part.size() == count) {
            parts.clear();
            targetRows.clear();
        }
        parts.add(part);
        targetRows.add(rows);
    }

    /** Returns the result. The parts must cover every row. */
    public Vector build() {
        if (parts.isEmpty()) {
            return Vectors.of(type, List.of());
        }
        if (parts.size() == 1) {
            return parts.get(0);
        }
        return switch (type.storage()) {
            case DOUBLE -> new DoubleVector(count, doubles(), nulls());
            case BYTES -> strings();
            case LONG, WIDE -> integers();
        };
    }

    private Vector integers() {
        long[] low = scratch.longs(count);
        if (parts.stream().allMatch(LongVector.class::isInstance)) {
            for (int part = 0; part < parts.size(); part++) {
                scatter(((LongVector) parts.get(part)).values(), part, low);
            }
            return new LongVector(count, low, nulls());
        }
        long[] high = scratch.longs(count);
        for (int part = 0; part < parts.size(); part++) {
            WideVector wide = WideVector.of(parts.get(part), scratch);
            scatter(wide.high(), part, high);
            scatter(wide.low(), part, low);
        }
        return new WideVector(count, high, low, nulls());
    }

    private void scatter(long[] values, int part, long[] results) {
        int[] rows = targetRows.get(part);
        int size = parts.get(part).size();
        for (int i = 0; i < size; i++) {
            results[rows[i]] = values[i];
        }
    }

    private double[] doubles() {
        double[] results = scratch.doubles(count);
        for (int part = 0; part < parts.size(); part++) {
            DoubleVector doubles = (DoubleVector) parts.get(part);
            int[] rows = targetRows.get(part);
            for (int i = 0; i < doubles.size(); i++) {
                results[rows[i]] = doubles.values()[i];
            }
        }
        return results;
    }

    private Vector strings() {
        List<BytesVector> plain =
                parts.stream().map(part -> BytesVector.of(part, scratch)).toList();
        byte[] data =
                scratch.bytes(plain.stream().mapToLong(BytesVector::totalLength).sum());
        int[] starts = scratch.ints(count);
        int[] ends = scratch.ints(count);
        int end = 0;
        for (int part = 0; part < plain.size(); part++) {
            BytesVector strings = plain.get(part);
            int[] rows = targetRows.get(part);
            for (int i = 0; i < strings.size(); i++) {
                System.arraycopy(strings.data(), strings.starts()[i], data, end, strings.length(i));
                starts[rows[i]] = end;
                end += strings.length(i);
                ends[rows[i]] = end;
            }
        }
        return new BytesVector(count, data, starts, ends, nulls());
    }

    private boolean @Nullable [] nulls() {
        if (parts.stream().allMatch(part -> part.nulls() == null)) {
            return null;
        }
        boolean[] nulls = scratch.booleans(count);
        for (int part = 0; part < parts.size(); part++) {
            boolean[] flags = parts.get(part).nulls();
            int[] rows = targetRows.get(part);
            int size = parts.get(part).size();
            for (int i = 0; i < size; i++) {
                nulls[rows[i]] = flags != null && flags[i];
            }
        }
        for (int row = 0; row < count; row++) {
            if (nulls[row]) {
                return nulls;
            }
        }
        return null;
    }
}
