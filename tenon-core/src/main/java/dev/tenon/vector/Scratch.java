package dev.tenon.vector;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;

/**
 * An arena of reusable arrays for one thread's kernels, so that each batch reuses memory that is still in the cache.
 *
 * <p>A lent array is at least as long as asked and holds garbage. It is valid until the owner of the scratch calls {@link #reset}; so is every vector built on it.
 */
public final class Scratch {
    /** Gives new arrays of the exact length and never takes them back: for results that are kept. Any thread may use it. */
    public static final Scratch HEAP = new Scratch(false, length -> {}, undo -> {});

    private final ArrayPool<long[]> longs;
    private final ArrayPool<int[]> ints;
    private final ArrayPool<double[]> doubles;
    private final ArrayPool<boolean[]> booleans;
    private final ArrayPool<byte[]> bytes;

    private final LongConsumer bytesGuard;
    private final Consumer<Runnable> undoLog;

    public Scratch() {
        this(length -> {});
    }

    /** @param bytesGuard is given the length of each byte array before it is lent, and may refuse it by throwing */
    public Scratch(LongConsumer bytesGuard) {
        this(bytesGuard, undo -> {});
    }

    /** For an owner that repeats an evaluation that the guard has aborted. {@code undoLog} receives what {@link #onAbort} is given. */
    public Scratch(LongConsumer bytesGuard, Consumer<Runnable> undoLog) {
        this(true, bytesGuard, undoLog);
    }

    private Scratch(boolean reuses, LongConsumer bytesGuard, Consumer<Runnable> undoLog) {
        this.undoLog = undoLog;
        this.bytesGuard = bytesGuard;
        longs = new ArrayPool<>(long[]::new, reuses);
        ints = new ArrayPool<>(int[]::new, reuses);
        doubles = new ArrayPool<>(double[]::new, reuses);
        booleans = new ArrayPool<>(boolean[]::new, reuses);
        bytes = new ArrayPool<>(byte[]::new, reuses);
    }

    public long[] longs(int length) {
        return longs.lend(length);
    }

    public int[] ints(int length) {
        return ints.lend(length);
    }

    public double[] doubles(int length) {
        return doubles.lend(length);
    }

    public boolean[] booleans(int length) {
        return booleans.lend(length);
    }

    /** Flags that all start as {@code value}. */
    public boolean[] booleans(int length, boolean value) {
        boolean[] flags = booleans.lend(length);
        Arrays.fill(flags, 0, length, value);
        return flags;
    }

    public byte[] bytes(long length) {
        charge(length);
        return bytes.lend(Capacity.checked(length));
    }

    /** Tells the guard of bytes that are allocated elsewhere for the same batch. */
    public void charge(long length) {
        bytesGuard.accept(length);
    }

    /** Registers how to restore a kernel's state, should this evaluation be aborted and repeated. */
    public void onAbort(Runnable undo) {
        undoLog.accept(undo);
    }

    /** As {@link #reset}, and also drops the byte arrays, which long strings may have made large. */
    public void release() {
        reset();
        bytes.arrays.clear();
    }

    /** Makes all lent arrays available again, which invalidates the vectors built on them. */
    public void reset() {
        longs.lent = 0;
        ints.lent = 0;
        doubles.lent = 0;
        booleans.lent = 0;
        bytes.lent = 0;
    }

    private static final class ArrayPool<A> {
        /** Lengths up to here are rounded up to a power of two, so that batches of varying size soon stop allocating. */
        private static final int MAX_ROUNDED_LENGTH = 1 << 20;

        private final IntFunction<A> allocate;
        private final boolean reuses;
        private final List<A> arrays = new ArrayList<>();
        private int[] lengths = {};
        private int lent;

        ArrayPool(IntFunction<A> allocate, boolean reuses) {
            this.allocate = allocate;
            this.reuses = reuses;
        }

        A lend(int length) {
            if (!reuses) {
                return allocate.apply(length);
            }
            if (lent == arrays.size() || lengths[lent] < length) {
                allocateNext(length > MAX_ROUNDED_LENGTH ? length : Integer.highestOneBit(Math.max(length, 8) * 2 - 1));
            }
            return arrays.get(lent++);
        }

        private void allocateNext(int length) {
            if (lent == arrays.size()) {
                arrays.add(allocate.apply(length));
                lengths = Arrays.copyOf(lengths, lent + 1);
            } else {
                arrays.set(lent, allocate.apply(length));
            }
            lengths[lent] = length;
        }
    }
}
