package dev.tenon.vector;

/** A growing list of the positions of elements, in scratch memory. The scratch is charged for the elements too. */
public final class IntList {
    private final Scratch scratch;
    private int[] values;
    private int size;

    public IntList(int expected, Scratch scratch) {
        this.scratch = scratch;
        this.values = scratch.ints(expected);
    }

    public void add(int value) {
        reserve(1);
        values[size++] = value;
    }

    /** Ensures room for this many more values. Fails before allocating if that exceeds the scratch's limit. */
    public void reserve(long more) {
        if (size + more > values.length) {
            grow(size + more);
        }
    }

    public int get(int index) {
        return values[index];
    }

    public int size() {
        return size;
    }

    public void truncate(int newSize) {
        size = newSize;
    }

    /** The values, and garbage after them. */
    public int[] array() {
        return values;
    }

    private void grow(long needed) {
        int capacity = Capacity.grown(values.length, needed);
        scratch.charge((long) ListVector.ELEMENT_BYTES * capacity);
        int[] larger = scratch.ints(capacity);
        System.arraycopy(values, 0, larger, 0, size);
        values = larger;
    }
}
