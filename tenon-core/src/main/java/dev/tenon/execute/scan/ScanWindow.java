package dev.tenon.execute.scan;

import dev.tenon.catalog.source.TableReader;
import dev.tenon.vector.Batch;
import dev.tenon.vector.LongRange;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a table reader's current window that have passed the filters so far. Each column is read on first use,
 * and only for those rows.
 */
final class ScanWindow {
    private static final int NOT_READ = -1;

    private final Columns reader;
    private final Scratch scratch = new Scratch();
    /** For each of the reader's columns, its place in {@link #read}. */
    private final int[] places;

    private Batch read = Batch.EMPTY;
    private int[] rows = {};

    /** As {@link TableReader#read}. */
    interface Columns {
        Vector read(int column, int[] rows, int count, Scratch scratch);

        /** As {@link TableReader#windowRange}. */
        default @Nullable LongRange range(int column) {
            return null;
        }
    }

    static ScanWindow over(TableReader table, int columns) {
        return new ScanWindow(
                new Columns() {
                    @Override
                    public Vector read(int column, int[] rows, int count, Scratch scratch) {
                        return table.read(column, rows, count, scratch);
                    }

                    @Override
                    public @Nullable LongRange range(int column) {
                        return table.windowRange(column);
                    }
                },
                columns);
    }

    ScanWindow(Columns reader, int columns) {
        this.reader = reader;
        this.places = new int[columns];
    }

    /** Starts on a new window of {@code size} rows. */
    void begin(int size) {
        scratch.reset();
        Arrays.fill(places, NOT_READ);
        read = Batch.of(size, List.of());
        rows = Rows.ascending(size);
    }

    int size() {
        return read.size();
    }

    Scratch scratch() {
        return scratch;
    }

    @Nullable
    LongRange range(int column) {
        return reader.range(column);
    }

    Batch columns(int[] columns) {
        int[] wanted = new int[columns.length];
        for (int index = 0; index < columns.length; index++) {
            int column = columns[index];
            if (places[column] == NOT_READ) {
                places[column] = read.columnCount();
                read = read.appendColumns(Batch.of(size(), List.of(reader.read(column, rows, size(), scratch))));
            }
            wanted[index] = places[column];
        }
        return read.project(wanted);
    }

    /** Narrows the window to a selection of its remaining rows. */
    void keep(int[] selected, int count) {
        if (count < size()) {
            read = read.select(selected, count, scratch);
            rows = Rows.gather(rows, selected, count, scratch);
        }
    }
}
