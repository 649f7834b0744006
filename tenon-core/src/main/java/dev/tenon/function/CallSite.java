package dev.tenon.function;

import dev.tenon.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is known of a call before any row is seen, from which its kernel is chosen. */
record CallSite(String name, Signature signature, List<@Nullable Object> constants, Environment environment) {
    Type parameter(int index) {
        return signature.parameters().get(index);
    }

    int arity() {
        return signature.parameters().size();
    }

    Type result() {
        return signature.result();
    }

    /** The argument's value if it is the same for every row and not NULL. */
    @Nullable
    Object constant(int index) {
        return constants.get(index);
    }

    Zone newZone() {
        return new Zone(environment.timeZone());
    }
}
