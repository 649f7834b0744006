package dev.tenon.function;

import dev.tenon.type.Type;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A scalar function that is resolved for its argument types. Equivalent functions must be equal, since calls are
 * compared structurally.
 */
public interface ScalarFunction extends Serializable {
    /** The name in lower case, or the symbol of an operator such as {@code +}. */
    String name();

    Type resultType();

    /** False when two calls with the same arguments may differ, as for {@code random()}. */
    boolean isDeterministic();

    /** Whether its results tell the order in which it saw the rows, as those of {@code nextval} do. */
    default boolean dependsOnRowOrder() {
        return false;
    }

    /** Whether some arguments raise an error. Such a call is never moved below a filter that guards it. */
    boolean canFail();

    /** Whether any NULL argument gives NULL. */
    boolean propagatesNull();

    /**
     * Creates a kernel for one thread. {@code constants} has the value of each constant argument, and null for the
     * others.
     */
    Kernel newKernel(List<@Nullable Object> constants, Environment environment);
}
