package dev.tenon.format.parquet;

import dev.tenon.memory.Reservation;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.DictionaryVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.VectorBuilder;
import dev.tenon.vector.Vectors;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the levels and values of one leaf of a nested column, for whole rows. A row may span pages. */
final class LeafReader implements AutoCloseable {
    /** Two levels, a position and a value. */
    private static final int BYTES_PER_ENTRY = 3 * Integer.BYTES + Long.BYTES;

    private final ParquetColumn leaf;
    private final int elementLevel;
    private final PageLevels page;
    private final ColumnReader values;
    private final Reservation memory;

    private ColumnChunkInfo chunk = ColumnChunkInfo.ABSENT;
    private int pageNumber;

    /** The next entry of the page, and the last row that was started before it. */
    private int position;

    private long row;

    /** The levels of the entries of the rows that were read last. */
    private int[] repetitions = {};

    private int[] definitions = {};
    private int size;
    private int[] slots = {};
    private long copiedBytes;

    /** @param elementLevel the definition level from which an entry is an element of the innermost list around the leaf; else 0 */
    LeafReader(ParquetColumn leaf, int elementLevel, PageFetcher fetcher, Reservation memory) {
        this.leaf = leaf;
        this.elementLevel = elementLevel;
        this.memory = memory;
        this.page = new PageLevels(leaf, memory);
        this.values = new ColumnReader(leaf, fetcher, memory, page);
    }

    ColumnReader pages() {
        return values;
    }

    int[] repetitions() {
        return repetitions;
    }

    int[] definitions() {
        return definitions;
    }

    int size() {
        return size;
    }

    void open(ColumnChunkInfo next) {
        chunk = next;
        values.open(next, next.values());
        page.clear();
        pageNumber = -1;
        position = 0;
        row = -1;
    }

    /** Ends the window where it would have more than so many entries of the loaded page. An average does not tell where the long lists are. */
    long windowEnd(long start, long end, int maxEntries) {
        skipTo(start);
        if (page.count() - position <= maxEntries) {
            return end;
        }
        long last = start;
        int[] levels = page.repetitions();
        for (int entry = position + 1; entry <= position + maxEntries && last < end; entry++) {
            last += levels[entry] == 0 ? 1 : 0;
        }
        return Math.max(start + 1, last);
    }

    /** The leaf's value for each element of its innermost list in these rows, or for each row if it is in no list. */
    Vector read(long windowStart, int[] rows, int count, Scratch scratch) {
        memory.shrink(copiedBytes);
        copiedBytes = 0;
        size = 0;
        VectorBuilder earlierPages = null;
        int firstInPage = 0;
        int slotCount = 0;
        for (int index = 0; index < count; ) {
            int last = index;
            while (last + 1 < count && rows[last + 1] == rows[last] + 1) {
                last++;
            }
            long lastRow = windowStart + rows[last];
            boolean isTaking = false;
            while (true) {
                isTaking = isTaking || advance(windowStart + rows[index] - 1);
                int from = position;
                boolean isWhole = isTaking && advance(lastRow);
                slotCount = take(from, isTaking ? position : from, slotCount);
                if (isWhole || (row == lastRow && isLastPage())) {
                    break;
                }
                // The next page replaces this one in the buffer.
                if (size > firstInPage) {
                    earlierPages = keep(earlierPages, slotCount, scratch);
                }
                firstInPage = size;
                slotCount = 0;
                nextPage(isTaking ? row + 1 : windowStart + rows[index]);
            }
            index = last + 1;
        }
        if (earlierPages != null) {
            return keep(earlierPages, slotCount, scratch).build();
        }
        return slotCount == 0
                ? Vectors.of(leaf.field().type(), List.of())
                : values.readInPage(slots, slotCount, scratch);
    }

    @Override
    public void close() {
        memory.shrink((long) BYTES_PER_ENTRY * repetitions.length + copiedBytes);
        repetitions = new int[0];
        copiedBytes = 0;
        page.close();
        values.close();
    }

    private void skipTo(long first) {
        while (!advance(first - 1)) {
            nextPage(first);
        }
    }

    /** Moves past the entries of the rows up to this one. Returns false if the page ends before another row starts. */
    private boolean advance(long lastRow) {
        int[] levels = page.repetitions();
        int end = page.count();
        int entry = position;
        long started = row;
        for (; entry < end; entry++) {
            int startsRow = levels[entry] == 0 ? 1 : 0;
            if (started + startsRow > lastRow) {
                break;
            }
            started += startsRow;
        }
        position = entry;
        row = started;
        return entry < end;
    }

    private boolean isLastPage() {
        PageDirectory pages = chunk.pages();
        return pages == null ? values.isOnLastPage() : pageNumber == pages.firstRows().length - 2;
    }

    /** With a directory, each page starts a row, and those before the wanted row's are skipped. */
    private void nextPage(long wantedRow) {
        MalformedException.check(!isLastPage(), "it has fewer rows than its row group");
        PageDirectory pages = chunk.pages();
        if (pages == null) {
            values.loadNextPage();
        } else {
            pageNumber = pages.pageOf((int) wantedRow);
            row = pages.firstRows()[pageNumber] - 1L;
            values.loadPage(pages, pageNumber);
        }
        MalformedException.check(row >= 0 || page.repetitions()[0] == 0, "it starts in the middle of a row");
        position = 0;
    }

    /** Appends the levels of some entries of the page, and the positions of those that are elements. Returns the count of those. */
    private int take(int from, int to, int earlierSlots) {
        if (size + (long) to - from > repetitions.length) {
            int capacity = Capacity.grown(repetitions.length, size + (long) to - from);
            memory.grow((long) BYTES_PER_ENTRY * (capacity - repetitions.length));
            repetitions = Arrays.copyOf(repetitions, capacity);
            definitions = Arrays.copyOf(definitions, capacity);
            slots = Arrays.copyOf(slots, capacity);
        }
        int[] levels = page.definitions();
        System.arraycopy(page.repetitions(), from, repetitions, size, to - from);
        System.arraycopy(levels, from, definitions, size, to - from);
        size += to - from;
        int count = earlierSlots;
        for (int entry = from; entry < to; entry++) {
            slots[count] = entry;
            count += levels[entry] >= elementLevel ? 1 : 0;
        }
        return count;
    }

    private VectorBuilder keep(@Nullable VectorBuilder earlier, int slotCount, Scratch scratch) {
        VectorBuilder kept = earlier == null ? VectorBuilder.of(leaf.field().type(), slotCount) : earlier;
        if (slotCount > 0) {
            Vector part = values.readInPage(slots, slotCount, scratch);
            long bytes = part instanceof DictionaryVector coded && coded.hasSmallDictionary() ? 0 : part.stringBytes();
            memory.grow(bytes);
            copiedBytes += bytes;
            kept.append(part);
        }
        return kept;
    }
}
