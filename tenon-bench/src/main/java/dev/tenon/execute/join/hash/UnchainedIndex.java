package dev.tenon.execute.join.hash;

import dev.tenon.execute.join.match.JoinIndex;
import dev.tenon.execute.join.match.Pairs;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An alternative to {@link HashIndex} for a single long key (Birler et al., "Simple, Efficient, and Robust Hash Tables for Join
 * Processing"). Rows are stored in the order of their hashes. A directory word holds the end of its slot's rows in the upper
 * bits, and a 16-bit Bloom filter of their keys in the lower. Pairs identify rows by their positions in that order.
 */
final class UnchainedIndex implements JoinIndex {
    private static final int TAG_BITS = 16;
    private static final int[] TAGS = IntStream.range(0, 1 << TAG_BITS)
            .filter(tag -> Integer.bitCount(tag) == 4)
            .toArray();
    private static final int[] TAG_OF_HASH =
            IntStream.range(0, 2048).map(index -> TAGS[index % TAGS.length]).toArray();

    private final int shift;
    private final long[] directory;
    private final long[] keys;
    private final long[] payload;

    UnchainedIndex(long[] givenKeys, long[] givenPayload) {
        int rows = givenKeys.length;
        shift = Long.numberOfLeadingZeros(rows + rows / 8L);
        directory = new long[(1 << (Long.SIZE - shift)) + 1];
        keys = new long[rows];
        payload = new long[rows];
        for (long key : givenKeys) {
            long hash = Hashing.mix(key);
            directory[slot(hash) + 1] = (directory[slot(hash) + 1] + (1L << TAG_BITS)) | tag(hash);
        }
        long start = 0;
        for (int slot = 1; slot < directory.length; slot++) {
            long count = directory[slot] >>> TAG_BITS;
            directory[slot] += (start - count) << TAG_BITS;
            start += count;
        }
        for (int row = 0; row < rows; row++) {
            int slot = slot(Hashing.mix(givenKeys[row])) + 1;
            int place = (int) (directory[slot] >>> TAG_BITS);
            directory[slot] += 1L << TAG_BITS;
            keys[place] = givenKeys[row];
            payload[place] = givenPayload[row];
        }
    }

    long[] payload() {
        return payload;
    }

    @Override
    public boolean isUnique() {
        return false;
    }

    @Override
    public Finder newFinder() {
        return new Search();
    }

    private int slot(long hash) {
        return (int) (hash >>> shift);
    }

    private static int tag(long hash) {
        return TAG_OF_HASH[(int) hash & (TAG_OF_HASH.length - 1)];
    }

    private final class Search implements Finder {
        private final Scratch scratch = new Scratch();
        private long[] wanted = {};
        private int[] rows = {};
        private int[] starts = {};
        private int[] ends = {};
        private int count;
        private int current;

        /** Each loop's loads are independent, so their cache misses overlap. */
        @Override
        public void start(Batch probe) {
            scratch.reset();
            wanted = ((LongVector) probe.column(0)).values();
            int size = probe.size();
            long[] hashes = Hashing.rows(probe.columns(), size, scratch);
            rows = scratch.ints(size);
            starts = scratch.ints(size);
            ends = scratch.ints(size);
            int found = 0;
            for (int row = 0; row < size; row++) {
                rows[found] = row;
                found += ((tag(hashes[row]) & ~(int) directory[slot(hashes[row]) + 1]) - 1) >>> 31;
            }
            for (int i = 0; i < found; i++) {
                int slot = slot(hashes[rows[i]]);
                starts[i] = (int) (directory[slot] >>> TAG_BITS);
                ends[i] = (int) (directory[slot + 1] >>> TAG_BITS);
            }
            Rows.gather(keys, starts, found, scratch);
            count = found;
            current = 0;
        }

        @Override
        public boolean next(Pairs pairs, boolean @Nullable [] settled) {
            int found = 0;
            while (current < count && found < pairs.capacity()) {
                int row = rows[current];
                long key = wanted[row];
                int end = Math.min(ends[current], starts[current] + pairs.capacity() - found);
                for (int place = starts[current]; place < end; place++) {
                    pairs.probeRows[found] = row;
                    pairs.buildRows[found] = place;
                    found += keys[place] == key ? 1 : 0;
                }
                starts[current] = end;
                current += end == ends[current] ? 1 : 0;
            }
            pairs.count = found;
            return found > 0;
        }
    }
}
