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
        if (type.isNested()) {
            return new ValueRange(null, null, nulls > 0, true);
        }
        Vector bounds = minAndMax(type, vector);
        return new ValueRange(bound(type, bounds, 0), bound(type, bounds, 1), nulls > 0, true);
    }

    /** The minimum and the maximum as two rows, not in a dictionary. The vector has a value that is not NULL. */
    public static Vector minAndMax(Type type, Vector vector) {
        Vector flat = vector instanceof DictionaryVector ? BytesVector.of(vector, Scratch.HEAP) : vector;
        Vector canonical = Keys.canonical(type, flat, Scratch.HEAP);
        if (canonical instanceof LongVector longs) {
            LongRange range = LongRange.of(longs);
            return Keys.fromCanonical(
                    type, new LongVector(2, new long[] {range.min(), range.max()}, null), Scratch.HEAP);
        }
        int least = -1;
        int greatest = -1;
        for (int row = 0; row < vector.size(); row++) {
            if (!vector.isNull(row)) {
                least = least < 0 || Keys.compare(canonical, row, canonical, least) < 0 ? row : least;
                greatest = greatest < 0 || Keys.compare(canonical, row, canonical, greatest) > 0 ? row : greatest;
            }
        }
        return flat.gather(new int[] {least, greatest}, 2, Scratch.HEAP);
    }

    private static @Nullable Object bound(Type type, Vector bounds, int row) {
        return bounds instanceof BytesVector strings && strings.length(row) > MAX_BOUND_BYTES
                ? null
                : Vectors.get(type, bounds, row);
    }
}
