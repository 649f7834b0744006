package dev.tenon.format.csv;

import dev.tenon.catalog.SqlText;
import dev.tenon.format.text.TextFile;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;

/**
 * The structure of a CSV file: its dialect, its header, and where its rows start.
 *
 * @param names the column names as written; empty for a file without records
 * @param firstLine the line of the header or else of the first row, below any title
 * @param dataOffset the offset of the first row below the header, which is on {@code dataLine}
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
    /** A habit of the file's writer, as the first records show it. */
    enum WriterTrait {
        /** It quotes every field, so {@code ""} is its only way to write NULL. */
        QUOTES_ALL,
        /** The header's first cell is in quotes. */
        QUOTES_FIRST_NAME,
        /** The header has a name above numbers or dates, so no data row can equal the header. */
        NAMES_VALUES,
        /** The file may be a database dump whose backslashes are escapes, and the user has not said whether it is. */
        MAY_ESCAPE
    }

    boolean has(WriterTrait sign) {
        return traits.contains(sign);
    }

    CsvLayout withNames(List<String> other) {
        return new CsvLayout(text, dialect, other, hasHeader, firstLine, dataOffset, dataLine, traits);
    }

    /** The equivalent options of {@code read_csv}. */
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

    /** The number of columns, without the empty ones that trailing delimiters in the header make. */
    int namedWidth() {
        int width = names.size();
        while (hasHeader && width > 1 && names.get(width - 1).isBlank()) {
            width--;
        }
        return width;
    }
}
