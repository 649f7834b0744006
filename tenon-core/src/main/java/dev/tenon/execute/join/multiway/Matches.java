package dev.tenon.execute.join.multiway;

import java.util.Arrays;

/** A batch of bindings, by column: some of the search's {@linkplain SearchState#slots slots}, and how many rows each stands for. */
final class Matches {
    private final int[] slots;
    private final int[][] columns;
    private final long[] weights;
    private int size;
    private boolean hasWeights;

    Matches(int[] slots, int capacity) {
        this.slots = slots;
        this.columns = new int[slots.length][capacity];
        this.weights = new long[capacity];
    }

    int size() {
        return size;
    }

    boolean isFull() {
        return size == weights.length;
    }

    int[] column(int index) {
        return columns[index];
    }

    long[] weights() {
        return weights;
    }

    /** Whether any weight is above 1. */
    boolean hasWeights() {
        return hasWeights;
    }

    void clear() {
        size = 0;
        hasWeights = false;
    }

    void add(int[] values, long weight) {
        for (int index = 0; index < slots.length; index++) {
            columns[index][size] = values[slots[index]];
        }
        weights[size++] = weight;
        hasWeights |= weight > 1;
    }

    /** Takes up to {@code most} ids off the list, and adds a binding with each as the variable's. Returns how many. */
    int addAll(int[] values, int variable, IdList ids, int most, long weight) {
        int count = Math.min(most, weights.length - size);
        for (int index = 0; index < slots.length; index++) {
            if (slots[index] == variable) {
                System.arraycopy(ids.ids, ids.from, columns[index], size, count);
            } else {
                Arrays.fill(columns[index], size, size + count, values[slots[index]]);
            }
        }
        Arrays.fill(weights, size, size + count, weight);
        hasWeights |= weight > 1;
        size += count;
        ids.from += count;
        return count;
    }
}
