package dev.tenon.execute.aggregate;

import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;

/**
 * One running value for each of many groups. Its state is a plain vector, so states can be partitioned and merged like
 * any other column. A group gets its first row in the call after the {@link #grow} that made it, or never.
 */
interface Accumulator {
    /** Makes sure that there are so many groups. */
    void grow(int groups);

    /** Takes a value, or a NULL, for each of the first {@code count} entries of {@code groups}. */
    void add(int[] groups, Vector values, int count);

    /** As {@link #add}, for the few that take two arguments. */
    default void addPairs(int[] groups, Vector first, Vector second, int count) {
        throw new UnsupportedOperationException();
    }

    /** From now on a group may get its first row at any time, also by {@link #combine}. */
    default void allowEmptyGroups() {}

    /** As {@link #add}, with every row in group 0. */
    default void addToFirst(Vector values, int count) {
        add(new int[count], values, count);
    }

    /** As {@link #add}, for what another accumulator's {@link #state} gave. */
    default void merge(int[] groups, Vector states, int count) {
        add(groups, states, count);
    }

    /** Adds all that one group has taken to another. */
    void combine(int from, int into);

    Vector state(int[] groups, int count, Scratch scratch);

    long retainedBytes();
}
