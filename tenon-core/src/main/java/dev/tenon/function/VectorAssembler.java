package dev.tenon.function;

import dev.tenon.type.Type;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.DoubleVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.WideVector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts one vector together from pieces that each give some of its rows. A later piece covers an earlier one. */
public final class VectorAssembler {
    private final Type type;
    private final int count;
    private final Scratch scratch;
    private final List<Vector> pieces = new ArrayList<>();
    private final List<int[]> places = new ArrayList<>();

    public VectorAssembler(Type type, int count, Scratch scratch) {
        this.type = type;
        this.count = count;
        this.scratch = scratch;
    }

    /** Row {@code i} of the piece goes to {@code rows[i]}. The rows ascend, and are borrowed until {@link #build}. */
    public void add(Vector piece, int[] rows) {
        if (piece.size() == count) {
            pieces.clear();
            places.clear();
        }
        pieces.add(piece);
        places.add(rows);
    }

    /** Every row has been given. */
    public Vector build() {
        if (pieces.size() == 1) {
            return pieces.get(0);
        }
        return switch (type.storage()) {
            case DOUBLE -> new DoubleVector(count, doubles(), nulls());
            case BYTES -> strings();
            case LONG, WIDE -> integers();
        };
    }

    private Vector integers() {
        long[] low = scratch.longs(count);
        if (pieces.stream().allMatch(LongVector.class::isInstance)) {
            for (int piece = 0; piece < pieces.size(); piece++) {
                scatter(((LongVector) pieces.get(piece)).values(), piece, low);
            }
            return new LongVector(count, low, nulls());
        }
        long[] high = scratch.longs(count);
        for (int piece = 0; piece < pieces.size(); piece++) {
            WideVector wide = WideVector.of(pieces.get(piece), scratch);
            scatter(wide.high(), piece, high);
            scatter(wide.low(), piece, low);
        }
        return new WideVector(count, high, low, nulls());
    }

    private void scatter(long[] values, int piece, long[] results) {
        int[] rows = places.get(piece);
        int size = pieces.get(piece).size();
        for (int i = 0; i < size; i++) {
            results[rows[i]] = values[i];
        }
    }

    private double[] doubles() {
        double[] results = scratch.doubles(count);
        for (int piece = 0; piece < pieces.size(); piece++) {
            DoubleVector doubles = (DoubleVector) pieces.get(piece);
            int[] rows = places.get(piece);
            for (int i = 0; i < doubles.size(); i++) {
                results[rows[i]] = doubles.values()[i];
            }
        }
        return results;
    }

    private Vector strings() {
        List<BytesVector> plain =
                pieces.stream().map(piece -> BytesVector.of(piece, scratch)).toList();
        byte[] data = scratch.bytes(Capacity.checked(
                plain.stream().mapToLong(BytesVector::totalLength).sum()));
        int[] starts = scratch.ints(count);
        int[] ends = scratch.ints(count);
        int end = 0;
        for (int piece = 0; piece < plain.size(); piece++) {
            BytesVector strings = plain.get(piece);
            int[] rows = places.get(piece);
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
        if (pieces.stream().allMatch(piece -> piece.nulls() == null)) {
            return null;
        }
        boolean[] nulls = scratch.booleans(count);
        for (int piece = 0; piece < pieces.size(); piece++) {
            boolean[] flags = pieces.get(piece).nulls();
            int[] rows = places.get(piece);
            int size = pieces.get(piece).size();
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
