package dev.tenon.session;

import static java.util.Objects.requireNonNull;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.plan.Lists;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import dev.tenon.vector.NestedValues;
import java.lang.reflect.Array;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.WildcardType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Converts lists, maps and structs to Java's collections, arrays and records. The classes of their members come from the generic type that is asked for. */
final class NestedConversions {
    private final JavaConversions scalars;

    NestedConversions(JavaConversions scalars) {
        this.scalars = scalars;
    }
    /** The class of a generic type, such as {@code List} for {@code List<Integer>}. */
    static Class<?> erasure(java.lang.reflect.Type generic) {
        if (generic instanceof ParameterizedType parameterized) {
            return erasure(parameterized.getRawType());
        } else if (generic instanceof WildcardType wildcard) {
            return erasure(wildcard.getUpperBounds()[0]);
        } else if (generic instanceof GenericArrayType array) {
            return erasure(array.getGenericComponentType()).arrayType();
        }
        return generic instanceof Class<?> plain ? plain : Object.class;
    }
    /** A type argument, or the component of an array; {@code Object} if there is none. */
    static java.lang.reflect.Type argument(java.lang.reflect.Type generic, int index) {
        if (generic instanceof ParameterizedType parameterized) {
            return parameterized.getActualTypeArguments()[index];
        } else if (generic instanceof WildcardType wildcard) {
            return argument(wildcard.getUpperBounds()[0], index);
        } else if (generic instanceof GenericArrayType array) {
            return array.getGenericComponentType();
        }
        return erasure(generic).isArray() ? erasure(generic).getComponentType() : Object.class;
    }

    Object convert(Type type, Object value, java.lang.reflect.Type target) {
        Class<?> asked = erasure(target);
        Class<?> wanted = asked == Object.class ? ColumnInfo.javaClassOf(type) : asked;
        List<@Nullable Object> members = NestedValues.members(type, value);
        if (wanted.isRecord() && type.isStruct()) {
            return RecordType.of(wanted)
                    .of(
                            Lists.map(type.fields(), Field::name),
                            (field, generic) -> member(type.field(field), members.get(field), generic));
        } else if (wanted == Map.class && !type.isList() && !type.isUnnamedStruct()) {
            Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
            for (int index = 0; index < members.size(); index++) {
                List<@Nullable Object> entry = type.isMap()
                        ? NestedValues.members(type.element(), requireNonNull(members.get(index)))
                        : Arrays.asList(type.fields().get(index).name(), members.get(index));
                map.put(
                        member(
                                type.isMap() ? type.element().field(0) : Type.VARCHAR,
                                entry.get(0),
                                argument(target, 0)),
                        member(
                                type.isMap() ? type.element().field(1) : type.field(index),
                                entry.get(1),
                                argument(target, 1)));
            }
            return Collections.unmodifiableMap(map);
        } else if (!wanted.isAssignableFrom(List.class) && wanted != Set.class && !wanted.isArray()) {
            throw TenonException.unsupported("Reading " + type + " as " + wanted.getName());
        }
        List<@Nullable Object> elements = new ArrayList<>();
        members.forEach(each ->
                elements.add(member(NestedValues.memberType(type, elements.size()), each, argument(target, 0))));
        if (!wanted.isArray()) {
            return wanted == Set.class
                    ? Collections.unmodifiableSet(new LinkedHashSet<>(elements))
                    : Collections.unmodifiableList(elements);
        }
        Object array = Array.newInstance(wanted.getComponentType(), elements.size());
        for (int index = 0; index < elements.size(); index++) {
            Array.set(array, index, elements.get(index));
        }
        return array;
    }
    /** Like a record's component, a member is not cut to a whole number. */
    private @Nullable Object member(Type type, @Nullable Object value, java.lang.reflect.Type target) {
        Class<?> own = ColumnInfo.javaClassOf(type);
        Class<?> wanted = JavaConversions.boxed(erasure(target));
        if (value == null
                ? erasure(target).isPrimitive()
                : JavaConversions.cuts(type, wanted)
                        && ((BigDecimal) scalars.convert(type, value, BigDecimal.class))
                                        .stripTrailingZeros()
                                        .scale()
                                > 0) {
            throw new TenonException(
                    ErrorCode.INVALID_CAST,
                    "A nested value has " + (value == null ? "NULL" : value) + ", which "
                            + erasure(target).getSimpleName() + " cannot hold");
        } else if (value == null) {
            return null;
        }
        return type.isNested() && wanted != String.class
                ? convert(type, value, target)
                : scalars.convert(type, value, wanted.isAssignableFrom(own) ? own : wanted);
    }
}
