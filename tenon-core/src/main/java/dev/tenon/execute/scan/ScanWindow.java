package dev.tenon.execute.scan;

import dev.tenon.catalog.source.DictionaryIds;
import dev.tenon.catalog.source.TableReader;
import dev.tenon.vector.Batch;
import dev.tenon.vector.LongRange;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a table reader's current window that have passed the filters so far. Each column is read on first use,
 * and only for those rows. A column that was read before a filter is narrowed only if it is used again.
 */
final class ScanWindow {
    private final Columns reader;
    private final Scratch scratch = new Scratch();

    /** For each column that has been read, its values or its dictionary. */
    private final @Nullable Vector[] values;

    /** For each column that has been read as a dictionary, the ids of its rows. */
    private final int[] @Nullable [] ids;

    /** The rows that each filter kept of those before it. */
    private final List<int[]> selections = new ArrayList<>();

    /** For each column that has been read, how many of the {@link #selections} it has been narrowed by. */
    private final int[] narrowedBy;

    private int[] rows = {};
    private int size;

    /** As {@link TableReader#read}. */
    interface Columns {
        Vector read(int column, int[] rows, int count, Scratch scratch);

        /** As {@link TableReader#readIds}. */
        default @Nullable DictionaryIds readIds(int column, Scratch scratch) {
            return null;
        }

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
                    public @Nullable DictionaryIds readIds(int column, Scratch scratch) {
                        return table.readIds(column, scratch);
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
        this.values = new Vector[columns];
        this.ids = new int[columns][];
        this.narrowedBy = new int[columns];
    }

    /** Starts on a new window of so many rows. */
    void begin(int count) {
        scratch.reset();
        Arrays.fill(values, null);
        selections.clear();
        size = count;
        rows = Rows.ascending(count);
    }

    int size() {
        return size;
    }

    Scratch scratch() {
        return scratch;
    }

    @Nullable
    LongRange range(int column) {
        return reader.range(column);
    }

    Batch columns(int[] columns) {
        Vector[] vectors = new Vector[columns.length];
        for (int index = 0; index < columns.length; index++) {
            vectors[index] = column(columns[index]);
        }
        return Batch.of(size, Arrays.asList(vectors));
    }

    /** Reads a column as ids, if the reader has them, the column is unread, and no row has been dropped yet. */
    @Nullable
    DictionaryIds readIds(int column) {
        DictionaryIds coded = values[column] == null && selections.isEmpty() ? reader.readIds(column, scratch) : null;
        if (coded != null) {
            hold(column, coded.dictionary(), coded.ids());
        }
        return coded;
    }

    /** Narrows the window to a selection of its remaining rows. The array is borrowed until the next window. */
    void keep(int[] selected, int count) {
        if (count < size) {
            size = count;
            rows = selections.isEmpty() ? selected : Rows.gather(rows, selected, count, scratch);
            selections.add(selected);
        }
    }

    private Vector column(int column) {
        Vector vector = values[column];
        if (vector == null) {
            vector = reader.read(column, rows, size, scratch);
        } else {
            int[] places = placesIn(column);
            vector = places == null ? vector : vector.gather(places, size, scratch);
        }
        hold(column, vector, null);
        return vector;
    }

    private void hold(int column, Vector vector, int @Nullable [] idsOfRows) {
        values[column] = vector;
        ids[column] = idsOfRows;
        narrowedBy[column] = selections.size();
    }

    /** Where the remaining rows are in a column's {@link #values}; null if they are those values. */
    private int @Nullable [] placesIn(int column) {
        int[] places = null;
        if (narrowedBy[column] == 0 && !selections.isEmpty()) {
            places = rows;
        } else {
            for (int step = selections.size() - 1; step >= narrowedBy[column]; step--) {
                places = composed(selections.get(step), places);
            }
        }
        int[] idsOfRows = ids[column];
        return idsOfRows == null ? places : composed(idsOfRows, places);
    }

    private int[] composed(int[] earlier, int @Nullable [] later) {
        return later == null ? earlier : Rows.gather(earlier, later, size, scratch);
    }
}
