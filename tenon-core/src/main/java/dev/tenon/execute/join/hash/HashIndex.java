package dev.tenon.execute.join.hash;

import dev.tenon.execute.join.match.JoinIndex;
import dev.tenon.execute.pipeline.Morsels;
import dev.tenon.execute.pipeline.Parallel;
import dev.tenon.memory.Reservation;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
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

    private final List<BuildKey> keys;
    private final KeyCoder coder;
    private final JoinHashTable heads;
    /** For each row, the link to the next with its code; null if no two rows share one. */
    private final int @Nullable [] next;

    public HashIndex(List<BuildKey> keys, int rows, Reservation memory, Parallel parallel) {
        this.keys = keys;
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
            int[] rows = Rows.range(first, count, scratch);
            List<Vector> columns = keys.stream()
                    .map(key -> key.values().gather(rows, count, scratch))
                    .toList();
            chained |= heads.insert(coder.encode(columns, count, scratch), first, count, links, scratch);
        }
        return chained;
    }
}
