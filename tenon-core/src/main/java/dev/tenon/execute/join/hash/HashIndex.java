package dev.tenon.execute.join.hash;

import dev.tenon.execute.join.match.IndexInput;
import dev.tenon.execute.join.match.JoinIndex;
import dev.tenon.execute.pipeline.Morsels;
import dev.tenon.execute.pipeline.Parallel;
import dev.tenon.memory.Reservation;
import dev.tenon.plan.JoinKey;
import dev.tenon.plan.Lists;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The hash table of a hash join, over the build rows.
 *
 * <pre>keys --KeyCoder--> code --JoinHashTable--> row --next--> row --next--> ...</pre>
 *
 * Rows with one code are chained outside the table, so repeated keys never lengthen the search for another key.
 */
public final class HashIndex implements JoinIndex {
    /** The worst case per row: four slots, or as many bytes of a direct table, and a chain link. */
    public static final int MAX_BYTES_PER_ROW = 4 * Long.BYTES + Integer.BYTES;

    /** Up to here an array of all codes is no larger than the hash table would be, give or take a factor of two. */
    private static final int DIRECT_CODES_PER_ROW = 8;
    /** A direct table of this size is cheap to allocate, however few the rows are. */
    private static final int ALWAYS_DIRECT_CODES = 1 << 14;

    private static final int ROWS_PER_INSERT = 1024;

    /** Testing up to this many pairs for a probe row costs about as much as sorting the build rows and searching them. */
    private static final int MAX_SHORT_CHAIN = 32;

    /** Walking from one row in so many costs little beside the build, and misses a chain of 200 once in 50,000 times. */
    private static final int ROWS_PER_SAMPLE = 16;

    private final List<BuildKey> keys;
    private final int rows;
    private final KeyCoder coder;
    private final JoinHashTable heads;
    /** For each row, the link to the next with its code; null if no two rows share one. */
    private final int @Nullable [] next;

    public HashIndex(List<BuildKey> keys, int rows, Reservation memory, Parallel parallel) {
        this.keys = keys;
        this.rows = rows;
        this.coder = KeyCoder.of(keys, OpenAddressingTable.codeBits(rows));
        long codes = coder.noMatch();
        memory.grow(bytesFor(codes, rows));
        this.heads = isDense(codes, rows) ? new DirectTable((int) codes) : new OpenAddressingTable(rows, codes);
        int[] links = new int[rows];
        AtomicBoolean chained = new AtomicBoolean();
        parallel.forRanges(rows, Morsels.ROWS, (from, to) -> {
            if (insert(keys, coder, heads, from, to, links)) {
                chained.set(true);
            }
        });
        next = chained.get() ? links : null;
        if (next == null) {
            memory.shrink((long) Integer.BYTES * rows);
        }
    }

    private HashIndex(List<BuildKey> keys, HashIndex same) {
        this.keys = keys;
        this.rows = same.rows;
        this.coder = same.coder;
        this.heads = same.heads;
        this.next = same.next;
    }

    public static HashIndex of(List<JoinKey> keys, IndexInput input) {
        return new HashIndex(
                Lists.map(keys, key -> BuildKey.of(key, input.probeLayout(), input.column(key.build()))),
                input.size(),
                input.memory(),
                input.parallel());
    }

    /** The same table, looked up by the columns at other positions of a probe batch. */
    public HashIndex probedAt(int[] positions) {
        return new HashIndex(
                IntStream.range(0, keys.size())
                        .mapToObj(key -> keys.get(key).probedAt(positions[key]))
                        .toList(),
                this);
    }

    /** Whether some key has so many rows that it pays to search among them, and not to test each. */
    public boolean hasLongChain() {
        for (int first = 0; next != null && first < rows; first += ROWS_PER_SAMPLE) {
            // A fixed stride could miss every row of a key that recurs periodically.
            int link = Math.min(rows, first + 1 + Math.floorMod(Hashing.mix(first), ROWS_PER_SAMPLE));
            for (int steps = 0; link != 0; link = next[link - 1]) {
                if (++steps > MAX_SHORT_CHAIN) {
                    return true;
                }
            }
        }
        return false;
    }

    @Override
    public boolean isUnique() {
        return next == null;
    }

    @Override
    public HashProbe newFinder() {
        return new HashProbe(keys, coder, heads, next);
    }

    /** The memory that an index of so many rows takes, if their keys have at most so many codes. */
    public static long bytesFor(long codes, int rows) {
        return (long) Integer.BYTES * rows
                + (isDense(codes, rows) ? DirectTable.bytesFor(codes) : OpenAddressingTable.bytesFor(rows));
    }

    /** For each probe row, the first build row in its chain that has its keys, or else the number of build rows. */
    int[] firstMatches(Batch probe, Scratch scratch) {
        return firstMatches(Lists.map(keys, key -> key.probeValues(probe, scratch)), probe.size(), scratch);
    }

    /** As {@link #firstMatches}, for a range of the build rows themselves. */
    int[] firstMatchesOfOwnRows(int first, int count, Scratch scratch) {
        return firstMatches(valuesOf(keys, first, count, scratch), count, scratch);
    }

    private int[] firstMatches(List<Vector> values, int count, Scratch scratch) {
        int[] links = heads.find(coder.encode(values, count, scratch), count, scratch);
        if (!coder.isExact()) {
            skipCollisions(values, links, count, scratch);
        }
        for (int row = 0; row < count; row++) {
            links[row] = links[row] - 1 + ((rows + 1) & ((links[row] - 1) >> 31));
        }
        return links;
    }

    /** Moves each link along its chain, past the rows whose keys only have the same hash. */
    private void skipCollisions(List<Vector> values, int[] links, int count, Scratch scratch) {
        int[] open = Rows.range(0, count, scratch);
        int[] candidates = scratch.ints(count);
        Scratch perRound = scratch;
        Scratch laterRounds = new Scratch();
        for (int remaining = count; remaining > 0; perRound = laterRounds) {
            laterRounds.reset();
            int linked = 0;
            for (int i = 0; i < remaining; i++) {
                int row = open[i];
                open[linked] = row;
                candidates[linked] = links[row] - 1;
                linked += -links[row] >>> 31;
            }
            boolean[] equal = BuildKey.equal(keys, values, open, candidates, linked, perRound);
            remaining = 0;
            for (int i = 0; i < linked; i++) {
                if (!equal[i]) {
                    links[open[i]] = next == null ? 0 : next[candidates[i]];
                    open[remaining++] = open[i];
                }
            }
        }
    }

    private static List<Vector> valuesOf(List<BuildKey> keys, int first, int count, Scratch scratch) {
        int[] range = Rows.range(first, count, scratch);
        return Lists.map(keys, key -> key.values().gather(range, count, scratch));
    }

    private static boolean isDense(long codes, int rows) {
        return codes <= Math.max(ALWAYS_DIRECT_CODES, (long) DIRECT_CODES_PER_ROW * rows) && codes < Capacity.MAX;
    }

    private static boolean insert(
            List<BuildKey> keys, KeyCoder coder, JoinHashTable heads, int from, int to, int[] links) {
        Scratch scratch = new Scratch();
        boolean chained = false;
        for (int first = from; first < to; first += ROWS_PER_INSERT) {
            scratch.reset();
            int count = Math.min(ROWS_PER_INSERT, to - first);
            List<Vector> columns = valuesOf(keys, first, count, scratch);
            chained |= heads.insert(coder.encode(columns, count, scratch), first, count, links, scratch);
        }
        return chained;
    }
}
