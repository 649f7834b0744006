package dev.tenon.execute.join.hash;

import dev.tenon.vector.Scratch;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** A perfect hash table: an array with a slot for every possible code, for dense keys. */
final class DirectTable implements JoinHashTable {
    private static final VarHandle HEADS = MethodHandles.arrayElementVarHandle(int[].class);

    private final int noMatch;
    private final int[] heads;

    DirectTable(int noMatch) {
        this.noMatch = noMatch;
        this.heads = new int[noMatch + 1];
    }

    static long bytesFor(long noMatch) {
        return Integer.BYTES * (noMatch + 1);
    }

    @Override
    public boolean insert(long[] codes, int firstRow, int count, int[] next, Scratch scratch) {
        // An atomic write stalls on its own cache miss; reading the slots first lets the misses overlap.
        find(codes, count, scratch);
        int displaced = 0;
        for (int i = 0; i < count; i++) {
            int code = (int) codes[i];
            if (code != noMatch) {
                int previous = (int) HEADS.getAndSet(heads, code, firstRow + i + 1);
                next[firstRow + i] = previous;
                displaced |= previous;
            }
        }
        return displaced != 0;
    }

    @Override
    public int[] find(long[] codes, int count, Scratch scratch) {
        int[] links = scratch.ints(count);
        for (int i = 0; i < count; i++) {
            links[i] = heads[(int) codes[i]];
        }
        return links;
    }
}
