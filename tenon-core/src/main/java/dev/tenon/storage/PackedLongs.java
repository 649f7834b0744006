package dev.tenon.storage;

import dev.tenon.vector.LongRange;
import dev.tenon.vector.LongVector;
import java.io.Serializable;
import java.util.Arrays;

/**
 * Frame-of-reference encoding: each long is an offset from the minimum, in the narrowest array that fits. Scans then read
 * fewer bytes.
 */
sealed interface PackedLongs extends Serializable {
    static PackedLongs of(LongVector vector, LongRange range) {
        long[] values = vector.values();
        long base = range.isEmpty() ? 0 : range.min();
        int size = vector.size();
        if (range.span() <= 1L << Byte.SIZE) {
            byte[] offsets = new byte[size];
            for (int row = 0; row < size; row++) {
                offsets[row] = (byte) (values[row] - base);
            }
            return new OneByte(base, offsets);
        }
        if (range.span() <= 1L << Character.SIZE) {
            char[] offsets = new char[size];
            for (int row = 0; row < size; row++) {
                offsets[row] = (char) (values[row] - base);
            }
            return new TwoBytes(base, offsets);
        }
        if (range.span() <= Integer.MAX_VALUE) {
            int[] offsets = new int[size];
            Arrays.setAll(offsets, row -> (int) (values[row] - base));
            return new FourBytes(base, offsets);
        }
        return new EightBytes(values);
    }

    /** Unpacks {@code count} values from {@code first} on. */
    void read(int first, int count, long[] values);

    /** Unpacks the given rows, which are relative to {@code first}. */
    void read(int first, int[] rows, int count, long[] values);

    long retainedBytes();

    record OneByte(long base, byte[] offsets) implements PackedLongs {
        @Override
        public void read(int first, int count, long[] values) {
            for (int i = 0; i < count; i++) {
                values[i] = base + Byte.toUnsignedInt(offsets[first + i]);
            }
        }

        @Override
        public void read(int first, int[] rows, int count, long[] values) {
            for (int i = 0; i < count; i++) {
                values[i] = base + Byte.toUnsignedInt(offsets[first + rows[i]]);
            }
        }

        @Override
        public long retainedBytes() {
            return offsets.length;
        }
    }

    record TwoBytes(long base, char[] offsets) implements PackedLongs {
        @Override
        public void read(int first, int count, long[] values) {
            for (int i = 0; i < count; i++) {
                values[i] = base + offsets[first + i];
            }
        }

        @Override
        public void read(int first, int[] rows, int count, long[] values) {
            for (int i = 0; i < count; i++) {
                values[i] = base + offsets[first + rows[i]];
            }
        }

        @Override
        public long retainedBytes() {
            return (long) Character.BYTES * offsets.length;
        }
    }

    record FourBytes(long base, int[] offsets) implements PackedLongs {
        @Override
        public void read(int first, int count, long[] values) {
            for (int i = 0; i < count; i++) {
                values[i] = base + offsets[first + i];
            }
        }

        @Override
        public void read(int first, int[] rows, int count, long[] values) {
            for (int i = 0; i < count; i++) {
                values[i] = base + offsets[first + rows[i]];
            }
        }

        @Override
        public long retainedBytes() {
            return (long) Integer.BYTES * offsets.length;
        }
    }

    record EightBytes(long[] whole) implements PackedLongs {
        @Override
        public void read(int first, int count, long[] values) {
            System.arraycopy(whole, first, values, 0, count);
        }

        @Override
        public void read(int first, int[] rows, int count, long[] values) {
            for (int i = 0; i < count; i++) {
                values[i] = whole[first + rows[i]];
            }
        }

        @Override
        public long retainedBytes() {
            return (long) Long.BYTES * whole.length;
        }
    }
}
