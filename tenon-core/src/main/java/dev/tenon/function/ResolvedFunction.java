package dev.tenon.function;

import dev.tenon.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A resolved overload of a built-in function. It refers to its kernel by name and overload number, so that a plan can
 * be serialized.
 */
public record ResolvedFunction(
        String name, int overload, Signature signature, boolean isDeterministic, boolean propagatesNull)
        implements ScalarFunction {
    @Override
    public Type resultType() {
        return signature.result();
    }

    @Override
    public boolean canFail() {
        return signature.canFail();
    }

    @Override
    public Kernel newKernel(List<@Nullable Object> constants, Environment environment) {
        return FunctionRegistry.BUILT_IN
                .scalar(name)
                .newKernel(overload, new CallSite(name, signature, constants, environment));
    }
}
