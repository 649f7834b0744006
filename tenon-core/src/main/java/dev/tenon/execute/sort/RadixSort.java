package dev.tenon.execute.sort;

import dev.tenon.execute.pipeline.Morsels;
import dev.tenon.execute.pipeline.Parallel;
import dev.tenon.execute.pipeline.Scheduler;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A stable, parallel, most-significant-digit radix sort of row numbers by the normalized keys of {@link SortColumn}s.
 *
 * <p>A range of rows is split by the highest eight bits in which its words differ, and the parts likewise, until a part
 * is short or all its words tie; a tie goes on to the next word. While a range is a large share of all rows, all threads
 * split it together. Smaller ranges are each finished by one thread.
 */
final class RadixSort {
    /** Two arrays of rows, and two of words. */
    static final int BYTES_PER_ROW = 2 * (Integer.BYTES + Long.BYTES);

    private static final int DIGIT_BITS = 8;
    private static final int DIGITS = 1 << DIGIT_BITS;
    /** Below this, insertion costs less than counting digits. */
    private static final int SHORT_RANGE = 48;
    /** A range of at most this share of the rows leaves no thread idle for long. */
    private static final int SHARES = 32;

    private final List<SortColumn> columns;
    private final Scheduler scheduler;
    private final int[] rows;
    private final long[] words;
    private final int[] movedRows;
    private final long[] movedWords;

    /**
     * Positions whose rows are equal up to word {@code depth} of a column; {@code loaded} if {@link #words} holds that
     * word.
     */
    private record Range(int from, int to, int column, int depth, boolean loaded) {
        int length() {
            return to - from;
        }
    }

    private RadixSort(List<SortColumn> columns, int size, Scheduler scheduler) {
        this.columns = columns;
        this.scheduler = scheduler;
        this.rows = Rows.range(0, size, Scratch.HEAP);
        this.words = new long[size];
        this.movedRows = new int[size];
        this.movedWords = new long[size];
    }

    /** The permutation that sorts the rows. */
    static int[] order(List<SortColumn> columns, int size, Scheduler scheduler, Parallel parallel) {
        RadixSort sort = new RadixSort(columns, size, scheduler);
        if (size > 1 && !columns.isEmpty()) {
            sort.run(parallel);
        }
        return sort.rows;
    }

    private void run(Parallel parallel) {
        int large = Math.max(Morsels.ROWS, rows.length / SHARES);
        Deque<Range> pending = new ArrayDeque<>(
                List.of(new Range(0, rows.length, 0, columns.get(0).firstDepth(), false)));
        List<Range> small = new ArrayList<>();
        while (!pending.isEmpty()) {
            Range range = pending.pop();
            if (range.length() > large) {
                scheduler.check();
                split(range, Morsels.ROWS, parallel, pending);
            } else {
                small.add(range);
            }
        }
        parallel.forEach(small.size(), index -> finish(small.get(index)));
    }

    private void finish(Range whole) {
        Deque<Range> pending = new ArrayDeque<>(List.of(whole));
        while (!pending.isEmpty()) {
            scheduler.check();
            Range range = pending.pop();
            if (range.length() > SHORT_RANGE) {
                split(range, range.length(), Parallel.SERIAL, pending);
            } else {
                sortByInsertion(range, pending);
            }
        }
    }

    private void split(Range range, int chunk, Parallel parallel, Deque<Range> pending) {
        long differing = loadAndCompare(range, chunk, parallel);
        if (differing == 0) {
            breakTie(range, range.from(), range.to(), pending);
            return;
        }
        int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(differing) - DIGIT_BITS);
        int[][] places = new int[Morsels.count(range.length(), chunk)][DIGITS];
        int base = range.from();
        parallel.forRanges(
                range.length(), chunk, (from, to) -> countDigits(base + from, base + to, shift, places[from / chunk]));
        int place = base;
        for (int digit = 0; digit < DIGITS; digit++) {
            int start = place;
            for (int[] ofChunk : places) {
                int count = ofChunk[digit];
                ofChunk[digit] = place;
                place += count;
            }
            if (place - start > 1) {
                pending.push(new Range(start, place, range.column(), range.depth(), true));
            }
        }
        parallel.forRanges(
                range.length(), chunk, (from, to) -> scatter(base + from, base + to, shift, places[from / chunk]));
        parallel.forRanges(range.length(), chunk, (from, to) -> {
            System.arraycopy(movedRows, base + from, rows, base + from, to - from);
            System.arraycopy(movedWords, base + from, words, base + from, to - from);
        });
    }

    /** Returns the bits in which the range's words differ. */
    private long loadAndCompare(Range range, int chunk, Parallel parallel) {
        int base = range.from();
        if (!range.loaded()) {
            parallel.forRanges(range.length(), chunk, (from, to) -> load(range, base + from, base + to));
        }
        AtomicLong differing = new AtomicLong();
        parallel.forRanges(range.length(), chunk, (from, to) -> {
            long bits = 0;
            for (int i = base + from; i < base + to; i++) {
                bits |= words[i] ^ words[base];
            }
            differing.accumulateAndGet(bits, (one, other) -> one | other);
        });
        return differing.get();
    }

    private void load(Range range, int from, int to) {
        columns.get(range.column()).load(range.depth(), rows, from, to, words);
    }

    private void countDigits(int from, int to, int shift, int[] counts) {
        for (int i = from; i < to; i++) {
            counts[(int) (words[i] >>> shift) & (DIGITS - 1)]++;
        }
    }

    private void scatter(int from, int to, int shift, int[] places) {
        for (int i = from; i < to; i++) {
            int place = places[(int) (words[i] >>> shift) & (DIGITS - 1)]++;
            movedRows[place] = rows[i];
            movedWords[place] = words[i];
        }
    }

    private void sortByInsertion(Range range, Deque<Range> pending) {
        if (!range.loaded()) {
            load(range, range.from(), range.to());
        }
        for (int i = range.from() + 1; i < range.to(); i++) {
            int row = rows[i];
            long word = words[i];
            int place = i;
            for (; place > range.from() && Long.compareUnsigned(words[place - 1], word) > 0; place--) {
                rows[place] = rows[place - 1];
                words[place] = words[place - 1];
            }
            rows[place] = row;
            words[place] = word;
        }
        int start = range.from();
        for (int i = start + 1; i <= range.to(); i++) {
            if (i == range.to() || words[i] != words[start]) {
                breakTie(range, start, i, pending);
                start = i;
            }
        }
    }

    private void breakTie(Range range, int from, int to, Deque<Range> pending) {
        if (to - from < 2) {
            return;
        }
        int column = range.column();
        if (columns.get(column).continuesAfter(range.depth(), rows[from])) {
            pending.push(new Range(from, to, column, range.depth() + 1, false));
        } else if (column + 1 < columns.size()) {
            pending.push(new Range(from, to, column + 1, columns.get(column + 1).firstDepth(), false));
        }
    }
}
