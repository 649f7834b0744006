package dev.tenon.execute.sort;

import dev.tenon.plan.SortKey;
import dev.tenon.type.Int128;
import dev.tenon.vector.Bytes;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.DictionaryVector;
import dev.tenon.vector.Keys;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.WideVector;
import org.jspecify.annotations.Nullable;

/**
 * One sort key, normalized to a sequence of 64-bit words for each row. Comparing the words in turn as unsigned numbers
 * gives the key's order:
 *
 * <pre>
 * word 0      whether the value is NULL
 * word 1...   a long: one word. A wide number: two. A string: seven bytes a word, above a count of those left.
 * </pre>
 */
final class SortColumn {
    private static final int NULL_WORD = 0;
    private static final int BYTES_PER_WORD = Long.BYTES - 1;

    private final Vector values;
    private final boolean @Nullable [] nulls;
    private final boolean nullsFirst;
    private final long inversion;

    SortColumn(SortKey key, Vector column, Scratch scratch) {
        Vector canonical = Keys.canonical(key.column().type(), column, scratch);
        this.values = canonical instanceof DictionaryVector ? BytesVector.of(canonical, scratch) : canonical;
        this.nulls = values.nulls();
        this.nullsFirst = key.nullsFirst();
        this.inversion = key.descending() ? -1 : 0;
    }

    /** The first word that can tell rows apart. */
    int firstDepth() {
        return values.nulls() == null ? NULL_WORD + 1 : NULL_WORD;
    }

    /** Whether rows that equal {@code row} up to and including this word have a further word. */
    boolean continuesAfter(int depth, int row) {
        if (depth == NULL_WORD) {
            return !values.isNull(row);
        }
        if (values instanceof BytesVector strings) {
            return strings.length(row) > (long) depth * BYTES_PER_WORD;
        }
        return depth == 1 && values instanceof WideVector;
    }

    /** Sets {@code words[i]} to the word of {@code rows[i]}, for the positions in a range. */
    void load(int depth, int[] rows, int from, int to, long[] words) {
        if (depth == NULL_WORD) {
            for (int i = from; i < to; i++) {
                words[i] = values.isNull(rows[i]) == nullsFirst ? 0 : 1;
            }
        } else if (values instanceof BytesVector strings) {
            for (int i = from; i < to; i++) {
                words[i] = stringWord(strings, rows[i], (depth - 1) * BYTES_PER_WORD) ^ inversion;
            }
        } else {
            long[] numbers = numbers(depth);
            long flip = depth == 1 ? inversion ^ Long.MIN_VALUE : inversion;
            for (int i = from; i < to; i++) {
                words[i] = numbers[rows[i]] ^ flip;
            }
        }
    }

    /**
     * An abbreviated key: one word per row whose order agrees with this key's, but may tie rows that differ. Unlike the
     * other words, it can be compared between vectors.
     */
    long[] leadingWords(Scratch scratch) {
        int count = values.size();
        long[] words = scratch.longs(count);
        if (values instanceof WideVector wide) {
            for (int row = 0; row < count; row++) {
                long high = wide.high()[row];
                long low = wide.low()[row];
                long saturated = Int128.fitsLong(high, low) ? low : (high >> 63) ^ Long.MAX_VALUE;
                words[row] = saturated ^ inversion ^ Long.MIN_VALUE;
            }
        } else {
            load(NULL_WORD + 1, Rows.ascending(count), 0, count, words);
        }
        Nulls.replace(words, values.nulls(), count, nullsFirst ? 0 : -1);
        return words;
    }

    /** Compares a row with a row of another column of the same key. */
    int compare(int row, SortColumn other, int otherRow) {
        boolean isNull = nulls != null && nulls[row];
        boolean otherIsNull = other.nulls != null && other.nulls[otherRow];
        if (isNull || otherIsNull) {
            return nullsFirst ? Boolean.compare(otherIsNull, isNull) : Boolean.compare(isNull, otherIsNull);
        }
        int order = values instanceof LongVector left && other.values instanceof LongVector right
                ? Long.compare(left.values()[row], right.values()[otherRow])
                : Keys.compare(values, row, other.values, otherRow);
        return inversion == 0 ? order : -order;
    }

    private long[] numbers(int depth) {
        if (values instanceof WideVector wide) {
            return depth == 1 ? wide.high() : wide.low();
        }
        return ((LongVector) values).values();
    }

    private static long stringWord(BytesVector strings, int row, int offset) {
        int left = strings.length(row) - offset;
        long bytes =
                Bytes.getPartialLong(strings.data(), strings.starts()[row] + offset, Math.min(left, BYTES_PER_WORD));
        return Long.reverseBytes(bytes) | Math.min(left, Long.BYTES);
    }
}
