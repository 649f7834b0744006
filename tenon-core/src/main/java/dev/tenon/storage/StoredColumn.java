package dev.tenon.storage;

import dev.tenon.vector.BytesInterner;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.DictionaryVector;
import dev.tenon.vector.LongRange;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Nulls;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.io.Serializable;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One column of a {@link Segment}, without its NULL flags, in the encoding that is cheapest to scan. */
sealed interface StoredColumn extends Serializable {
    /** Takes a vector that borrows nothing. */
    static StoredColumn of(Vector vector) {
        if (vector instanceof LongVector longs) {
            LongRange range = LongRange.of(longs);
            return new Packed(PackedLongs.of(longs, range), ZoneMap.of(longs, range));
        }
        if (Vectors.isVariableWidth(vector)) {
            return Coded.of(vector).orElseGet(() -> new Plain(packed(vector).withNulls(null)));
        }
        return new Plain(vector.withNulls(null));
    }

    /** The strings in an array of exactly their size. */
    private static Vector packed(Vector vector) {
        return vector instanceof BytesVector strings && strings.data().length == strings.totalLength()
                ? strings
                : BytesVector.of(vector, Scratch.HEAP).copy();
    }

    /** The given rows, counted from {@code first}. They are {@code dense} if they are 0, 1, 2 and so on. */
    Vector read(int first, int[] rows, int count, boolean dense, Scratch scratch);

    long retainedBytes();

    /** The values together with their flags. */
    record WithNulls(StoredColumn values, boolean @Nullable [] nulls) implements Serializable {
        /** As {@link StoredColumn#read}. */
        Vector read(int first, int[] rows, int count, boolean dense, Scratch scratch) {
            Vector vector = values.read(first, rows, count, dense, scratch);
            if (nulls == null) {
                return vector;
            }
            if (!dense) {
                return vector.withNulls(Nulls.gather(nulls, Rows.shifted(rows, count, first, scratch), count, scratch));
            }
            boolean[] flags = scratch.booleans(count);
            System.arraycopy(nulls, first, flags, 0, count);
            return vector.withNulls(flags);
        }

        long retainedBytes() {
            return values.retainedBytes() + (nulls == null ? 0 : nulls.length);
        }
    }

    record Packed(PackedLongs longs, @Nullable ZoneMap zoneMap) implements StoredColumn {
        @Override
        public Vector read(int first, int[] rows, int count, boolean dense, Scratch scratch) {
            long[] values = scratch.longs(count);
            if (dense) {
                longs.read(first, count, values);
            } else {
                longs.read(first, rows, count, values);
            }
            return new LongVector(count, values, null);
        }

        @Override
        public long retainedBytes() {
            return longs.retainedBytes();
        }
    }

    /** Dictionary-encoded strings. */
    record Coded(char[] ids, BytesVector dictionary) implements StoredColumn {
        /** With fewer rows per entry, the work per entry that a dictionary invites is no saving. */
        private static final int MIN_ROWS_PER_ENTRY = 8;

        static Optional<StoredColumn> of(Vector vector) {
            BytesVector strings = BytesVector.of(vector, Scratch.HEAP);
            int maxEntries = Math.min(Character.MAX_VALUE, strings.size() / MIN_ROWS_PER_ENTRY);
            BytesInterner entries = new BytesInterner();
            char[] ids = new char[strings.size()];
            for (int row = 0; row < ids.length; row++) {
                ids[row] = (char) entries.intern(strings.data(), strings.starts()[row], strings.ends()[row]);
                if (entries.size() > maxEntries) {
                    return Optional.empty();
                }
            }
            return Optional.of(new Coded(ids, entries.snapshot().copy()));
        }

        @Override
        public Vector read(int first, int[] rows, int count, boolean dense, Scratch scratch) {
            int[] read = scratch.ints(count);
            if (dense) {
                for (int i = 0; i < count; i++) {
                    read[i] = ids[first + i];
                }
            } else {
                for (int i = 0; i < count; i++) {
                    read[i] = ids[first + rows[i]];
                }
            }
            return new DictionaryVector(count, read, dictionary, null);
        }

        @Override
        public long retainedBytes() {
            return (long) Character.BYTES * ids.length + dictionary.retainedBytes();
        }
    }

    record Plain(Vector vector) implements StoredColumn {
        @Override
        public Vector read(int first, int[] rows, int count, boolean dense, Scratch scratch) {
            return vector.gather(Rows.shifted(rows, count, first, scratch), count, scratch);
        }

        @Override
        public long retainedBytes() {
            return Capacity.heapBytes(vector.retainedBytes());
        }
    }
}
