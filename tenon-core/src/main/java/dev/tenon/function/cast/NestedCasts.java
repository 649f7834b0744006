package dev.tenon.function.cast;

import static java.util.Objects.requireNonNull;

import dev.tenon.function.Environment;
import dev.tenon.function.nested.MapKeys;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.BinaryOperator;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Casts between lists, between maps and between structs, and finds their common types. */
public final class NestedCasts {
    private NestedCasts() {}

    /** Whether both are nested, and the cast is possible and passes the test for each pair of member types. */
    static boolean allMembers(Type from, Type to, BiPredicate<Type, Type> test) {
        if (from.kind() != to.kind() || !from.isNested()) {
            return false;
        }
        int[] sources = sourceFields(from, to);
        return sources != null
                && IntStream.range(0, sources.length)
                        .allMatch(
                                index -> sources[index] < 0 || test.test(from.field(sources[index]), to.field(index)));
    }

    /**
     * For each field of the target, the position of its source, or -1 for NULL. Fields are matched by name, or by position if
     * either struct has no names. Returns null if a field would be lost.
     */
    private static int @Nullable [] sourceFields(Type from, Type to) {
        if (!from.isStruct() || from.isUnnamedStruct() || to.isUnnamedStruct()) {
            return from.fields().size() == to.fields().size()
                    ? IntStream.range(0, to.fields().size()).toArray()
                    : null;
        }
        int[] sources = to.fields().stream()
                .mapToInt(field -> counterpart(field.name(), to, from))
                .toArray();
        int[] used =
                Arrays.stream(sources).filter(source -> source >= 0).sorted().toArray();
        return Arrays.equals(used, IntStream.range(0, from.fields().size()).toArray()) ? sources : null;
    }

    /**
     * The position in the other struct of a field of the one, or -1. Their names may differ by underscores, so that a record's {@code
     * unitPrice} is {@code unit_price}.
     */
    private static int counterpart(String name, Type one, Type other) {
        int exact = other.indexOf(name);
        return exact >= 0
                ? exact
                : IntStream.range(0, other.fields().size())
                        .filter(index -> one.indexOf(other.fields().get(index).name()) < 0
                                && Field.areAlike(
                                        name, other.fields().get(index).name()))
                        .findFirst()
                        .orElse(-1);
    }

    /** The type that has the members of both, with {@code common} applied to those that they share; null if there is none. */
    static @Nullable Type merge(Type left, Type right, BinaryOperator<Type> common) {
        return merge(left, right, common, name -> counterpart(name, right, left));
    }

    /** As {@link #merge}, for files, whose fields are read by their exact names. */
    public static @Nullable Type mergeByName(Type left, Type right, BinaryOperator<Type> common) {
        return merge(left, right, common, left::indexOf);
    }

    private static @Nullable Type merge(
            Type left, Type right, BinaryOperator<Type> common, ToIntFunction<String> inLeft) {
        if (left.kind() != right.kind()) {
            return null;
        } else if (left.isList()) {
            return Type.list(common.apply(left.element(), right.element()));
        } else if (left.isMap()) {
            Type entry = requireNonNull(merge(left.element(), right.element(), common));
            return Type.map(entry.field(0), entry.field(1));
        }
        boolean positional = left.isUnnamedStruct() || right.isUnnamedStruct();
        if (positional && left.fields().size() != right.fields().size()) {
            return null;
        }
        List<Field> fields = new ArrayList<>(left.fields());
        for (int index = 0; index < right.fields().size(); index++) {
            Field field = right.fields().get(index);
            int place = positional ? index : inLeft.applyAsInt(field.name());
            if (place < 0) {
                fields.add(field);
            } else {
                String name = left.isUnnamedStruct()
                        ? field.name()
                        : fields.get(place).name();
                fields.set(place, new Field(name, common.apply(left.field(place), field.type())));
            }
        }
        return Type.struct(fields);
    }

    /** Under TRY_CAST, a member that does not convert is NULL. */
    static Vector convert(CastContext cast, Environment environment) {
        Type from = cast.from();
        Type to = cast.to();
        Scratch scratch = cast.scratch();
        if (from.isStruct()) {
            StructVector structs = StructVector.of(from, cast.input(), scratch);
            List<Vector> fields = new ArrayList<>();
            for (int source : requireNonNull(sourceFields(from, to))) {
                Type type = to.field(fields.size());
                fields.add(
                        source < 0
                                ? Vectors.repeat(type, null, structs.size(), scratch)
                                : Casts.apply(
                                        structs.field(source, scratch),
                                        from.field(source),
                                        type,
                                        cast.orNull(),
                                        environment,
                                        scratch));
            }
            return new StructVector(to, structs.size(), fields, structs.nulls());
        }
        ListVector lists = ListVector.of(from, cast.input(), scratch).compact(scratch);
        ListVector converted = lists.withElements(
                to, Casts.apply(lists.elements(), from.element(), to.element(), cast.orNull(), environment, scratch));
        return changesKeys(from, to) ? MapKeys.checked(converted, cast.orNull(), scratch) : converted;
    }

    /** Whether it is a cast of maps that may make two keys equal. */
    static boolean changesKeys(Type from, Type to) {
        return from.isMap()
                && !from.element().field(0).equals(Type.NULL)
                && !Casts.isLossless(from.element().field(0), to.element().field(0))
                && !from.element().field(0).equals(to.element().field(0));
    }
}
