package dev.tenon.format.common;

import java.lang.ref.WeakReference;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.Stream;

/**
 * Byte arrays that one reader has finished with, for the next. A new array must be cleared, is in no cache, and while the heap
 * grows costs a page fault for every 4 kB, which together is a good part of a short scan.
 *
 * <p>The arrays are held weakly: to the garbage collector they are garbage, so they count against no limit. Thread-safe.
 */
final class BufferPool {
    private static final int MIN_POOLED_BYTES = 8 << 10;
    private static final int MAX_POOLED_BYTES = 8 << 20;

    /** Each power of two has 2^this size classes. Rounding up to one also leaves room for the next, slightly larger, page. */
    private static final int CLASS_BITS = 2;

    /** An array that is too large to pool gets less room to spare, since it may take much of the memory limit. */
    private static final int UNPOOLED_CLASS_BITS = 4;

    private static final List<Deque<WeakReference<byte[]>>> IDLE = Stream.<Deque<WeakReference<byte[]>>>generate(
                    ConcurrentLinkedDeque::new)
            .limit(sizeClass(MAX_POOLED_BYTES) + 1)
            .toList();

    private BufferPool() {}

    /** The length of the array to ask for, if it must hold so many bytes. */
    static long capacityFor(long length) {
        int bits = length > MAX_POOLED_BYTES ? UNPOOLED_CLASS_BITS : CLASS_BITS;
        long step = Math.max(1, Long.highestOneBit(length) >> bits);
        return (length + step - 1) & -step;
    }

    /** An array of a length that {@link #capacityFor} gave, holding garbage. */
    static byte[] take(int capacity) {
        if (isPooled(capacity)) {
            Deque<WeakReference<byte[]>> idle = IDLE.get(sizeClass(capacity));
            for (WeakReference<byte[]> last = idle.poll(); last != null; last = idle.poll()) {
                byte[] bytes = last.get();
                if (bytes != null) {
                    return bytes;
                }
            }
        }
        return new byte[capacity];
    }

    /** Takes back an array that nobody will read or write again. */
    static void give(byte[] bytes) {
        if (isPooled(bytes.length)) {
            IDLE.get(sizeClass(bytes.length)).push(new WeakReference<>(bytes));
        }
    }

    private static boolean isPooled(int capacity) {
        return capacity >= MIN_POOLED_BYTES && capacity <= MAX_POOLED_BYTES;
    }

    private static int sizeClass(int capacity) {
        int shift = Integer.SIZE - 1 - Integer.numberOfLeadingZeros(capacity) - CLASS_BITS;
        return (shift << CLASS_BITS) + (capacity >> shift);
    }
}
