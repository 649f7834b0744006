package dev.tenon.function;

import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import dev.tenon.vector.Bytes;
import dev.tenon.vector.BytesInterner;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.Keys;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import dev.tenon.vector.WideVector;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/** The kernels of {@code IN} with a list of constants. They test a row in constant time, by a bitmap or a hash set. */
public final class InListKernels {
    /** A bitmap of this many bits fits the L1 cache, and so beats hashing however few values it holds. */
    private static final long SMALL_BITMAP_BITS = 1 << 16;

    /** A hash table takes at least this many bits for each value; a bitmap that takes no more is used instead. */
    private static final long HASHED_BITS_PER_VALUE = 256;

    /** In a table this sparse, nearly every probe ends at its first slot, which keeps the branch predictable. */
    private static final int MIN_SLOTS = 1 << 10;

    private InListKernels() {}

    /** Chooses the kernel for a list of non-NULL constants. */
    public static PredicateKernel of(Type type, List<Object> constants) {
        if (constants.isEmpty()) {
            return (arguments, selected) -> 0;
        }
        Vector keys = Keys.canonical(type, Vectors.of(type, constants), Scratch.HEAP);
        if (type.storage() == Storage.BYTES) {
            PredicateKernel test = ofStrings(keys);
            return (arguments, selected) -> test.select(
                    arguments.with(0, Keys.canonical(type, arguments.vector(0), arguments.scratch())), selected);
        }
        if (type.storage() == Storage.WIDE) {
            PredicateKernel test = ofStrings(asBytes(keys, Scratch.HEAP));
            return (arguments, selected) -> test.select(
                    arguments.with(
                            0,
                            asBytes(
                                    Keys.canonical(type, arguments.vector(0), arguments.scratch()),
                                    arguments.scratch())),
                    selected);
        }
        long[] sorted = Arrays.stream(((LongVector) keys).values(), 0, keys.size())
                .sorted()
                .toArray();
        long span = sorted[sorted.length - 1] - sorted[0];
        boolean isDense = span >= 0 && span < Math.max(SMALL_BITMAP_BITS, HASHED_BITS_PER_VALUE * sorted.length);
        PredicateKernel test = isDense ? new Bitmap(sorted) : new HashedLongs(sorted);
        return (arguments, selected) -> test.select(
                arguments.with(0, Keys.canonical(type, arguments.vector(0), arguments.scratch())), selected);
    }

    private static PredicateKernel ofStrings(Vector constants) {
        BytesInterner members = new BytesInterner();
        members.internAll(constants, new int[constants.size()]);
        return (arguments, selected) -> {
            BytesVector strings = arguments.bytes(0);
            int found = 0;
            for (int row = 0; row < strings.size(); row++) {
                selected[found] = row;
                found += ~members.find(strings.data(), strings.starts()[row], strings.ends()[row]) >>> 31;
            }
            return found;
        };
    }

    /** Encodes 128-bit numbers as 16-byte strings, so that this rare case can use the string set. */
    private static BytesVector asBytes(Vector numbers, Scratch scratch) {
        WideVector wide = WideVector.of(numbers, scratch);
        byte[] data = scratch.bytes(2L * Long.BYTES * wide.size());
        int[] starts = scratch.ints(wide.size());
        int[] ends = scratch.ints(wide.size());
        for (int row = 0; row < wide.size(); row++) {
            starts[row] = 2 * Long.BYTES * row;
            ends[row] = starts[row] + 2 * Long.BYTES;
            Bytes.putLong(data, starts[row], wide.high()[row]);
            Bytes.putLong(data, starts[row] + Long.BYTES, wide.low()[row]);
        }
        return new BytesVector(wide.size(), data, starts, ends, null);
    }

    private static final class Bitmap implements PredicateKernel {
        private final long min;
        private final long span;
        private final long[] words;

        Bitmap(long[] sorted) {
            min = sorted[0];
            span = sorted[sorted.length - 1] - min;
            words = new long[(int) (span / Long.SIZE) + 1];
            for (long value : sorted) {
                words[(int) ((value - min) / Long.SIZE)] |= 1L << (value - min);
            }
        }

        @Override
        public int select(Arguments arguments, int[] selected) {
            long[] values = arguments.longs(0);
            int found = 0;
            for (int row = 0; row < arguments.count(); row++) {
                long bit = values[row] - min;
                long inside = ~(bit | (span - bit)) >> 63;
                selected[found] = row;
                found += (int) ((words[(int) ((bit & inside) >>> 6)] >>> bit) & inside & 1);
            }
            return found;
        }
    }

    /** A hash set with linear probing. Empty slots hold a value that is not in the list. */
    private static final class HashedLongs implements PredicateKernel {
        private final long[] slots;
        private final long free;
        private final int shift;

        HashedLongs(long[] sorted) {
            free = LongStream.iterate(0, word -> word + 1)
                    .filter(word -> Arrays.binarySearch(sorted, word) < 0)
                    .findFirst()
                    .orElseThrow();
            slots = new long[Math.max(MIN_SLOTS, Integer.highestOneBit(sorted.length) * 8)];
            shift = Long.numberOfLeadingZeros(slots.length - 1L);
            Arrays.fill(slots, free);
            for (long value : sorted) {
                slots[slotOf(value)] = value;
            }
        }

        @Override
        public int select(Arguments arguments, int[] selected) {
            long[] values = arguments.longs(0);
            int found = 0;
            for (int row = 0; row < arguments.count(); row++) {
                selected[found] = row;
                found += Comparisons.isNotZero(slots[slotOf(values[row])] ^ free);
            }
            return found;
        }

        private int slotOf(long value) {
            int slot = (int) (Hashing.mix(value) >>> shift);
            while (slots[slot] != free && slots[slot] != value) {
                slot = (slot + 1) & (slots.length - 1);
            }
            return slot;
        }
    }
}
