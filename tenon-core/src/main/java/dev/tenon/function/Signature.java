package dev.tenon.function;

import dev.tenon.function.cast.Coercions;
import dev.tenon.type.Type;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The types to which a call's arguments are cast, the type of its result, and whether it can end in an error. */
public record Signature(List<Type> parameters, Type result, boolean canFail) implements Serializable {
    public static Signature of(Type result, Type... parameters) {
        return new Signature(List.of(parameters), result, false);
    }

    public Signature failingIf(boolean fails) {
        return new Signature(parameters, result, fails);
    }

    public Signature failing() {
        return failingIf(true);
    }

    /** This signature if the operands convert to it with no cast written. */
    public @Nullable Signature match(List<Operand> operands) {
        boolean matches = operands.size() == parameters.size()
                && IntStream.range(0, operands.size())
                        .allMatch(index -> Coercions.isImplicit(operands.get(index), parameters.get(index)));
        return matches ? this : null;
    }
}
