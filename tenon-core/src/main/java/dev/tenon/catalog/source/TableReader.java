package dev.tenon.catalog.source;

import dev.tenon.type.Subfields;
import dev.tenon.vector.LongRange;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import org.jspecify.annotations.Nullable;

/**
 * Reads splits one after another, a window of rows at a time. For one thread.
 *
 * <p>A scan reads the columns of its filters first, and the others only for the rows that pass, or not at all. A reader
 * should therefore do no work for a column until it is asked for, and as little as it can for rows left out.
 */
public interface TableReader extends AutoCloseable {
    /** Tells, before the first split, that only these parts of a nested column are used. The reader may give NULL for the others. */
    default void prune(int column, Subfields used) {}

    /** Starts one of the source's splits. The previous one need not have been finished. */
    void open(Split split);

    /** Moves the window to the next rows, at most {@code maxRows}, and returns how many: 0 at the end of the split. */
    int advance(int maxRows);

    /**
     * Reads some rows of the window, at most once per column and window.
     *
     * @param column a position in the list of fields for which the reader was made
     * @param rows ascending, counted from the start of the window; all of them when {@code count} is the window's size
     * @return {@code count} values, valid until the window moves or the scratch is reset
     */
    Vector read(int column, int[] rows, int count, Scratch scratch);

    /**
     * Reads all rows of the window as ids, in place of {@link #read}, if the column holds numbers from a dictionary that has far
     * fewer entries than the split has rows. Otherwise it returns null, and the column is still unread.
     */
    default @Nullable DictionaryIds readIds(int column, Scratch scratch) {
        return null;
    }

    /**
     * Bounds on a column's values in the window, if the reader has narrower ones than the split's. Only for types
     * stored as one long.
     */
    default @Nullable LongRange windowRange(int column) {
        return null;
    }

    @Override
    void close();
}
