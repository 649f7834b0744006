package dev.tenon.format.csv;

import java.io.Serializable;
import java.util.List;

/**
 * Where the table lies in a file.
 *
 * @param names of the columns, as written; empty for a file with nothing in it
 * @param dataOffset where the first row below the header starts, which is on {@code dataLine}
 * @param quotesAll whether the writer quotes every field, so that {@code ""} is all it has for NULL
 *
 * @param quotesFirstName whether the header's first cell is in quotes
 */
record Layout(
        TextFile text,
        Dialect dialect,
        List<String> names,
        boolean hasHeader,
        long dataOffset,
        long dataLine,
        boolean quotesAll,
        boolean quotesFirstName)
        implements Serializable {
    /** The number of columns, less those that only separators at the end of the header make. */
    int namedWidth() {
        int width = names.size();
        while (hasHeader && width > 1 && names.get(width - 1).isBlank()) {
            width--;
        }
        return width;
    }
}
