package dev.tenon.storage;

import dev.tenon.format.parquet.PagedFile;
import dev.tenon.format.parquet.ParquetReader;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.KeyRows;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/**
 * Looks up ascending key ranges in one sorted file. The file's fences, a sparse index with the first key of each block,
 * select the blocks to read, and each of those is read once. For one thread.
 */
final class SortedFileSearch implements AutoCloseable {
    private final PagedFile file;
    private final List<Type> keyTypes;
    private final PagedFile.Blocks blocks;
    private final ParquetReader reader;
    private final Scratch scratch = new Scratch();
    private Ranges ranges = new Ranges(KeyRows.of(List.of(), List.of()), KeyRows.of(List.of(), List.of()), 0, false);
    private int range;
    private int lastProbed;
    private int block;
    private int openGroup;
    private long probes;

    /** The key columns of the current block, and its matching rows. */
    private List<Vector> keys = List.of();

    private int[] found = {};
    private int count;

    /** {@link KeyRanges} in comparable form. {@code width} is the number of key columns in the longer of the two bounds. */
    record Ranges(KeyRows low, KeyRows high, int width, boolean firstMatchOnly) {}

    /** @param fields the fields to read, starting with the file's sort key, which has the types {@code keyTypes} */
    SortedFileSearch(PagedFile file, List<Integer> fields, List<Type> keyTypes, Reservation memory) {
        this.file = file;
        this.keyTypes = keyTypes;
        this.blocks = file.blocks(fields.subList(0, keyTypes.size()), memory);
        this.reader = file.newReader(fields, memory);
    }

    /** Whether any range overlaps the interval from the first to the last key of a file with these fences. */
    static boolean overlaps(KeyRows fences, Ranges ranges) {
        int first = ranges.high().firstAtLeast(0, fences, 0);
        return first < ranges.low().size() && ranges.low().compare(first, fences, fences.size() - 1) <= 0;
    }

    void start(Ranges sought) {
        ranges = sought;
        range = sought.high().firstAtLeast(0, blocks.fences(), 0);
        lastProbed = -1;
        block = -1;
        openGroup = -1;
    }

    /** Searches the next block that may contain a match. Returns the number of matching rows, or -1 if no block is left. */
    int next() {
        KeyRows fences = blocks.fences();
        if (range == ranges.low().size()
                || block + 1 == blocks.blocks().size()
                || ranges.low().compare(range, fences, fences.size() - 1) > 0) {
            return -1;
        }
        // Rows whose key equals a fence may also be in the preceding block.
        block = Math.max(block + 1, fences.firstAtLeast(block + 1, ranges.low(), range) - 1);
        searchBlock(load(blocks.blocks().get(block)));
        return count;
    }

    /** One column of the current block's matching rows. Valid until the next search. */
    Vector read(int column) {
        return column < keys.size()
                ? keys.get(column).gather(found, count, scratch)
                : reader.read(
                        column,
                        Rows.shifted(found, count, blocks.blocks().get(block).firstRow(), scratch),
                        count,
                        scratch);
    }

    /** The position in the file of one of the matching rows. */
    long rowNumber(int index) {
        PagedFile.Block searched = blocks.blocks().get(block);
        return file.firstRowOf(searched.rowGroup()) + searched.firstRow() + found[index];
    }

    long probes() {
        return probes;
    }

    long pagesRead() {
        return reader.pagesRead();
    }

    @Override
    public void close() {
        reader.close();
    }

    private KeyRows load(PagedFile.Block next) {
        if (next.rowGroup() != openGroup) {
            openGroup = next.rowGroup();
            reader.open(file.rowGroups().get(openGroup));
            reader.advance(Integer.MAX_VALUE);
        }
        scratch.reset();
        int[] rows = Rows.range(next.firstRow(), next.rowCount(), scratch);
        keys = new ArrayList<>();
        for (int column = 0; column < ranges.width(); column++) {
            keys.add(reader.read(column, rows, next.rowCount(), scratch));
        }
        return new KeyRows(keyTypes.subList(0, keys.size()), Batch.of(next.rowCount(), keys), scratch);
    }

    /** Stops at the first range that continues or starts in a later block. */
    private void searchBlock(KeyRows rows) {
        found = scratch.ints(rows.size());
        count = 0;
        int end = 0;
        for (; range < ranges.low().size() && ranges.low().compare(range, blocks.fences(), block + 1) <= 0; range++) {
            probes += range == lastProbed ? 0 : 1;
            lastProbed = range;
            int start = rows.firstAtLeast(end, ranges.low(), range);
            end = rows.firstAbove(start, ranges.high(), range);
            boolean settled = ranges.firstMatchOnly() && start < end;
            for (int row = start; row < (settled ? start + 1 : end); row++) {
                found[count++] = row;
            }
            if (!settled && ranges.high().compare(range, blocks.fences(), block + 1) >= 0) {
                return;
            }
        }
    }
}
