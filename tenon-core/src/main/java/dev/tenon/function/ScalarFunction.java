package dev.tenon.function;

import dev.tenon.type.Type;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A function resolved for its argument types. Two that do the same are equal, so that equal calls are. */
public interface ScalarFunction extends Serializable {
    /** The name in lower case, or the symbol of an operator such as {@code +}. */
    String name();

    Type resultType();

    /** False when two calls with the same arguments may differ, as for {@code random()}. */
    boolean isDeterministic();

    /** Whether some arguments end the query with an error. Such a call never moves below a filter that guards it. */
    boolean canFail();

    /** Whether any NULL argument gives NULL. */
    boolean propagatesNull();

    /** A kernel for one thread. The list has each constant argument's value, and null for the others. */
    Kernel newKernel(List<@Nullable Object> constants, Environment environment);
}
