package dev.tenon.vector;

import dev.tenon.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Structs, as a vector for each field. Where a struct is NULL, those vectors hold any value. */
public record StructVector(Type type, int size, List<Vector> fields, boolean @Nullable [] nulls)
        implements NestedVector {
    /** Either form of a struct as columns. Packed fields that are nested themselves stay packed. */
    public static StructVector of(Type type, Vector vector, Scratch scratch) {
        return vector instanceof StructVector structs
                ? structs
                : new Unpacker(BytesVector.of(vector, scratch), scratch).structs(type);
    }

    /** One field of structs in either form. Of packed ones, it decodes no other. */
    public static Vector field(Type type, Vector vector, int index, Scratch scratch) {
        return vector instanceof StructVector structs
                ? structs.field(index, scratch)
                : new Unpacker(BytesVector.of(vector, scratch), scratch).field(type, index);
    }

    /** A field's values, which are NULL where the struct is. */
    public Vector field(int index, Scratch scratch) {
        Vector values = fields.get(index);
        return nulls == null ? values : values.withNulls(Nulls.either(nulls, values.nulls(), size, scratch));
    }

    @Override
    public StructVector withNulls(boolean @Nullable [] flags) {
        return new StructVector(type, size, fields, flags);
    }

    @Override
    public StructVector gather(int[] rows, int count, Scratch scratch) {
        return new StructVector(
                type,
                count,
                fields.stream().map(field -> field.gather(rows, count, scratch)).toList(),
                Nulls.gather(nulls, rows, count, scratch));
    }

    @Override
    public long retainedBytes() {
        return fields.stream().mapToLong(Vector::retainedBytes).sum() + Nulls.bytes(nulls);
    }
}
