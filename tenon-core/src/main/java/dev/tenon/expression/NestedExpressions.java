package dev.tenon.expression;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.json.JsonFunctions;
import dev.tenon.function.nested.StructFunctions;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Builds well-typed expressions that make lists, structs and maps, or take their members. */
public final class NestedExpressions {
    private NestedExpressions() {}

    public static Expression list(List<Expression> elements) {
        return folded(TypedExpressions.call("list_value", elements));
    }

    /** The names are all empty for a plain row. */
    public static Expression struct(List<String> names, List<Expression> values) {
        Type type = Type.struct(IntStream.range(0, names.size())
                .mapToObj(index -> new Field(names.get(index), values.get(index).type()))
                .toList());
        return folded(new Call(StructFunctions.constructor(type), values));
    }

    public static Expression row(List<Expression> values) {
        return struct(Collections.nCopies(values.size(), ""), values);
    }

    /** {@code value.name}: a field of a struct, a key of a map, or a member of JSON. */
    public static Expression field(Expression value, String name) {
        Type type = value.type();
        if (type.isStruct()) {
            return field(value, StructFunctions.indexOf(type, name));
        } else if (type.equals(Type.JSON)) {
            String path = "$.\"" + name.replace("\\", "\\\\").replace("\"", "\\\"") + "\"";
            return TypedExpressions.call(JsonFunctions.EXTRACT, List.of(value, new Literal(Type.VARCHAR, path)));
        } else if (type.isMap() || type.equals(Type.NULL)) {
            return subscript(value, new Literal(Type.VARCHAR, name));
        }
        throw new TenonException(
                ErrorCode.TYPE_MISMATCH,
                "There is no field \"" + name + "\" in " + type
                        + (type.isList() ? "; take an element first, or UNNEST the list" : ""));
    }

    public static Expression field(Expression struct, int index) {
        Type type = struct.type();
        Literal name = type.isUnnamedStruct()
                ? new Literal(Type.BIGINT, index + 1L)
                : new Literal(Type.VARCHAR, type.fields().get(index).name());
        return TypedExpressions.call(StructFunctions.EXTRACT, List.of(struct, name));
    }

    /** The position of the field that an expression takes from its first child, or -1 if it is no such expression. */
    public static int fieldIndex(Expression expression) {
        return Expressions.functionOf(expression).equals(StructFunctions.EXTRACT)
                        && expression.children().get(1) instanceof Literal name
                        && name.value() != null
                ? StructFunctions.indexOf(expression.children().get(0).type(), name.value())
                : -1;
    }

    /** {@code value[index]}. */
    public static Expression subscript(Expression value, Expression index) {
        String function = switch (value.type().kind()) {
            case STRUCT -> StructFunctions.EXTRACT;
            case MAP -> "map_extract_value";
            case JSON -> JsonFunctions.EXTRACT;
            default -> "list_extract";
        };
        if (value.type().equals(Type.VARCHAR)) {
            return slice(List.of(value, index, index));
        }
        return value.type().equals(Type.NULL) ? value : TypedExpressions.call(function, List.of(value, index));
    }

    /** {@code value[from:to]} of a list or of text, given those three and any step. */
    public static Expression slice(List<Expression> operands) {
        if (!operands.get(0).type().equals(Type.VARCHAR)) {
            return TypedExpressions.call("list_slice", operands);
        }
        Literal nothing = new Literal(Type.VARCHAR, "");
        List<Expression> ofCharacters = new ArrayList<>(operands);
        ofCharacters.set(0, TypedExpressions.call("string_split", List.of(operands.get(0), nothing)));
        return TypedExpressions.call("array_to_string", List.of(slice(ofCharacters), nothing));
    }

    /** A value made of literals becomes one, so that a cast of it costs nothing for each row. */
    private static Expression folded(Expression call) {
        return call.children().stream().allMatch(Literal.class::isInstance)
                        && !call.children().isEmpty()
                ? ConstantFolder.foldIfContextFree(call)
                : call;
    }
}
