package dev.tenon.vector;

import dev.tenon.type.Type;
import dev.tenon.type.ValueRange;
import org.jspecify.annotations.Nullable;

/** Computes the minimum and maximum of a vector, as a {@link ValueRange}. */
public final class Ranges {
    /** A range outlives its rows and is not counted against the memory limit, so a longer string is left unknown. */
    private static final int MAX_BOUND_BYTES = 1024;

    private Ranges() {}

    public static ValueRange of(Type type, Vector vector) {
        int nulls = Nulls.count(vector.nulls(), vector.size());
        if (nulls == vector.size()) {
            return ValueRange.ONLY_NULLS;
        }
        Vector canonical = Keys.canonical(type, vector, Scratch.HEAP);
        if (canonical instanceof LongVector longs) {
            LongRange range = LongRange.of(longs);
            Vector ends = Keys.fromCanonical(
                    type, new LongVector(2, new long[] {range.min(), range.max()}, null), Scratch.HEAP);
            return new ValueRange(Vectors.get(type, ends, 0), Vectors.get(type, ends, 1), nulls > 0, true);
        }
        Vector plain = canonical instanceof DictionaryVector ? BytesVector.of(canonical, Scratch.HEAP) : canonical;
        int least = -1;
        int greatest = -1;
        for (int row = 0; row < vector.size(); row++) {
            if (!vector.isNull(row)) {
                least = least < 0 || Keys.compare(plain, row, plain, least) < 0 ? row : least;
                greatest = greatest < 0 || Keys.compare(plain, row, plain, greatest) > 0 ? row : greatest;
            }
        }
        return new ValueRange(bound(type, vector, plain, least), bound(type, vector, plain, greatest), nulls > 0, true);
    }

    private static @Nullable Object bound(Type type, Vector vector, Vector canonical, int row) {
        return canonical instanceof BytesVector strings && strings.length(row) > MAX_BOUND_BYTES
                ? null
                : Vectors.get(type, vector, row);
    }
}
