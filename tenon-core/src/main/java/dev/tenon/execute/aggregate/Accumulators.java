package dev.tenon.execute.aggregate;

import dev.tenon.vector.Batch;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.List;

/** All the accumulators of a {@link Recipe}, for one thread's groups. */
public final class Accumulators {
    private static final Vector NO_ARGUMENT = new LongVector(0, new long[0], null);

    private final List<Accumulator> accumulators;
    private final int[] argumentPositions;

    Accumulators(List<Accumulator> accumulators, int[] argumentPositions) {
        this.accumulators = accumulators;
        this.argumentPositions = argumentPositions;
    }

    /** Makes sure that there are so many groups. Each new one must get a row in the next batch, if there is one. */
    public void grow(int groups) {
        for (Accumulator accumulator : accumulators) {
            accumulator.grow(groups);
        }
    }

    /** Adds each row of the {@linkplain Recipe#arguments arguments} to its group. */
    public void add(int[] groups, Batch arguments) {
        for (int index = 0; index < accumulators.size(); index++) {
            accumulators.get(index).add(groups, argument(index, arguments), arguments.size());
        }
    }

    void addToFirst(Batch arguments) {
        for (int index = 0; index < accumulators.size(); index++) {
            accumulators.get(index).addToFirst(argument(index, arguments), arguments.size());
        }
    }

    /** Merges the states that start at the given column. */
    public void merge(int[] groups, Batch partial, int firstState) {
        for (int index = 0; index < accumulators.size(); index++) {
            accumulators.get(index).merge(groups, partial.column(firstState + index), partial.size());
        }
    }

    /** Adds all that one group has taken to another. */
    public void combine(int from, int into) {
        for (Accumulator accumulator : accumulators) {
            accumulator.combine(from, into);
        }
    }

    public Batch states(int[] groups, int count, Scratch scratch) {
        return Batch.of(
                count,
                accumulators.stream()
                        .map(accumulator -> accumulator.state(groups, count, scratch))
                        .toList());
    }

    public long retainedBytes() {
        long bytes = 0;
        for (Accumulator accumulator : accumulators) {
            bytes += accumulator.retainedBytes();
        }
        return bytes;
    }

    private Vector argument(int index, Batch arguments) {
        return argumentPositions[index] < 0 ? NO_ARGUMENT : arguments.column(argumentPositions[index]);
    }
}
