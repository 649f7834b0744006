package dev.tenon.execute.join.hash;

import dev.tenon.vector.Capacity;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * A hash table with linear probing, at most half full. A slot is one word, so a lookup is one cache miss:
 *
 * <pre>| code | link |     0 when free</pre>
 *
 * The link takes as few bits as the number of rows allows, and the code gets the rest.
 */
final class OpenAddressingTable implements JoinHashTable {
    private static final VarHandle SLOTS = MethodHandles.arrayElementVarHandle(long[].class);
    /** A table that fits the cache anyway is made sparser, so that fewer lookups need a second slot. */
    private static final long CACHED_SLOTS = 1 << 15;

    private final long noMatch;
    private final int linkBits;
    private final long linkMask;
    private final long[] slots;

    OpenAddressingTable(int rows, long noMatch) {
        this.noMatch = noMatch;
        this.linkBits = Long.SIZE - codeBits(rows);
        this.linkMask = (1L << linkBits) - 1;
        this.slots = new long[Capacity.checked(bytesFor(rows) / Long.BYTES)];
    }

    /** How many bits a table of so many rows has for a code. */
    static int codeBits(int rows) {
        return Long.numberOfLeadingZeros(Math.max(2, rows));
    }

    static long bytesFor(int rows) {
        long wanted = Math.max(2L * rows, Math.min(8L * rows, CACHED_SLOTS));
        return Long.BYTES * Long.highestOneBit(2 * wanted + 1);
    }

    @Override
    public boolean insert(long[] codes, int firstRow, int count, int[] next, Scratch scratch) {
        int[] homes = homes(codes, count, scratch);
        // An atomic write stalls on its own cache miss; reading the slots first lets the misses overlap.
        Rows.gather(slots, homes, count, scratch);
        int displaced = 0;
        for (int i = 0; i < count; i++) {
            if (codes[i] != noMatch) {
                int previous = replaceHead(codes[i], homes[i], firstRow + i + 1);
                next[firstRow + i] = previous;
                displaced |= previous;
            }
        }
        return displaced != 0;
    }

    /** Probes every code's home slot without a branch, then continues for the few that collided. */
    @Override
    public int[] find(long[] codes, int count, Scratch scratch) {
        int[] homes = homes(codes, count, scratch);
        long[] found = Rows.gather(slots, homes, count, scratch);
        int[] links = scratch.ints(count);
        int[] collided = scratch.ints(count);
        int collisions = 0;
        for (int i = 0; i < count; i++) {
            int link = (int) (found[i] & linkMask);
            int differs = (int) (-((found[i] >>> linkBits) ^ codes[i]) >> 63);
            links[i] = link & ~differs;
            collided[collisions] = i;
            collisions += (-link & differs) >>> 31;
        }
        for (int collision = 0; collision < collisions; collision++) {
            int i = collided[collision];
            links[i] = (int) (slots[slotOf(codes[i], homes[i])] & linkMask);
        }
        return links;
    }

    private int[] homes(long[] codes, int count, Scratch scratch) {
        int[] homes = scratch.ints(count);
        int mask = slots.length - 1;
        for (int i = 0; i < count; i++) {
            homes[i] = (int) Hashing.mix(codes[i]) & mask;
        }
        return homes;
    }

    /** The first slot from {@code slot} on that holds the code or is free. */
    private int slotOf(long code, int slot) {
        int current = slot;
        while (slots[current] != 0 && slots[current] >>> linkBits != code) {
            current = (current + 1) & (slots.length - 1);
        }
        return current;
    }

    /** A slot never changes its code once it has one, so only the slot being written needs to be read atomically. */
    private int replaceHead(long code, int home, int link) {
        int slot = home;
        while (true) {
            long seen = (long) SLOTS.getOpaque(slots, slot);
            if (seen != 0 && seen >>> linkBits != code) {
                slot = (slot + 1) & (slots.length - 1);
            } else if (SLOTS.compareAndSet(slots, slot, seen, (code << linkBits) | link)) {
                return (int) (seen & linkMask);
            }
        }
    }
}
