package dev.tenon.expression;

import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;

/** Computes an expression for each row of a batch that is not empty. It belongs to one thread. */
@FunctionalInterface
interface Evaluator {
    /** The result may borrow from the batch and the scratch. */
    Vector evaluate(Batch input, Scratch scratch);
}
