package dev.tenon.function;

import dev.tenon.vector.Vector;

/**
 * Computes one function for a batch of rows. A kernel is made for one call in one thread, and may keep state.
 *
 * <p>Whatever lies under a NULL row must raise no error. The result may borrow from the arguments and their scratch.
 */
@FunctionalInterface
public interface Kernel {
    Vector apply(Arguments arguments);
}
