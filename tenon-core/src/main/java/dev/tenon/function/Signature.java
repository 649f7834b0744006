package dev.tenon.function;

import dev.tenon.function.cast.Coercions;
import dev.tenon.type.Type;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The parameter types of an overload, to which arguments are coerced; its result type; and whether it can raise an
 * error.
 */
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

    /** This signature if every operand coerces implicitly to its parameter; otherwise null. */
    public @Nullable Signature match(List<Operand> operands) {
        boolean matches = operands.size() == parameters.size()
                && IntStream.range(0, operands.size())
                        .allMatch(index -> Coercions.isImplicit(operands.get(index), parameters.get(index)));
        return matches ? this : null;
    }
}
