package dev.tenon.format.csv;

import dev.tenon.catalog.SqlText;
import dev.tenon.format.text.TextFile;
import java.io.Serializable;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Where the table lies in a file.
 *
 * @param names of the columns, as written; empty for a file with nothing in it
 * @param firstLine that of the header or else the first row, below any title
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
        long firstLine,
        long dataOffset,
        long dataLine,
        boolean quotesAll,
        boolean quotesFirstName)
        implements Serializable {
    /** As the options of {@code read_csv} that would say the same. */
    String describe() {
        IntFunction<String> literal = character -> SqlText.quoted(
                character == Dialect.NONE ? "" : character == '\t' ? "\\t" : Character.toString(character), '\'');
        return "delim = %s, quote = %s, header = %s, skip = %d, encoding = '%s'"
                .formatted(
                        literal.apply(dialect.delimiter()),
                        literal.apply(dialect.quote()),
                        hasHeader,
                        firstLine - 1,
                        text.encoding());
    }

    /** The number of columns, less those that only separators at the end of the header make. */
    int namedWidth() {
        int width = names.size();
        while (hasHeader && width > 1 && names.get(width - 1).isBlank()) {
            width--;
        }
        return width;
    }
}
