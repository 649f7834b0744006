package dev.tenon.vector;

import static java.util.Objects.requireNonNull;

import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Converts a single packed list, map or struct to and from the Java objects of its members. It allocates: not for a row loop. */
public final class NestedValues {
    private NestedValues() {}

    /** The elements, entries or fields of a value, each as the object that {@link TypeKind} names. */
    public static List<@Nullable Object> members(Type type, Object value) {
        Vector one = Vectors.of(type, List.of(value));
        List<@Nullable Object> members = new ArrayList<>();
        if (type.isStruct()) {
            StructVector.of(type, one, Scratch.HEAP)
                    .fields()
                    .forEach(field -> members.add(Vectors.get(type.field(members.size()), field, 0)));
        } else {
            Vector elements = ListVector.of(type, one, Scratch.HEAP).elements();
            for (int position = 0; position < elements.size(); position++) {
                members.add(Vectors.get(type.element(), elements, position));
            }
        }
        return members;
    }

    /** The inverse of {@link #members}. */
    public static Object of(Type type, List<? extends @Nullable Object> members) {
        Vector one = type.isStruct()
                ? new StructVector(
                        type,
                        1,
                        IntStream.range(0, members.size())
                                .mapToObj(index -> Vectors.of(type.field(index), members.subList(index, index + 1)))
                                .toList(),
                        null)
                : new ListVector(
                        type, 1, new int[1], new int[] {members.size()}, Vectors.of(type.element(), members), null);
        return requireNonNull(Vectors.get(type, one, 0));
    }

    /** The type of the member at this position. */
    public static Type memberType(Type type, int index) {
        return type.field(type.isStruct() ? index : 0);
    }
}
