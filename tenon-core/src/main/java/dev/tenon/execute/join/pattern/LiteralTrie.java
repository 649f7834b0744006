package dev.tenon.execute.join.pattern;

import dev.tenon.plan.JoinPattern.Kind;
import dev.tenon.vector.Bytes;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.Rows;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;

/**
 * Finds the patterns whose {@linkplain Literals literal} occurs in a text, and now and then a few others. It is a trie that
 * takes eight bytes at a step and stores none of them: a node is known by the hash of its path.
 *
 * <pre>
 * nodes[hash]   the lengths, 1 to 8, of the steps that lead on; and whether a literal ends here
 * slots[hash]   32 bits of a literal's hash, and the first of its patterns
 * next[row]     the next pattern with the same literal
 * </pre>
 *
 * Nodes that collide share their bits, which can only add candidates. Each group of equal join keys has a root for each anchor.
 * A suffix is walked from the end of the text, and a substring from every position. Unlike an Aho-Corasick automaton, that takes
 * about two bytes for each byte of the literals, and no position's lookup waits for the one before.
 */
final class LiteralTrie {
    private static final int STRIDE = Long.BYTES;
    private static final int LENGTHS = (1 << STRIDE) - 1;
    private static final int FULL_STEP = 1 << (STRIDE - 1);
    private static final int ENDS_LITERAL = 1 << STRIDE;

    /** Most lookups are for paths that do not exist, and must find their entry empty. */
    private static final int ENTRIES_PER_NODE = 4;

    /** A small trie is made sparser still, up to a size that stays in the cache. */
    private static final int SPARSE_ENTRIES_PER_NODE = 64;

    private static final int CACHED_ENTRIES = 1 << 16;
    private static final int MAX_ENTRIES = 1 << 30;

    private final char[] nodes;
    private final int nodeShift;
    private final long[] slots;
    private final int slotShift;
    private final int[] next;
    private final Set<Anchor> anchors = EnumSet.noneOf(Anchor.class);

    /**
     * The bytes that every unanchored literal has, up to eight. Their first step is listed under that many bytes and not under
     * the root, so that one lookup rejects most positions of a text.
     */
    private final int shortest;

    /** Skips the patterns that are NULL, or whose group is {@code noGroup}. */
    LiteralTrie(Kind kind, BytesVector patterns, int[] groups, int noGroup) {
        int size = patterns.size();
        Literals literals = new Literals(kind, patterns);
        long bytes = 0;
        int least = STRIDE;
        for (int row = 0; row < size; row++) {
            bytes += literals.length(row);
            least = literals.anchors[row] == Anchor.ANYWHERE ? Math.min(least, literals.length(row)) : least;
        }
        shortest = least;
        nodes = new char[nodeEntries(size, bytes)];
        nodeShift = Long.numberOfLeadingZeros(nodes.length - 1L);
        slots = new long[powerOfTwo(2L * size)];
        slotShift = Long.numberOfLeadingZeros(slots.length - 1L);
        next = new int[size];
        for (int row = size - 1; row >= 0; row--) {
            if (!patterns.isNull(row) && groups[row] != noGroup) {
                link(addPath(literals, row, groups[row]), row);
            }
        }
    }

    /** The most memory that building it takes. */
    static long bytesFor(long rows, long stringBytes) {
        return Literals.BYTES_PER_ROW * rows
                + (long) Character.BYTES * nodeEntries(rows, stringBytes)
                + (long) Long.BYTES * powerOfTwo(2 * rows)
                + Integer.BYTES * rows;
    }

    int size() {
        return next.length;
    }

    /** Reports the first pattern of each literal that may occur in the text, as often as it occurs. */
    void find(byte[] text, int start, int end, int group, IntConsumer found) {
        if (anchors.contains(Anchor.START)) {
            long root = root(group, Anchor.START);
            walk(text, start, end, root, visit(root, found), found);
        }
        if (anchors.contains(Anchor.END)) {
            long root = root(group, Anchor.END);
            walk(text, end, start, root, visit(root, found), found);
        }
        if (anchors.contains(Anchor.WHOLE)) {
            visit(whole(group, text, start, end), found);
        }
        if (anchors.contains(Anchor.ANYWHERE)) {
            findAnywhere(text, start, end, root(group, Anchor.ANYWHERE), found);
        }
    }

    /** The next pattern with the same literal, or {@link Rows#NONE}. */
    int after(int row) {
        return next[row];
    }

    /**
     * As {@link #after}, but passes the patterns that are finished, and unlinks them. Threads may race here, since a pattern
     * stays finished.
     */
    int unfinishedAfter(int row, IntPredicate isFinished) {
        int following = next[row];
        if (following != Rows.NONE && isFinished.test(following)) {
            while (following != Rows.NONE && isFinished.test(following)) {
                following = next[following];
            }
            next[row] = following;
        }
        return following;
    }

    private void findAnywhere(byte[] text, int start, int end, long root, IntConsumer found) {
        char[] entries = nodes;
        int shift = nodeShift;
        long mask = -1L >>> (Long.SIZE - Byte.SIZE * shortest);
        int last = end - shortest;
        int lastWord = Math.min(last, text.length - Long.BYTES);
        int at = start;
        for (; at <= lastWord; at++) {
            int lengths = entries[(int) (opening(root, Bytes.getLong(text, at) & mask) >>> shift)];
            if (lengths != 0) {
                walk(text, at, end, root, lengths, found);
            }
        }
        for (; at <= last; at++) {
            walk(text, at, end, root, entries[(int) (opening(root, read(text, at, shortest)) >>> shift)], found);
        }
    }

    /** Follows the text from a position towards {@code limit}, which is before it for a suffix. */
    private void walk(byte[] text, int from, int limit, long root, int firstLengths, IntConsumer found) {
        boolean backwards = limit < from;
        long path = root;
        int node = firstLengths;
        for (int at = from; ; at += backwards ? -STRIDE : STRIDE) {
            int lengths = node & (LENGTHS >>> Math.max(0, STRIDE - Math.abs(limit - at)));
            long parent = path;
            for (int rest = lengths; rest != 0; rest &= rest - 1) {
                int length = Integer.numberOfTrailingZeros(rest) + 1;
                path = step(parent, read(text, backwards ? at - length : at, length), length);
                node = visit(path, found);
            }
            if ((lengths & FULL_STEP) == 0) {
                return;
            }
        }
    }

    /** Returns the node's entry, and reports the literal that ends there. */
    private int visit(long path, IntConsumer found) {
        int node = nodes[(int) (path >>> nodeShift)];
        if ((node & ENDS_LITERAL) != 0) {
            int first = (int) slots[slotOf(path)] - 1;
            if (first != Rows.NONE) {
                found.accept(first);
            }
        }
        return node;
    }

    /** Adds the nodes of a row's literal, and returns the hash of its path. */
    private long addPath(Literals literals, int row, int group) {
        Anchor anchor = literals.anchors[row];
        byte[] data = literals.data;
        int start = literals.starts[row];
        int end = literals.ends[row];
        anchors.add(anchor);
        if (anchor == Anchor.WHOLE) {
            return whole(group, data, start, end);
        }
        long path = root(group, anchor);
        long listedUnder = anchor == Anchor.ANYWHERE ? opening(path, read(data, start, shortest)) : path;
        for (int done = 0; done < end - start; done += STRIDE) {
            int length = Math.min(STRIDE, end - start - done);
            nodes[(int) (listedUnder >>> nodeShift)] |= (char) (1 << (length - 1));
            path = step(path, read(data, anchor == Anchor.END ? end - done - length : start + done, length), length);
            listedUnder = path;
        }
        return path;
    }

    private void link(long path, int row) {
        nodes[(int) (path >>> nodeShift)] |= (char) ENDS_LITERAL;
        int slot = slotOf(path);
        next[row] = (int) slots[slot] - 1;
        slots[slot] = (path << Integer.SIZE) | (row + 1);
    }

    /** The slot that has this path, or else the free one where it belongs. */
    private int slotOf(long path) {
        int slot = (int) (path >>> slotShift);
        while (slots[slot] != 0 && (int) (slots[slot] >>> Integer.SIZE) != (int) path) {
            slot = (slot + 1) & (slots.length - 1);
        }
        return slot;
    }

    private static long root(int group, Anchor anchor) {
        return Hashing.mix(((long) anchor.seed << Integer.SIZE) | group);
    }

    private static long whole(int group, byte[] data, int start, int end) {
        return root(group, Anchor.WHOLE) ^ Hashing.bytes(data, start, end);
    }

    private static long opening(long root, long bytes) {
        return (root ^ bytes) * Hashing.GOLDEN;
    }

    private static long step(long path, long bytes, int length) {
        return Hashing.mix((path + length * Hashing.GOLDEN) ^ bytes);
    }

    private static long read(byte[] data, int start, int length) {
        return length == Long.BYTES ? Bytes.getLong(data, start) : Bytes.getPartialLong(data, start, length);
    }

    /** A literal has a node for each full step, one for its last bytes, and one for its opening or its group's root. */
    private static int nodeEntries(long rows, long stringBytes) {
        long count = stringBytes / STRIDE + 2 * rows;
        return powerOfTwo(
                Math.max(ENTRIES_PER_NODE * count, Math.min(SPARSE_ENTRIES_PER_NODE * count, CACHED_ENTRIES)));
    }

    private static int powerOfTwo(long atLeast) {
        return Integer.highestOneBit((int) (2 * Math.min(Math.max(atLeast, 2), MAX_ENTRIES) - 1));
    }
}
