package dev.tenon.execute.join.hash;

import static java.util.Objects.requireNonNull;

import dev.tenon.vector.Hashing;
import dev.tenon.vector.LongRange;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.List;

/**
 * Encodes the join keys of a row, whatever their number and types, as one {@code long}, so that hash tables are
 * independent of types. Codes are below {@link #noMatch}, which stands for a row that cannot match.
 */
sealed interface KeyCoder {
    /** The best coder whose codes, {@link #noMatch} too, fit in so many bits. */
    static KeyCoder of(List<BuildKey> keys, int bits) {
        long limit = 1L << (bits - 1);
        long codes = 1;
        for (BuildKey key : keys) {
            LongRange range = key.range();
            if (range == null || range.span() >= limit / Math.max(1, codes)) {
                return new Hashed(keys, limit);
            }
            codes *= Packed.digits(key, range);
        }
        return new Packed(keys, codes);
    }

    long noMatch();

    /** Whether equal codes mean equal keys. If not, pairs are only candidates. */
    boolean isExact();

    long[] encode(List<Vector> columns, int count, Scratch scratch);

    /**
     * An exact code: the keys as the digits of a mixed-radix number, each relative to its minimum on the build side.
     * Dense keys stay dense.
     */
    record Packed(List<BuildKey> keys, long noMatch) implements KeyCoder {
        /** A NULL that can match is one more digit, after the values. */
        static long digits(BuildKey key, LongRange range) {
            return range.span() + (key.matchesNull() ? 1 : 0);
        }

        @Override
        public boolean isExact() {
            return true;
        }

        @Override
        public long[] encode(List<Vector> columns, int count, Scratch scratch) {
            long[] codes = digitsOf(keys.get(0), (LongVector) columns.get(0), count, scratch);
            for (int index = 1; index < keys.size(); index++) {
                BuildKey key = keys.get(index);
                long base = digits(key, requireNonNull(key.range()));
                appendDigits(codes, digitsOf(key, (LongVector) columns.get(index), count, scratch), base, count);
            }
            return codes;
        }

        private long[] digitsOf(BuildKey key, LongVector column, int count, Scratch scratch) {
            LongRange range = requireNonNull(key.range());
            long min = range.min();
            long span = range.span();
            long[] values = column.values();
            long[] digits = scratch.longs(count);
            for (int row = 0; row < count; row++) {
                digits[row] = LongRange.clamp(values[row] - min, span, noMatch);
            }
            Nulls.replace(digits, column.nulls(), count, key.matchesNull() ? span : noMatch);
            return digits;
        }

        private void appendDigits(long[] codes, long[] digits, long base, int count) {
            for (int row = 0; row < count; row++) {
                long bothValid = ((codes[row] - noMatch) & (digits[row] - noMatch)) >> 63;
                codes[row] = noMatch ^ (((codes[row] * base + digits[row]) ^ noMatch) & bothValid);
            }
        }
    }

    /** An inexact code: the low bits of the keys' hash. {@code noMatch} is a power of two. */
    record Hashed(List<BuildKey> keys, long noMatch) implements KeyCoder {
        @Override
        public boolean isExact() {
            return false;
        }

        @Override
        public long[] encode(List<Vector> columns, int count, Scratch scratch) {
            long[] codes = Hashing.rows(columns, count, scratch);
            for (int row = 0; row < count; row++) {
                codes[row] &= noMatch - 1;
            }
            for (int index = 0; index < keys.size(); index++) {
                if (!keys.get(index).matchesNull()) {
                    Nulls.replace(codes, columns.get(index).nulls(), count, noMatch);
                }
            }
            return codes;
        }
    }
}
