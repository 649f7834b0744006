package dev.tenon.execute.aggregate;

import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;

/**
 * The state of one aggregate for many groups, indexed by group id. States are exported as plain vectors, so they can be
 * partitioned, spilled and merged like any column. Unless {@link #allowEmptyGroups} is called, a group gets its first
 * row in the call after the {@link #grow} that created it, or never.
 */
interface Accumulator {
    /** Ensures capacity for {@code groups} groups. */
    void grow(int groups);

    /**
     * Adds each of the first {@code count} values, which may be NULL, to the group at the same position of
     * {@code groups}.
     */
    void add(int[] groups, Vector values, int count);

    /** As {@link #add}, for aggregates of two arguments. */
    default void addPairs(int[] groups, Vector first, Vector second, int count) {
        throw new UnsupportedOperationException();
    }

    /** From now on a group may get its first row at any time, also by {@link #combine}. */
    default void allowEmptyGroups() {}

    /** As {@link #add}, with every row in group 0. */
    default void addToFirst(Vector values, int count) {
        add(new int[count], values, count);
    }

    /** Merges partial states that another accumulator's {@link #state} returned. */
    default void merge(int[] groups, Vector states, int count) {
        add(groups, states, count);
    }

    /** Drops all groups, and keeps the arrays for others. */
    void clear();

    /** Merges the state of one group into another. */
    void combine(int from, int into);

    Vector state(int[] groups, int count, Scratch scratch);

    long retainedBytes();
}
