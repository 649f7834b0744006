package dev.tenon.vector;

import dev.tenon.type.Type;
import java.util.Arrays;

/**
 * Lists, maps or structs as columns. A nested type has two forms of vector:
 *
 * <ul>
 *   <li>Columns are what readers produce and kernels work on. Taking a field or the elements copies nothing.
 *   <li>{@linkplain PackedValues Packed}, each value is one string of bytes. That is what operators keep, hash, sort, spill and
 *       shuffle, with the code that they have for strings.
 * </ul>
 *
 * {@link BytesVector#of}, {@link ListVector#of} and {@link StructVector#of} give the wanted form of either. The vectors within a
 * nested one may be in either form too.
 */
public sealed interface NestedVector extends Vector permits ListVector, StructVector {
    Type type();

    @Override
    default BytesVector copy() {
        return PackedValues.pack(this, Scratch.HEAP);
    }

    @Override
    default Vector copy(int[] rows, int count) {
        return gather(rows, count, Scratch.HEAP).copy();
    }

    @Override
    default long stringBytes() {
        return Arrays.stream(PackedValues.lengths(this)).sum();
    }
}
