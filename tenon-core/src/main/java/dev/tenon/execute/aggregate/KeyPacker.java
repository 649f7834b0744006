package dev.tenon.execute.aggregate;

import dev.tenon.vector.LongRange;
import dev.tenon.vector.LongVector;
import java.util.Arrays;
import java.util.List;

/** Bit-packs the words of several keys into one code. Each key gets the bits that its observed range needs. */
record KeyPacker(List<BitField> fields) {
    static final int MAX_BITS = Long.SIZE - 1;

    /** A key's bits in the code: its word counted from {@code base}, and above them one more if it has been NULL. */
    record BitField(long base, int valueBits, boolean nullable) {
        /** A range wider than this is probably still growing, as that of a sorted key does with every batch. */
        private static final long GROWING_SPAN = 1 << 10;

        /** A field for a range, with the room to spare shared between its ends. */
        static BitField of(LongRange range, boolean nullable) {
            long span = Math.max(1, range.span());
            if (span == Long.MAX_VALUE) {
                // The span is saturated, so the key may need its whole word, and cannot be packed.
                return new BitField(0, Long.SIZE, nullable);
            }
            long room = span > GROWING_SPAN ? span / 2 : 0;
            int bits = Math.min(MAX_BITS, Long.SIZE - Long.numberOfLeadingZeros(span - 1 + room));
            return new BitField(range.min() - ((1L << bits) - span) / 2, bits, nullable);
        }

        int bits() {
            return valueBits + (nullable ? 1 : 0);
        }

        private BitField widened(int more) {
            return new BitField(
                    base - ((1L << (valueBits + more)) - (1L << valueBits)) / 2, valueBits + more, nullable);
        }
    }

    int bits() {
        return fields.stream().mapToInt(BitField::bits).sum();
    }

    /** Distributes the unused bits among the fields, so that ranges can grow for long before a rebuild. */
    KeyPacker withSpareBits() {
        int spare = (MAX_BITS - bits()) / fields.size();
        return new KeyPacker(fields.stream().map(field -> field.widened(spare)).toList());
    }

    /** Returns whether every word fits its field. */
    boolean pack(List<LongVector> words, int count, long[] codes) {
        Arrays.fill(codes, 0, count, 0);
        int shift = 0;
        for (int key = 0; key < fields.size(); key++) {
            BitField field = fields.get(key);
            LongVector column = words.get(key);
            boolean[] nulls = column.nulls();
            long offsets = nulls == null
                    ? addField(column.values(), field.base(), shift, count, codes)
                    : addNullableField(column.values(), nulls, field, shift, count, codes);
            if (offsets >>> (nulls == null ? field.valueBits() : field.bits()) != 0) {
                return false;
            }
            shift += field.bits();
        }
        return true;
    }

    /** Returns the OR of what it added, whose high bits tell whether all of it fitted. */
    private static long addField(long[] values, long base, int shift, int count, long[] codes) {
        long all = 0;
        for (int row = 0; row < count; row++) {
            long offset = values[row] - base;
            all |= offset;
            codes[row] |= offset << shift;
        }
        return all;
    }

    private static long addNullableField(
            long[] values, boolean[] nulls, BitField field, int shift, int count, long[] codes) {
        long ofNull = 1L << field.valueBits();
        long base = field.base();
        long all = 0;
        long ofValues = 0;
        for (int row = 0; row < count; row++) {
            long isNull = -(nulls[row] ? 1 : 0);
            long offset = (values[row] - base) & ~isNull;
            ofValues |= offset;
            offset |= ofNull & isNull;
            all |= offset;
            codes[row] |= offset << shift;
        }
        return ofValues >>> field.valueBits() == 0 ? all : -1;
    }
}
