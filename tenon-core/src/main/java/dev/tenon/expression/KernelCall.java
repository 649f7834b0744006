package dev.tenon.expression;

import dev.tenon.error.Cancellation;
import dev.tenon.function.Arguments;
import dev.tenon.function.Kernel;
import dev.tenon.function.PredicateKernel;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.List;

/** Evaluates the operands of a call, and applies its kernel to them. */
record KernelCall(Kernel kernel, List<Evaluator> operands, boolean propagatesNull, Cancellation cancellation)
        implements Evaluator {
    @Override
    public Vector evaluate(Batch input, Scratch scratch) {
        return kernel.apply(arguments(input, scratch));
    }

    /** A filter for the rows where the result is TRUE or, if negated, FALSE. */
    Filter asFilter(PredicateKernel test, boolean negated) {
        return (input, selected, scratch) -> {
            Arguments arguments = arguments(input, scratch);
            int found = test.select(arguments, selected);
            if (negated) {
                found = Selections.invert(selected, found, input.size(), scratch);
            }
            return Selections.dropNulls(arguments.nulls(), selected, found);
        };
    }

    private Arguments arguments(Batch input, Scratch scratch) {
        Vector[] vectors = new Vector[operands.size()];
        for (int index = 0; index < vectors.length; index++) {
            vectors[index] = operands.get(index).evaluate(input, scratch);
        }
        cancellation.check();
        Arguments arguments = propagatesNull
                ? Arguments.propagatingNulls(input.size(), scratch, vectors)
                : Arguments.keepingNulls(input.size(), scratch, vectors);
        return arguments.with(cancellation);
    }
}
