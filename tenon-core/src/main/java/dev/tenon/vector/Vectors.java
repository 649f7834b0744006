package dev.tenon.vector;

import dev.tenon.type.Binary;
import dev.tenon.type.Int128;
import dev.tenon.type.Interval;
import dev.tenon.type.Type;
import dev.tenon.type.TypeKind;
import dev.tenon.type.Values;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Static helpers that create vectors from Java values or other vectors, and read single values. */
public final class Vectors {
    private Vectors() {}

    /** One value as the Java object that {@link TypeKind} names. It allocates: not for a row loop on a common path. */
    public static @Nullable Object get(Type type, Vector vector, int row) {
        if (vector.isNull(row)) {
            return null;
        }
        if (vector instanceof LongVector longs) {
            return Values.fromLong(type, longs.values()[row]);
        }
        if (vector instanceof DoubleVector doubles) {
            double value = doubles.values()[row];
            return type.kind() == TypeKind.FLOAT ? (Object) (float) value : (Object) value;
        }
        if (vector instanceof WideVector wide) {
            return wideValue(type, wide.high()[row], wide.low()[row]);
        }
        if (vector instanceof NestedVector) {
            return bytesValue(type, (BytesVector) vector.copy(new int[] {row}, 1), 0);
        }
        return vector instanceof DictionaryVector coded
                ? bytesValue(type, coded.dictionary(), coded.ids()[row])
                : bytesValue(type, (BytesVector) vector, row);
    }

    /** The inverse of {@link #get}. */
    public static Vector of(Type type, List<? extends @Nullable Object> values) {
        VectorBuilder builder = VectorBuilder.of(type, values.size());
        values.forEach(builder::add);
        return builder.build();
    }

    /** A constant vector: one value, repeated {@code count} times. */
    public static Vector repeat(Type type, @Nullable Object value, int count, Scratch scratch) {
        Vector one = of(type, Collections.singletonList(value));
        int[] zeros = scratch.ints(count);
        Arrays.fill(zeros, 0, count, 0);
        if (one instanceof BytesVector entry) {
            return new DictionaryVector(
                    count, zeros, entry.withNulls(null), value == null ? scratch.booleans(count, true) : null);
        }
        return one.gather(zeros, count, scratch);
    }

    /** As {@link Vector#gather}, but {@link Rows#NONE} gives NULL. The vector has at least one row. */
    public static Vector gatherOrNull(Vector vector, int[] rows, int count, Scratch scratch) {
        int[] present = scratch.ints(count);
        boolean[] absent = scratch.booleans(count);
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            present[i] = row & ~(row >> 31);
            absent[i] = row < 0;
        }
        Vector gathered = vector.gather(present, count, scratch);
        return gathered.withNulls(Nulls.either(absent, gathered.nulls(), count, scratch));
    }

    /** As {@link #gatherOrNull(Vector, int[], int, Scratch)}, for a vector that may be empty. */
    public static Vector gatherOrNull(Type type, Vector vector, int[] rows, int count, Scratch scratch) {
        return vector.size() == 0 ? repeat(type, null, count, scratch) : gatherOrNull(vector, rows, count, scratch);
    }

    /** Whether the vector holds strings or nested values, which {@link BytesVector#of} takes. */
    public static boolean isVariableWidth(Vector vector) {
        return vector instanceof BytesVector || vector instanceof DictionaryVector || vector instanceof NestedVector;
    }

    /** Concatenates vectors into one that borrows nothing. */
    public static Vector concatenate(Type type, List<Vector> parts) {
        long rows = parts.stream().mapToLong(Vector::size).sum();
        long bytes =
                parts.stream().allMatch(part -> part instanceof DictionaryVector coded && coded.hasSmallDictionary())
                        ? 0
                        : parts.stream().mapToLong(Vector::stringBytes).sum();
        VectorBuilder builder = VectorBuilder.of(type, Capacity.checked(rows), bytes);
        parts.forEach(builder::append);
        return builder.build();
    }

    private static Object wideValue(Type type, long high, long low) {
        return type.kind() == TypeKind.INTERVAL
                ? Interval.ofWords(high, low)
                : Values.fromUnscaled(type, Int128.toBigInteger(high, low));
    }

    private static Object bytesValue(Type type, BytesVector bytes, int row) {
        return type.kind() == TypeKind.BLOB || type.kind() == TypeKind.DECFLOAT || type.isNested()
                ? new Binary(Arrays.copyOfRange(bytes.data(), bytes.starts()[row], bytes.ends()[row]))
                : bytes.string(row);
    }
}
