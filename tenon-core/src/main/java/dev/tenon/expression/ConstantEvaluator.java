package dev.tenon.expression;

import dev.tenon.vector.Batch;
import dev.tenon.vector.DictionaryVector;
import dev.tenon.vector.DoubleVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import dev.tenon.vector.WideVector;

/**
 * Evaluates a literal as a vector of copies. The vector is filled once, and reused for every batch that is no larger.
 */
final class ConstantEvaluator implements Evaluator {
    private Vector repeated;

    ConstantEvaluator(Literal literal) {
        repeated = Vectors.repeat(literal.type(), literal.value(), 1, Scratch.HEAP);
    }

    @Override
    public Vector evaluate(Batch input, Scratch scratch) {
        int count = input.size();
        if (count > repeated.size()) {
            int capacity = Integer.highestOneBit(2 * count - 1);
            repeated = repeated.gather(new int[capacity], capacity, Scratch.HEAP);
        }
        if (repeated instanceof LongVector longs) {
            return new LongVector(count, longs.values(), longs.nulls());
        }
        if (repeated instanceof DoubleVector doubles) {
            return new DoubleVector(count, doubles.values(), doubles.nulls());
        }
        if (repeated instanceof WideVector wide) {
            return new WideVector(count, wide.high(), wide.low(), wide.nulls());
        }
        DictionaryVector coded = (DictionaryVector) repeated;
        return new DictionaryVector(count, coded.ids(), coded.dictionary(), coded.nulls());
    }
}
