package dev.tenon.execute.join.pattern;

import dev.tenon.function.text.LikeMatcher;
import dev.tenon.plan.JoinPattern.Kind;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Hashing;

/**
 * For each pattern, one run of its bytes that every matching text has, and where. Of the runs between the wildcards of a LIKE
 * pattern, it is the one that the fewest texts are likely to have. That need not be the longest: in {@code %smith%@example.org}
 * the domain is common to all patterns.
 */
final class Literals {
    /** The three arrays, and a count. */
    static final int BYTES_PER_ROW = 16;

    /** A longer literal is cut, which bounds the size of a trie and the work for each position of a text. */
    private static final int MAX_LENGTH = 1024;

    /** A byte of a literal is assumed to match once in 2^3 times, about as a digit does. */
    private static final int BITS_PER_BYTE = 3;

    /** The number of positions assumed for a literal that may occur anywhere. */
    private static final int POSITIONS = 16;

    final byte[] data;
    final Anchor[] anchors;
    final int[] starts;
    final int[] ends;

    /** The values of NULL rows are arbitrary. */
    Literals(Kind kind, BytesVector patterns) {
        int size = patterns.size();
        data = patterns.data();
        anchors = new Anchor[size];
        starts = new int[size];
        ends = new int[size];
        int[] counts = kind == Kind.LIKE ? countRivals(patterns) : new int[0];
        for (int row = 0; row < size; row++) {
            int start = patterns.starts()[row];
            int end = start + patterns.valueLength(row);
            switch (kind) {
                case PREFIX -> set(row, Anchor.START, start, end);
                case SUFFIX -> set(row, Anchor.END, start, end);
                case SUBSTRING -> set(row, Anchor.ANYWHERE, start, end);
                case LIKE -> chooseRun(row, start, end, counts);
            }
        }
    }

    int length(int row) {
        return ends[row] - starts[row];
    }

    /** Counts the runs of the patterns that have several, in a count-min sketch with two hashes. */
    private int[] countRivals(BytesVector patterns) {
        int[] counts = new int[Integer.highestOneBit(Math.max(1, patterns.size()))];
        for (int row = 0; row < patterns.size(); row++) {
            int end = patterns.starts()[row] + patterns.valueLength(row);
            int first = nextRun(patterns.starts()[row], end);
            if (nextRun(LikeMatcher.nextWildcard(data, first, end), end) < end) {
                for (int start = first; start < end; ) {
                    int stop = LikeMatcher.nextWildcard(data, start, end);
                    long hash = Hashing.bytes(data, start, stop);
                    counts[slot(hash, counts)]++;
                    counts[slot(hash >>> Integer.SIZE, counts)]++;
                    start = nextRun(stop, end);
                }
            }
        }
        return counts;
    }

    private void chooseRun(int row, int patternStart, int patternEnd, int[] counts) {
        set(row, patternStart == patternEnd ? Anchor.WHOLE : Anchor.START, patternStart, patternStart);
        double best = Double.POSITIVE_INFINITY;
        int first = nextRun(patternStart, patternEnd);
        for (int start = first; start < patternEnd; ) {
            int end = LikeMatcher.nextWildcard(data, start, patternEnd);
            int following = nextRun(end, patternEnd);
            Anchor anchor = start == patternStart
                    ? (end == patternEnd ? Anchor.WHOLE : Anchor.START)
                    : (end == patternEnd ? Anchor.END : Anchor.ANYWHERE);
            double share = start == first && following == patternEnd ? 0 : shareOfTexts(anchor, start, end, counts);
            if (share < best) {
                best = share;
                set(row, anchor, start, end);
            }
            start = following;
        }
    }

    /** Estimates the share of the texts that have a run: by chance, or because other patterns have it too. */
    private double shareOfTexts(Anchor anchor, int start, int end, int[] counts) {
        double byChance = Math.scalb(
                anchor == Anchor.ANYWHERE ? POSITIONS : 1.0, -BITS_PER_BYTE * Math.min(end - start, MAX_LENGTH));
        long hash = Hashing.bytes(data, start, end);
        int count = Math.min(counts[slot(hash, counts)], counts[slot(hash >>> Integer.SIZE, counts)]);
        return byChance + (count - 1.0) / anchors.length;
    }

    private int nextRun(int from, int end) {
        int at = from;
        while (at < end && LikeMatcher.isWildcard(data[at])) {
            at++;
        }
        return at;
    }

    private static int slot(long hash, int[] counts) {
        return (int) hash & (counts.length - 1);
    }

    /** An empty literal occurs in every text, so the start is the only place to look for it. */
    private void set(int row, Anchor anchor, int start, int end) {
        boolean isCut = anchor != Anchor.WHOLE && end - start > MAX_LENGTH;
        anchors[row] = start == end && anchor != Anchor.WHOLE ? Anchor.START : anchor;
        starts[row] = isCut && anchor == Anchor.END ? end - MAX_LENGTH : start;
        ends[row] = isCut ? starts[row] + MAX_LENGTH : end;
    }
}
