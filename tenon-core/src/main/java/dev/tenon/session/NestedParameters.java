package dev.tenon.session;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.expression.ConstantFolder;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.expression.NestedExpressions;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.function.Environment;
import dev.tenon.plan.Lists;
import dev.tenon.type.Field;
import dev.tenon.type.JdbcTimestamp;
import dev.tenon.type.RowValue;
import dev.tenon.type.Type;
import dev.tenon.type.TypedValue;
import dev.tenon.vector.NestedValues;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Converts Java's collections, arrays, maps and records to lists, maps and structs. */
final class NestedParameters {
    /** Members are only widened to their common type, which depends on no zone unless it mixes local times with instants. */
    private static final Environment ANY_ZONE = new Environment(ZoneOffset.UTC, Instant.EPOCH);

    private NestedParameters() {}

    static boolean isNested(Object value) {
        return value instanceof Collection
                || value instanceof Map
                || (value instanceof Record && !(value instanceof JdbcTimestamp))
                || (value.getClass().isArray() && !(value instanceof byte[]));
    }

    /** A literal whose type follows from the members. */
    static Literal literal(Object value) {
        return literal(value, 0);
    }

    static void checkDepth(int depth) {
        if (depth > Type.MAX_DEPTH) {
            throw new TenonException(
                    ErrorCode.LIMIT_EXCEEDED, "A parameter nests more than " + Type.MAX_DEPTH + " deep");
        }
    }

    private static Literal literal(@Nullable Object value, int depth) {
        if (value == null || !isNested(value)) {
            return Parameters.literalOrNull(value);
        }
        checkDepth(depth);
        Expression built;
        if (value instanceof TypedValue typed) {
            return new Literal(typed.type(), Parameters.as(typed.type(), typed.value(), ANY_ZONE));
        } else if (value instanceof Map<?, ?> map) {
            built = TypedExpressions.call("map", List.of(list(map.keySet(), depth), list(map.values(), depth)));
        } else if (value instanceof Record) {
            RowValue struct = struct(value);
            built = NestedExpressions.struct(struct.names(), literals(struct.fields(), depth));
        } else {
            built = list(elements(value), depth);
        }
        return ConstantFolder.evaluate(built, ANY_ZONE);
    }

    /** The value as a nested type, to which each member is converted by itself. */
    static @Nullable Object as(Type type, Object value, Environment environment) {
        List<?> fields = type.isStruct() ? fieldsFor(type, value) : null;
        if (fields != null) {
            return members(type, fields, environment);
        } else if (type.isList() && !(value instanceof Map) && !(value instanceof Record)) {
            return members(type, elements(value), environment);
        }
        Expression converted;
        if (type.isMap() && value instanceof Map<?, ?> map) {
            Type keys = Type.list(type.element().field(0));
            Type values = Type.list(type.element().field(1));
            converted = TypedExpressions.call(
                    "map",
                    List.of(
                            new Literal(keys, members(keys, map.keySet(), environment)),
                            new Literal(values, members(values, map.values(), environment))));
        } else {
            converted = literal(value);
        }
        return ConstantFolder.evaluate(TypedExpressions.cast(converted, type, false), environment)
                .value();
    }

    private static Object members(Type type, Collection<?> values, Environment environment) {
        List<@Nullable Object> members = new ArrayList<>();
        values.forEach(
                value -> members.add(Parameters.as(NestedValues.memberType(type, members.size()), value, environment)));
        return NestedValues.of(type, members);
    }

    /**
     * The value of each field of a struct type, for which a map or a list may stand as in a result. Returns null if CAST is to match
     * the fields, or to refuse them.
     */
    private static @Nullable List<?> fieldsFor(Type type, Object value) {
        RowValue struct;
        if (value instanceof Map<?, ?> map) {
            struct = new RowValue(map.keySet().stream().map(String::valueOf).toList(), new ArrayList<>(map.values()));
        } else if (value instanceof List<?> list && type.isUnnamedStruct()) {
            struct = new RowValue(list);
        } else if (value instanceof Record && !(value instanceof TypedValue)) {
            struct = struct(value);
        } else {
            return null;
        }
        @Nullable Object[] fields = new Object[type.fields().size()];
        if (!(value instanceof Map) && (type.isUnnamedStruct() || struct.names().contains(""))) {
            return struct.fields().size() == fields.length ? struct.fields() : null;
        }
        boolean[] given = new boolean[fields.length];
        for (int index = 0; index < struct.names().size(); index++) {
            String name = struct.names().get(index);
            int field = fieldNamed(type, name);
            if (field >= 0 && !given[field]) {
                given[field] = true;
                fields[field] = struct.fields().get(index);
            } else if (value instanceof Map) {
                throw new TenonException(
                        ErrorCode.TYPE_MISMATCH, "The key \"" + name + "\" has no field of its own in " + type);
            } else {
                return null;
            }
        }
        return Arrays.asList(fields);
    }

    /** The field of just this name, or else the first that a record would read by it; -1 if there is none. */
    private static int fieldNamed(Type struct, String name) {
        int exact = struct.indexOf(name);
        return exact >= 0
                ? exact
                : IntStream.range(0, struct.fields().size())
                        .filter(field ->
                                Field.areAlike(name, struct.fields().get(field).name()))
                        .findFirst()
                        .orElse(-1);
    }

    /** A record as a struct. */
    static RowValue struct(Object record) {
        return record instanceof RowValue struct
                ? struct
                : RecordType.of(record.getClass()).struct(record);
    }

    /** Those of a collection or an array. */
    static Collection<?> elements(Object value) {
        return value instanceof Collection<?> collection ? collection : Lists.ofArray(value);
    }

    private static List<Expression> literals(Collection<?> values, int depth) {
        return values.stream()
                .<Expression>map(value -> literal(value, depth + 1))
                .toList();
    }

    private static Expression list(Collection<?> values, int depth) {
        List<Expression> elements = literals(values, depth);
        if (elements.stream()
                        .filter(element -> element.type().contains(Type::isDateOrTimestamp))
                        .map(element -> element.type().contains(Type::hasTimeZone))
                        .distinct()
                        .count()
                > 1) {
            throw TenonException.unsupported("A parameter that mixes local times with instants");
        }
        return NestedExpressions.list(elements);
    }
}
