package dev.tenon.expression;

import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;

/** A compiled expression, which computes one value for each row of a non-empty batch. Not thread-safe. */
@FunctionalInterface
interface Evaluator {
    /** The result may borrow from the batch and the scratch. */
    Vector evaluate(Batch input, Scratch scratch);
}
