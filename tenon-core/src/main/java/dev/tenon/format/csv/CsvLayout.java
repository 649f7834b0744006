package dev.tenon.format.csv;

import dev.tenon.catalog.SqlText;
import dev.tenon.format.text.TextFile;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;

/**
 * Where the table lies in a file.
 *
 * @param names of the columns, as written; empty for a file with nothing in it
 * @param firstLine that of the header or else the first row, below any title
 * @param dataOffset where the first row below the header starts, which is on {@code dataLine}
 */
record CsvLayout(
        TextFile text,
        CsvDialect dialect,
        List<String> names,
        boolean hasHeader,
        long firstLine,
        long dataOffset,
        long dataLine,
        Set<WriterTrait> traits)
        implements Serializable {
    /** What the first records show of their writer. */
    enum WriterTrait {
        /** It quotes every field, so that {@code ""} is all it has for NULL. */
        QUOTES_ALL,
        /** The header's first cell is in quotes. */
        QUOTES_FIRST_NAME,
        /** The header has a name above numbers or dates, so no row can be spelled like it. */
        NAMES_VALUES,
        /** It may be a database, whose backslashes are escapes, and the user has not said so. */
        MAY_ESCAPE
    }

    boolean has(WriterTrait sign) {
        return traits.contains(sign);
    }

    CsvLayout withNames(List<String> other) {
        return new CsvLayout(text, dialect, other, hasHeader, firstLine, dataOffset, dataLine, traits);
    }

    /** As the options of {@code read_csv} that would say the same. */
    String describe() {
        IntFunction<String> literal = character -> SqlText.quoted(
                character == CsvDialect.NONE
                        ? ""
                        : Character.toString(character).replace("\t", "\\t").replace("\1", "\\x01"),
                '\'');
        return "delim = %s, quote = %s%s, header = %s, skip = %d, encoding = '%s'"
                .formatted(
                        literal.apply(dialect.delimiter()),
                        literal.apply(dialect.quote()),
                        dialect.hasEscape() ? ", escape = " + literal.apply(dialect.escape()) : "",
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
