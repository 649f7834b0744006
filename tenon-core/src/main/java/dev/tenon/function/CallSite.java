package dev.tenon.function;

import dev.tenon.function.datetime.ZoneConverter;
import dev.tenon.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is known of a call before any row is seen, from which its kernel is chosen. */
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

    /** The argument's value if it is the same for every row and not NULL. */
    public @Nullable Object constant(int index) {
        return constants.get(index);
    }

    public ZoneConverter newZone() {
        return new ZoneConverter(environment.timeZone());
    }
}
