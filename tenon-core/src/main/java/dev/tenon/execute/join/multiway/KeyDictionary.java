package dev.tenon.execute.join.multiway;

import dev.tenon.vector.Batch;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import java.util.List;

/** The keys of some variables, numbered from 0. The search sees only these ids, whatever the keys' types. */
sealed interface KeyDictionary {
    /** The number of ids. */
    int size();

    /** The key columns of the given ids. */
    Batch decode(int[] ids, int count, Scratch scratch);

    long retainedBytes();

    /** Numbers that lie close together: an id is the distance from the least. */
    record Dense(long min, @Override int size) implements KeyDictionary {
        @Override
        public Batch decode(int[] ids, int count, Scratch scratch) {
            long[] values = scratch.longs(count);
            for (int row = 0; row < count; row++) {
                values[row] = min + ids[row];
            }
            return Batch.of(count, List.of(new LongVector(count, values, null)));
        }

        @Override
        public long retainedBytes() {
            return 0;
        }
    }

    /** Any other keys: an id is a row of {@code keys}. */
    record Listed(Batch keys) implements KeyDictionary {
        @Override
        public int size() {
            return keys.size();
        }

        @Override
        public Batch decode(int[] ids, int count, Scratch scratch) {
            return keys.select(ids, count, scratch);
        }

        @Override
        public long retainedBytes() {
            return keys.retainedBytes();
        }
    }
}
