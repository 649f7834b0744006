package dev.tenon.function;

import dev.tenon.type.Int128;
import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import dev.tenon.vector.Bytes;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Keys;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Vector;
import dev.tenon.vector.WideVector;
import java.util.Arrays;

/**
 * The kernels that compare two vectors of one type row by row. Only {@code =}, {@code <} and IS NOT DISTINCT FROM
 * exist; the other operators swap the operands or negate the result.
 */
public final class Comparisons {
    /**
     * A branch-free loop. It computes one bit per row, "differs" or "is less", and selects the row if that bit XOR
     * {@code flip} is 1.
     */
    @FunctionalInterface
    private interface Loop<V> {
        int select(V left, V right, int count, int flip, int[] selected);
    }

    private Comparisons() {}

    public static PredicateKernel equal(Type type, boolean negated) {
        return test(type, Comparisons::equalLongs, Comparisons::equalWide, Comparisons::equalBytes, negated ? 0 : 1);
    }

    public static PredicateKernel less(Type type, boolean negated) {
        return test(type, Comparisons::lessLongs, Comparisons::lessWide, Comparisons::lessBytes, negated ? 1 : 0);
    }

    /** Null-safe equality. Its arguments must {@linkplain Arguments#keepingNulls keep their NULLs}. */
    public static PredicateKernel notDistinct(Type type, boolean negated) {
        PredicateKernel equal = equal(type, false);
        return (arguments, selected) -> {
            Vector left = arguments.vector(0);
            Vector right = arguments.vector(1);
            int count = arguments.count();
            boolean[] same = arguments.scratch().booleans(count, false);
            int found = equal.select(arguments, selected);
            for (int i = 0; i < found; i++) {
                same[selected[i]] = true;
            }
            boolean[] nulls = Nulls.either(left.nulls(), right.nulls(), count, arguments.scratch());
            for (int row = 0; nulls != null && row < count; row++) {
                same[row] = nulls[row] ? left.isNull(row) == right.isNull(row) : same[row];
            }
            return Rows.keep(same, !negated, Rows.ascending(count), count, selected);
        };
    }

    private static Arguments canonical(Type type, Arguments arguments) {
        return type.storage() == Storage.LONG
                ? arguments
                : arguments
                        .with(0, Keys.canonical(type, arguments.vector(0), arguments.scratch()))
                        .with(1, Keys.canonical(type, arguments.vector(1), arguments.scratch()));
    }

    private static PredicateKernel test(
            Type type, Loop<long[]> narrow, Loop<WideVector> wide, Loop<BytesVector> bytes, int flip) {
        if (type.storage() == Storage.BYTES) {
            return (arguments, selected) -> {
                Arguments keys = canonical(type, arguments);
                return bytes.select(keys.bytes(0), keys.bytes(1), keys.count(), flip, selected);
            };
        }
        return (arguments, selected) -> {
            Arguments keys = canonical(type, arguments);
            return keys.vector(0) instanceof LongVector && keys.vector(1) instanceof LongVector
                    ? narrow.select(keys.longs(0), keys.longs(1), keys.count(), flip, selected)
                    : wide.select(keys.wide(0), keys.wide(1), keys.count(), flip, selected);
        };
    }

    private static int equalLongs(long[] left, long[] right, int count, int flip, int[] selected) {
        int found = 0;
        for (int row = 0; row < count; row++) {
            selected[found] = row;
            found += isNotZero(left[row] ^ right[row]) ^ flip;
        }
        return found;
    }

    private static int lessLongs(long[] left, long[] right, int count, int flip, int[] selected) {
        int found = 0;
        for (int row = 0; row < count; row++) {
            long one = left[row];
            long other = right[row];
            long difference = one - other;
            // The sign of the difference, corrected where the subtraction overflowed.
            long less = difference ^ ((one ^ other) & (difference ^ one));
            selected[found] = row;
            found += (int) (less >>> 63) ^ flip;
        }
        return found;
    }

    private static int equalWide(WideVector left, WideVector right, int count, int flip, int[] selected) {
        int found = 0;
        for (int row = 0; row < count; row++) {
            selected[found] = row;
            found += isNotZero((left.high()[row] ^ right.high()[row]) | (left.low()[row] ^ right.low()[row])) ^ flip;
        }
        return found;
    }

    private static int lessWide(WideVector left, WideVector right, int count, int flip, int[] selected) {
        int found = 0;
        for (int row = 0; row < count; row++) {
            int order = Int128.compare(left.high()[row], left.low()[row], right.high()[row], right.low()[row]);
            selected[found] = row;
            found += (order >>> 31) ^ flip;
        }
        return found;
    }

    private static int equalBytes(BytesVector left, BytesVector right, int count, int flip, int[] selected) {
        int found = 0;
        for (int row = 0; row < count; row++) {
            boolean equal = Bytes.equal(
                    left.data(),
                    left.starts()[row],
                    left.ends()[row],
                    right.data(),
                    right.starts()[row],
                    right.ends()[row]);
            selected[found] = row;
            found += (equal ? 0 : 1) ^ flip;
        }
        return found;
    }

    private static int lessBytes(BytesVector left, BytesVector right, int count, int flip, int[] selected) {
        int found = 0;
        for (int row = 0; row < count; row++) {
            int order = Arrays.compareUnsigned(
                    left.data(),
                    left.starts()[row],
                    left.ends()[row],
                    right.data(),
                    right.starts()[row],
                    right.ends()[row]);
            selected[found] = row;
            found += (order >>> 31) ^ flip;
        }
        return found;
    }

    /** 1 if the word is not zero, and otherwise 0, without a branch. */
    public static int isNotZero(long word) {
        return (int) ((word | -word) >>> 63);
    }
}
