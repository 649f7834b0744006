package dev.tenon.function.scalar;

import dev.tenon.function.Arguments;
import dev.tenon.function.Kernel;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.Vector;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The kernel of {@code random()}: one SplitMix64 sequence for each call site and thread.
 *
 * <p>An aborted evaluation rewinds the sequence, so that each row gets the same number again. New numbers would bias the
 * result against those that lead to long strings, since only they cause an abort.
 */
final class RandomKernel implements Kernel {
    private long state = ThreadLocalRandom.current().nextLong();

    @Override
    public Vector apply(Arguments arguments) {
        long start = state;
        arguments.scratch().onAbort(() -> state = start);

        SplittableRandom random = new SplittableRandom(start);
        double[] results = arguments.newDoubles();
        for (int row = 0; row < arguments.count(); row++) {
            results[row] = random.nextDouble();
        }
        // The generator adds this constant to its state for each number.
        state += arguments.count() * Hashing.GOLDEN;
        return arguments.result(results);
    }
}
