package dev.tenon.vector;

/** Compares two {@linkplain Keys#canonical canonical} vectors row by row. NULL equals NULL, as it does in grouping. */
public final class Equality {
    private Equality() {}

    /** Clears the flag of each row on which the two differ, and leaves the other flags as they are. */
    public static void clearUnequal(Vector left, Vector right, boolean[] equal, Scratch scratch) {
        int count = left.size();
        boolean[] same = scratch.booleans(count);
        if (left instanceof LongVector one && right instanceof LongVector other) {
            compareLongs(one.values(), other.values(), count, same);
        } else if (left instanceof WideVector || right instanceof WideVector) {
            compareWords(WideVector.of(left, scratch), WideVector.of(right, scratch), same);
        } else {
            compareBytes(BytesVector.of(left, scratch), BytesVector.of(right, scratch), same);
        }
        boolean[] eitherNull = Nulls.either(left.nulls(), right.nulls(), count, scratch);
        for (int row = 0; eitherNull != null && row < count; row++) {
            if (eitherNull[row]) {
                same[row] = left.isNull(row) && right.isNull(row);
            }
        }
        for (int row = 0; row < count; row++) {
            equal[row] &= same[row];
        }
    }

    private static void compareLongs(long[] left, long[] right, int count, boolean[] same) {
        for (int row = 0; row < count; row++) {
            same[row] = left[row] == right[row];
        }
    }

    private static void compareWords(WideVector left, WideVector right, boolean[] same) {
        for (int row = 0; row < left.size(); row++) {
            same[row] = left.low()[row] == right.low()[row] && left.high()[row] == right.high()[row];
        }
    }

    /** The first loop compares only lengths and the bytes at both ends, so that the cache misses of scattered strings overlap. */
    private static void compareBytes(BytesVector left, BytesVector right, boolean[] same) {
        byte[] leftData = left.data();
        byte[] rightData = right.data();
        int[] leftStarts = left.starts();
        int[] rightStarts = right.starts();
        for (int row = 0; row < left.size(); row++) {
            int length = left.length(row);
            same[row] = length == right.length(row)
                    && (length == 0
                            || ((leftData[leftStarts[row]] ^ rightData[rightStarts[row]])
                                            | (leftData[leftStarts[row] + length - 1]
                                                    ^ rightData[rightStarts[row] + length - 1]))
                                    == 0);
        }
        for (int row = 0; row < left.size(); row++) {
            same[row] = same[row]
                    && Bytes.equal(
                            leftData,
                            leftStarts[row],
                            left.ends()[row],
                            rightData,
                            rightStarts[row],
                            right.ends()[row]);
        }
    }
}
