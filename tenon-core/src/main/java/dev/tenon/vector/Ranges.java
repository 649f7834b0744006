package dev.tenon.vector;

import dev.tenon.type.Int128;
import dev.tenon.type.Type;
import dev.tenon.type.ValueRange;
import java.util.Arrays;

/** Finds the least and greatest value of a vector. */
public final class Ranges {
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
        RowOrder order = orderOf(canonical);
        int least = -1;
        int greatest = -1;
        for (int row = 0; row < vector.size(); row++) {
            if (!vector.isNull(row)) {
                least = least < 0 || order.compare(row, least) < 0 ? row : least;
                greatest = greatest < 0 || order.compare(row, greatest) > 0 ? row : greatest;
            }
        }
        return new ValueRange(Vectors.get(type, vector, least), Vectors.get(type, vector, greatest), nulls > 0, true);
    }

    private static RowOrder orderOf(Vector canonical) {
        if (canonical instanceof WideVector wide) {
            return (left, right) ->
                    Int128.compare(wide.high()[left], wide.low()[left], wide.high()[right], wide.low()[right]);
        }
        BytesVector strings = BytesVector.of(canonical, Scratch.HEAP);
        int[] starts = strings.starts();
        int[] ends = strings.ends();
        return (left, right) -> Arrays.compareUnsigned(
                strings.data(), starts[left], ends[left], strings.data(), starts[right], ends[right]);
    }

    private interface RowOrder {
        int compare(int left, int right);
    }
}
