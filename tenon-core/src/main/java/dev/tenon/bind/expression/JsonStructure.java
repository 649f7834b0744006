package dev.tenon.bind.expression;

import static java.util.Objects.requireNonNull;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.expression.ConstantFolder;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.function.cast.Casts;
import dev.tenon.sql.SqlParser;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import dev.tenon.vector.NestedValues;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the structure that {@code from_json} takes: a type's name, or JSON such as <code>{"id": "INT", "tags": ["VARCHAR"]}</code>. */
final class JsonStructure {
    private JsonStructure() {}

    static Type typeOf(String text) {
        String structure = text.strip();
        if (structure.startsWith("[")) {
            List<@Nullable Object> elements = members(structure, Type.list(Type.JSON));
            if (elements.size() != 1) {
                throw new TenonException(
                        ErrorCode.INVALID_ARGUMENT, "An array in the structure of from_json holds one type");
            }
            return Type.list(typeOf(String.valueOf(elements.get(0))));
        } else if (structure.startsWith("{")) {
            Type map = Type.map(Type.VARCHAR, Type.JSON);
            List<Field> fields = new ArrayList<>();
            for (Object entry : members(structure, map)) {
                List<@Nullable Object> pair = NestedValues.members(map.element(), requireNonNull(entry));
                fields.add(new Field(String.valueOf(pair.get(0)), typeOf(String.valueOf(pair.get(1)))));
            }
            if (fields.isEmpty()) {
                throw new TenonException(
                        ErrorCode.INVALID_ARGUMENT, "An object in the structure of from_json needs a key");
            }
            return Type.struct(fields);
        }
        return SqlParser.parseType(structure.startsWith("\"") ? structure.replaceAll("^\"|\"$", "") : structure);
    }

    private static List<@Nullable Object> members(String json, Type type) {
        Expression valid = TypedExpressions.cast(new Literal(Type.VARCHAR, json), Type.JSON, false);
        return NestedValues.members(
                type,
                requireNonNull(ConstantFolder.evaluate(TypedExpressions.cast(valid, type, false), Casts.UTC_ENVIRONMENT)
                        .value()));
    }
}
