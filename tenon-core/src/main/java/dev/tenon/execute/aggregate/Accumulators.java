package dev.tenon.execute.aggregate;

import dev.tenon.vector.Batch;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.List;

/** The accumulators of an {@link AggregateLayout}, for one thread's groups. */
public final class Accumulators {
    private static final Vector NO_ARGUMENT = new LongVector(0, new long[0], null);

    private final List<Accumulator> accumulators;
    /** For each accumulator, the positions of its arguments: none, one or two. */
    private final int[][] argumentPositions;

    Accumulators(List<Accumulator> accumulators, int[][] argumentPositions) {
        this.accumulators = accumulators;
        this.argumentPositions = argumentPositions;
    }

    /** Ensures capacity for {@code groups} groups. Each new group must get a row in the next batch, if there is one. */
    public void grow(int groups) {
        for (Accumulator accumulator : accumulators) {
            accumulator.grow(groups);
        }
    }

    /** As {@link #grow}, but from now on any group may get its first row at any time. */
    public void growEmpty(int groups) {
        accumulators.forEach(Accumulator::allowEmptyGroups);
        grow(groups);
    }

    /** Drops all groups, and keeps the arrays for others. */
    void clear() {
        accumulators.forEach(Accumulator::clear);
    }

    int count() {
        return accumulators.size();
    }

    /** The partial states that result when each row is a group of its own. They replace all groups. */
    Batch statesOfEachRow(Batch arguments, Scratch scratch) {
        int[] rows = Rows.ascending(arguments.size());
        clear();
        grow(arguments.size());
        add(rows, arguments);
        return states(rows, arguments.size(), scratch);
    }

    /** Adds each row of the {@linkplain AggregateLayout#arguments arguments} to its group. */
    public void add(int[] groups, Batch arguments) {
        for (int index = 0; index < accumulators.size(); index++) {
            add(index, groups, arguments);
        }
    }

    private void add(int index, int[] groups, Batch arguments) {
        int[] positions = argumentPositions[index];
        if (positions.length == 2) {
            accumulators
                    .get(index)
                    .addPairs(groups, arguments.column(positions[0]), arguments.column(positions[1]), arguments.size());
        } else {
            accumulators.get(index).add(groups, argument(index, arguments), arguments.size());
        }
    }

    void addToFirst(Batch arguments) {
        for (int index = 0; index < accumulators.size(); index++) {
            if (argumentPositions[index].length == 2) {
                add(index, new int[arguments.size()], arguments);
            } else {
                accumulators.get(index).addToFirst(argument(index, arguments), arguments.size());
            }
        }
    }

    /** Merges the states that start at the given column. */
    public void merge(int[] groups, Batch partial, int firstState) {
        for (int index = 0; index < accumulators.size(); index++) {
            accumulators.get(index).merge(groups, partial.column(firstState + index), partial.size());
        }
    }

    /** Merges the states of one group into another. */
    public void combine(int from, int into) {
        for (int index = 0; index < accumulators.size(); index++) {
            accumulators.get(index).combine(from, into);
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
        return argumentPositions[index].length == 0 ? NO_ARGUMENT : arguments.column(argumentPositions[index][0]);
    }
}
