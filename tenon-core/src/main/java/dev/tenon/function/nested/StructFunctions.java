package dev.tenon.function.nested;

import static dev.tenon.function.FunctionDefinition.define;
import static java.util.Objects.requireNonNull;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.NearNames;
import dev.tenon.error.TenonException;
import dev.tenon.function.FunctionDefinition;
import dev.tenon.function.Operand;
import dev.tenon.function.ResolvedFunction;
import dev.tenon.function.ScalarFunction;
import dev.tenon.function.Signature;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import dev.tenon.vector.StructVector;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The functions that build a struct and take one of its fields. */
public final class StructFunctions {
    public static final String PACK = "struct_pack";
    public static final String EXTRACT = "struct_extract";

    private StructFunctions() {}

    public static List<FunctionDefinition> definitions() {
        return List.of(
                define(
                                PACK + "(name := value, ...)",
                                "`{'name': value, ...}`: a struct. `ROW(value, ...)` is one without names.")
                        .handlingNulls()
                        .generic(
                                operands -> null,
                                site -> arguments -> new StructVector(
                                        site.result(),
                                        arguments.count(),
                                        IntStream.range(0, arguments.arity())
                                                .mapToObj(arguments::vector)
                                                .toList(),
                                        null)),
                define(
                                EXTRACT + "(struct, name)",
                                "`struct.name`, or `struct['name']`: a field, by a constant name or position.")
                        .generic(StructFunctions::ofField, site -> {
                            int index = indexOf(site.parameter(0), requireNonNull(site.constant(1)));
                            return arguments -> StructVector.field(
                                    site.parameter(0), arguments.vector(0), index, arguments.scratch());
                        }));
    }

    /** The function that builds this struct from its fields. Their names are not arguments, so no signature can be derived. */
    public static ScalarFunction constructor(Type struct) {
        return new ResolvedFunction(
                PACK, 0, new Signature(struct.fields().stream().map(Field::type).toList(), struct, false), true, false);
    }

    /** The position of the field that a name, or a number from 1, stands for. */
    public static int indexOf(Type struct, Object field) {
        long index = field instanceof Long number
                ? number - 1
                : struct.isUnnamedStruct() ? -1 : struct.indexOf(field.toString());
        if (index < 0 || index >= struct.fields().size()) {
            throw new TenonException(
                    ErrorCode.UNKNOWN_COLUMN,
                    "There is no field \"" + field + "\" in " + struct
                            + NearNames.suggestion(
                                    field.toString(),
                                    struct.fields().stream().map(Field::name).toList()));
        }
        return (int) index;
    }

    private static @Nullable Signature ofField(List<Operand> operands) {
        Object field = operands.size() == 2 ? operands.get(1).constant() : null;
        if (!(field instanceof String || field instanceof Long)
                || !operands.get(0).type().isStruct()) {
            return null;
        }
        Type struct = operands.get(0).type();
        return Signature.of(
                struct.field(indexOf(struct, field)), struct, operands.get(1).type());
    }
}
