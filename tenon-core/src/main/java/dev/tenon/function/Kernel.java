package dev.tenon.function;

import dev.tenon.vector.Vector;

/**
 * The vectorized implementation of a function: computes its result for one batch. A kernel that is built for a call
 * site is used by one thread, and may keep state.
 *
 * <p>The values in NULL rows are arbitrary, and must not raise an error. The result may borrow from the arguments and
 * their scratch. Strings must be built in that scratch, which enforces the memory limit; it may abort the call, which
 * is then repeated on fewer rows.
 */
@FunctionalInterface
public interface Kernel {
    Vector apply(Arguments arguments);
}
