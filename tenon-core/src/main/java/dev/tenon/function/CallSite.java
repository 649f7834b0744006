package dev.tenon.function;

import dev.tenon.function.datetime.ZoneConverter;
import dev.tenon.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The compile-time facts of one function call, from which its kernel is specialized: the signature, the constant
 * arguments and the statement's environment.
 */
public record CallSite(String name, Signature signature, List<@Nullable Object> constants, Environment environment) {
    public Type parameter(int index) {
        return signature.parameters().get(index);
    }

    public int arity() {
        return signature.parameters().size();
    }

    public Type result() {
        return signature.result();
    }

    /** The argument's value if it is a non-NULL constant; otherwise null. */
    public @Nullable Object constant(int index) {
        return constants.get(index);
    }

    public ZoneConverter newZone() {
        return new ZoneConverter(environment.timeZone());
    }
}
