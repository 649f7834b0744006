package dev.tenon.vector;

import dev.tenon.type.Int128;
import dev.tenon.type.Interval;
import dev.tenon.type.Type;
import dev.tenon.type.TypeKind;
import dev.tenon.type.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Defines equality and order for each type, once, for comparisons, joins, grouping, sorting and filters. */
public final class Keys {
    private Keys() {}

    /**
     * The values in a form whose plain equality and order are SQL's: signed for numbers, unsigned for bytes. A double
     * becomes its {@linkplain Values#sortable sortable} long and an interval its length, also within a nested value,
     * which is packed; other types are canonical as they are.
     */
    public static Vector canonical(Type type, Vector vector, Scratch scratch) {
        if (vector instanceof DoubleVector doubles) {
            long[] sortable = scratch.longs(doubles.size());
            double[] values = doubles.values();
            for (int row = 0; row < doubles.size(); row++) {
                sortable[row] = Values.sortable(values[row]);
            }
            return new LongVector(doubles.size(), sortable, doubles.nulls());
        }
        if (vector instanceof NestedVector || (type.isNested() && !equalValuesAreIdentical(type))) {
            return BytesVector.of(withCanonicalMembers(type, vector, scratch), scratch);
        }
        return type.kind() == TypeKind.INTERVAL ? lengthsInMicros((WideVector) vector, scratch) : vector;
    }

    private static Vector withCanonicalMembers(Type type, Vector vector, Scratch scratch) {
        if (equalValuesAreIdentical(type)) {
            return vector;
        } else if (type.isStruct()) {
            List<Vector> fields = new ArrayList<>();
            for (Vector field : StructVector.of(type, vector, scratch).fields()) {
                fields.add(withCanonicalMembers(type.field(fields.size()), field, scratch));
            }
            return new StructVector(canonicalType(type), vector.size(), fields, vector.nulls());
        } else if (type.isNested()) {
            ListVector lists = ListVector.of(type, vector, scratch);
            return lists.withElements(
                    canonicalType(type), withCanonicalMembers(type.element(), lists.elements(), scratch));
        }
        return canonical(type, vector, scratch);
    }

    /** As {@link #canonical}, in a form that {@link #compare} takes. */
    public static Vector comparable(Type type, Vector vector, Scratch scratch) {
        Vector canonical = canonical(type, vector, scratch);
        return canonical instanceof DictionaryVector ? BytesVector.of(canonical, scratch) : canonical;
    }

    /** The inverse of {@link #canonical} for a type whose canonical values are longs. */
    public static Vector fromCanonical(Type type, LongVector canonical, Scratch scratch) {
        if (!type.isFloatingPoint()) {
            return canonical;
        }
        double[] values = scratch.doubles(canonical.size());
        for (int row = 0; row < canonical.size(); row++) {
            values[row] = Values.fromSortable(canonical.values()[row]);
        }
        return new DoubleVector(canonical.size(), values, canonical.nulls());
    }

    /** Compares two non-NULL canonical values. Neither vector may be dictionary-encoded. */
    public static int compare(Vector left, int leftRow, Vector right, int rightRow) {
        if (left instanceof BytesVector one && right instanceof BytesVector other) {
            return Arrays.compareUnsigned(
                    one.data(),
                    one.starts()[leftRow],
                    one.ends()[leftRow],
                    other.data(),
                    other.starts()[rightRow],
                    other.ends()[rightRow]);
        }
        return Int128.compare(
                highWord(left, leftRow), lowWord(left, leftRow), highWord(right, rightRow), lowWord(right, rightRow));
    }

    /** A type whose vectors have the form of {@code type}'s canonical ones. */
    public static Type canonicalType(Type type) {
        return type.rewrite(Keys::canonicalLeaf);
    }

    private static Type canonicalLeaf(Type type) {
        if (type.kind() == TypeKind.INTERVAL) {
            return Type.HUGEINT;
        }
        return type.isFloatingPoint() ? Type.BIGINT : type;
    }

    /**
     * One long for each canonical value, whose order agrees with that of the values but may tie some: a wide number is
     * saturated, and a string cut to its first bytes.
     */
    public static LongVector abbreviated(Vector canonical, Scratch scratch) {
        if (canonical instanceof LongVector longs) {
            return longs;
        }
        long[] words = scratch.longs(canonical.size());
        if (canonical instanceof WideVector wide) {
            for (int row = 0; row < wide.size(); row++) {
                long high = wide.high()[row];
                words[row] = Int128.fitsLong(high, wide.low()[row]) ? wide.low()[row] : (high >> 63) ^ Long.MAX_VALUE;
            }
        } else {
            BytesVector strings = BytesVector.of(canonical, scratch);
            for (int row = 0; row < strings.size(); row++) {
                int length = Math.min(strings.length(row), Long.BYTES - 1);
                words[row] = Long.reverseBytes(Bytes.getPartialLong(strings.data(), strings.starts()[row], length))
                        ^ Long.MIN_VALUE;
            }
        }
        return new LongVector(canonical.size(), words, canonical.nulls());
    }

    /** Whether no function can tell equal values of the type apart, as some can 0.0 and -0.0, or a month and 30 days. */
    public static boolean equalValuesAreIdentical(Type type) {
        return !type.contains(member -> member.isFloatingPoint() || member.kind() == TypeKind.INTERVAL);
    }

    private static long highWord(Vector numbers, int row) {
        return numbers instanceof WideVector wide ? wide.high()[row] : lowWord(numbers, row) >> 63;
    }

    private static long lowWord(Vector numbers, int row) {
        return numbers instanceof WideVector wide ? wide.low()[row] : ((LongVector) numbers).values()[row];
    }

    private static WideVector lengthsInMicros(WideVector intervals, Scratch scratch) {
        long[] high = scratch.longs(intervals.size());
        long[] low = scratch.longs(intervals.size());
        for (int row = 0; row < intervals.size(); row++) {
            long word = intervals.high()[row];
            long micros = intervals.low()[row];
            long days = (long) Interval.monthsOf(word) * Interval.DAYS_PER_MONTH + Interval.daysOf(word);
            long product = days * Interval.MICROS_PER_DAY;
            low[row] = product + micros;
            high[row] =
                    Math.multiplyHigh(days, Interval.MICROS_PER_DAY) + (micros >> 63) + Int128.carry(product, micros);
        }
        return new WideVector(intervals.size(), high, low, intervals.nulls());
    }
}
