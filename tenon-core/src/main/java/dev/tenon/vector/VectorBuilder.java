package dev.tenon.vector;

import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import org.jspecify.annotations.Nullable;

/** Appends values of one type to a new vector that borrows nothing. For one thread. */
public abstract sealed class VectorBuilder permits NumberVectorBuilder, BytesVectorBuilder {
    private boolean @Nullable [] nulls;
    private int capacity;
    private int size;

    VectorBuilder(int capacity) {
        this.capacity = capacity;
    }

    public static VectorBuilder of(Type type, int expectedRows) {
        return of(type, expectedRows, 0);
    }

    /** A builder for about so many rows, whose {@link Vector#stringBytes} add up to {@code expectedBytes}. */
    public static VectorBuilder of(Type type, int expectedRows, long expectedBytes) {
        return type.storage() == Storage.BYTES
                ? new BytesVectorBuilder(expectedRows, expectedBytes)
                : new NumberVectorBuilder(type, expectedRows);
    }

    public final int size() {
        return size;
    }

    /** Adds one value, given as the Java object that {@link TypeKind} names. */
    public final void add(@Nullable Object value) {
        makeRoom(1);
        if (value == null) {
            nullFlags()[size] = true;
        }
        write(size, value);
        size++;
    }

    public final void append(Vector vector) {
        makeRoom(vector.size());
        boolean[] flags = vector.nulls();
        if (flags != null) {
            System.arraycopy(flags, 0, nullFlags(), size, vector.size());
        }
        writeAll(size, vector);
        size += vector.size();
    }

    /** The bytes of string data held so far. A dictionary entry counts once. */
    public long stringBytes() {
        return 0;
    }

    public final Vector build() {
        return finish(nulls);
    }

    /** Starts on another vector in the same arrays, which invalidates the one built before. */
    public void clear() {
        size = 0;
        nulls = null;
    }

    abstract void resize(int rows);

    abstract void write(int row, @Nullable Object value);

    abstract void writeAll(int firstRow, Vector vector);

    abstract Vector finish(boolean @Nullable [] flags);

    private boolean[] nullFlags() {
        if (nulls == null) {
            nulls = new boolean[capacity];
        }
        return nulls;
    }

    private void makeRoom(int rows) {
        if ((long) size + rows > capacity) {
            capacity = Capacity.grown(capacity, (long) size + rows);
            nulls = Nulls.copy(nulls, capacity);
            resize(capacity);
        }
    }
}
