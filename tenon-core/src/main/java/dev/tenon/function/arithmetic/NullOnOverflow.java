package dev.tenon.function.arithmetic;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.Arguments;
import dev.tenon.function.Environment;
import dev.tenon.function.Kernel;
import dev.tenon.function.ScalarFunction;
import dev.tenon.type.Type;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Internal: an operator that gives NULL where it would overflow, for a plan that evaluates it on additional rows. */
public record NullOnOverflow(ScalarFunction operator) implements ScalarFunction {
    @Override
    public String name() {
        return "try" + operator.name();
    }

    @Override
    public Type resultType() {
        return operator.resultType();
    }

    @Override
    public boolean isDeterministic() {
        return operator.isDeterministic();
    }

    @Override
    public boolean canFail() {
        return false;
    }

    @Override
    public boolean propagatesNull() {
        return true;
    }

    @Override
    public Kernel newKernel(List<@Nullable Object> constants, Environment environment) {
        Kernel kernel = operator.newKernel(constants, environment);
        return arguments ->
                attempt(kernel, arguments).orElseGet(() -> kernel.apply(withoutOverflows(kernel, arguments)));
    }

    /** The arguments with NULL in each row that overflows by itself. This is the rare path. */
    private static Arguments withoutOverflows(Kernel kernel, Arguments arguments) {
        Scratch scratch = arguments.scratch();
        boolean[] nulls = scratch.booleans(arguments.count());
        Vector[] operands = new Vector[arguments.arity()];
        for (int row = 0; row < arguments.count(); row++) {
            int[] only = {row};
            Arrays.setAll(operands, index -> arguments.vector(index).gather(only, 1, Scratch.HEAP));
            nulls[row] = arguments.isNull(row)
                    || attempt(kernel, Arguments.propagatingNulls(1, Scratch.HEAP, operands))
                            .isEmpty();
        }
        Arrays.setAll(operands, index -> arguments.vector(index).withNulls(nulls));
        return Arguments.propagatingNulls(arguments.count(), scratch, operands);
    }

    private static Optional<Vector> attempt(Kernel kernel, Arguments arguments) {
        try {
            return Optional.of(kernel.apply(arguments));
        } catch (TenonException failure) {
            if (failure.code() != ErrorCode.OUT_OF_RANGE) {
                throw failure;
            }
            return Optional.empty();
        }
    }
}
