package dev.tenon.format.common;

import dev.tenon.memory.Reservation;
import dev.tenon.vector.Capacity;

/** A reusable byte buffer whose capacity is reserved from the memory budget before it is allocated. */
public final class ReservedBuffer implements AutoCloseable {
    /** Bytes past those asked for, so that decoders may load and store whole words at the end. */
    public static final int SLACK = 128;

    private final Reservation memory;
    private byte[] bytes = {};

    public ReservedBuffer(Reservation memory) {
        this.memory = memory;
    }

    /** An array of at least {@code length} bytes plus the slack, holding garbage. */
    public byte[] atLeast(long length) {
        return keeping(0, length);
    }

    /** As {@link #atLeast}, but the first {@code kept} bytes stay as they are. */
    public byte[] keeping(int kept, long length) {
        if (length + SLACK > bytes.length) {
            long wanted = BufferPool.capacityFor(Math.max(length, 2L * kept) + SLACK);
            int capacity = Math.max(Capacity.checked(length + SLACK), (int) Math.min(Capacity.MAX, wanted));
            memory.grow(capacity - bytes.length);
            byte[] larger = BufferPool.take(capacity);
            System.arraycopy(bytes, 0, larger, 0, kept);
            bytes = larger;
        }
        return bytes;
    }

    /** As {@link #close}, for an owner that knows that nothing refers to the array any more. Another buffer may get it. */
    public void recycle() {
        BufferPool.give(bytes);
        close();
    }

    @Override
    public void close() {
        memory.shrink(bytes.length);
        bytes = new byte[0];
    }
}
