package dev.tenon.session;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.expression.ConstantFolder;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.expression.NestedExpressions;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.function.Environment;
import dev.tenon.type.JdbcTimestamp;
import dev.tenon.type.RowValue;
import dev.tenon.type.Type;
import dev.tenon.vector.NestedValues;
import java.lang.reflect.Array;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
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

    private static Literal literal(@Nullable Object value, int depth) {
        if (value == null || !isNested(value)) {
            return Parameters.literalOrNull(value);
        } else if (depth > Type.MAX_DEPTH) {
            throw new TenonException(
                    ErrorCode.LIMIT_EXCEEDED, "A parameter nests more than " + Type.MAX_DEPTH + " deep");
        }
        Expression built;
        if (value instanceof Map<?, ?> map) {
            built = TypedExpressions.call("map", List.of(list(map.keySet(), depth), list(map.values(), depth)));
        } else if (value instanceof RowValue struct) {
            built = NestedExpressions.row(literals(struct.fields(), depth));
        } else if (value instanceof Record) {
            Map<String, @Nullable Object> components = RecordType.componentsOf(value);
            built = NestedExpressions.struct(List.copyOf(components.keySet()), literals(components.values(), depth));
        } else {
            built = list(elements(value), depth);
        }
        return ConstantFolder.evaluate(built, ANY_ZONE);
    }
    /** The value as a nested type. A map can then stand for a struct, as it does in a result. */
    static @Nullable Object as(Type type, Object value, Environment environment) {
        Map<?, ?> named = value instanceof Map<?, ?> map
                ? map
                : value instanceof Record && !(value instanceof RowValue) ? RecordType.componentsOf(value) : null;
        List<@Nullable Object> members = new ArrayList<>();
        if (type.isStruct()
                && named != null
                && named.size() == type.fields().size()
                && type.fields().stream().allMatch(field -> named.containsKey(field.name()))) {
            type.fields()
                    .forEach(field -> members.add(Parameters.as(field.type(), named.get(field.name()), environment)));
        } else if (type.isList() && !(value instanceof Map) && !(value instanceof Record)) {
            elements(value).forEach(element -> members.add(Parameters.as(type.element(), element, environment)));
        } else {
            return ConstantFolder.evaluate(TypedExpressions.cast(literal(value), type, false), environment)
                    .value();
        }
        return NestedValues.of(type, members);
    }

    private static Collection<?> elements(Object value) {
        return value instanceof Collection<?> collection
                ? collection
                : IntStream.range(0, Array.getLength(value))
                        .mapToObj(index -> Array.get(value, index))
                        .toList();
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
