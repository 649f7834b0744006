package dev.tenon.execute.aggregate;

import dev.tenon.vector.LongRange;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import java.util.Arrays;
import java.util.List;

/** An array with a place for every combination of words in the ranges seen so far. It needs no hash and no comparison. */
final class DirectGroupIndex implements GroupIndex {
    private final List<BitField> fields;
    /** The group plus one, or 0. */
    private final int[] groupOfCode;

    /** A key's bits in the code: its word counted from {@code base}, and above them one more if it has been NULL. */
    record BitField(long base, int valueBits, boolean nullable) {
        /** A range longer than this is likely still growing, as a sorted key's does with every batch. */
        private static final long GROWING_SPAN = 1 << 10;

        /** A field for a range, with the room to spare shared between its ends. */
        static BitField of(LongRange range, boolean nullable) {
            long span = Math.max(1, range.span());
            long room = span > GROWING_SPAN ? span / 2 : 0;
            int bits = Math.min(Long.SIZE - 1, Long.SIZE - Long.numberOfLeadingZeros(span - 1 + room));
            return new BitField(range.min() - ((1L << bits) - span) / 2, bits, nullable);
        }

        int bits() {
            return valueBits + (nullable ? 1 : 0);
        }
    }

    DirectGroupIndex(List<BitField> fields, GroupKeys keys) {
        this.fields = fields;
        this.groupOfCode = new int[1 << bits(fields)];
        int[] codes = new int[keys.size()];
        encode(keys.stored(), keys.size(), codes);
        for (int group = 0; group < keys.size(); group++) {
            groupOfCode[codes[group]] = group + 1;
        }
    }

    static int bits(List<BitField> fields) {
        return fields.stream().mapToInt(BitField::bits).sum();
    }

    @Override
    public boolean assign(List<LongVector> words, int count, GroupKeys keys, int[] groups, Scratch scratch) {
        int[] codes = scratch.ints(count);
        if (!encode(words, count, codes)) {
            return false;
        }
        int anyNew = 0;
        for (int row = 0; row < count; row++) {
            int group = groupOfCode[codes[row]] - 1;
            groups[row] = group;
            anyNew |= group;
        }
        if (anyNew < 0) {
            int[] firstRows = scratch.ints(count);
            keys.add(words, firstRows, number(codes, count, keys.size(), groups, firstRows));
        }
        return true;
    }

    @Override
    public long retainedBytes() {
        return (long) Integer.BYTES * groupOfCode.length;
    }

    /** Numbers the new groups, notes the first row of each, and counts them; all without a branch to mispredict. */
    private int number(int[] codes, int count, int known, int[] groups, int[] firstRows) {
        int added = 0;
        for (int row = 0; row < count; row++) {
            int link = groupOfCode[codes[row]];
            int isNew = (link - 1) >>> 31;
            firstRows[added] = row;
            added += isNew;
            link |= (known + added) & -isNew;
            groupOfCode[codes[row]] = link;
            groups[row] = link - 1;
        }
        return added;
    }

    /** Returns whether every word fits its field. */
    private boolean encode(List<LongVector> words, int count, int[] codes) {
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
    private static long addField(long[] values, long base, int shift, int count, int[] codes) {
        long all = 0;
        for (int row = 0; row < count; row++) {
            long offset = values[row] - base;
            all |= offset;
            codes[row] |= (int) offset << shift;
        }
        return all;
    }

    private static long addNullableField(
            long[] values, boolean[] nulls, BitField field, int shift, int count, int[] codes) {
        long ofNull = 1L << field.valueBits();
        long all = 0;
        long ofValues = 0;
        for (int row = 0; row < count; row++) {
            long isNull = -(nulls[row] ? 1 : 0);
            long offset = (values[row] - field.base()) & ~isNull;
            ofValues |= offset;
            offset |= ofNull & isNull;
            all |= offset;
            codes[row] |= (int) offset << shift;
        }
        return ofValues >>> field.valueBits() == 0 ? all : -1;
    }
}
