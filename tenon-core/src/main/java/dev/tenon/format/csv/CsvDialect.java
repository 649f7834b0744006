package dev.tenon.format.csv;

import dev.tenon.format.text.TextCompression;
import java.io.Serializable;
import java.util.Locale;

/**
 * The delimiter, quoting, escaping and padding of a CSV file.
 *
 * @param quote the character around fields, or {@link #NONE}
 * @param escape the character that makes the next one literal; the quote itself where quotes are doubled
 */
record CsvDialect(int delimiter, int quote, int escape, Padding padding) implements Serializable {
    /** Equal to no byte. */
    static final int NONE = 256;

    static final int HIVE_DELIMITER = 1;

    /** NULL, as Hive, MySQL and PostgreSQL write it. */
    static final String DUMPED_NULL = "\\N";

    /** Which spaces of unquoted fields are layout and not data. */
    enum Padding {
        NONE,
        AFTER_DELIMITERS,
        AROUND_FIELDS
    }

    static int usualDelimiter(String path) {
        return path.toLowerCase(Locale.ROOT).matches(".*\\.tsv" + TextCompression.EXTENSIONS) ? '\t' : ',';
    }

    /** Whether it has an escape character other than the quote. */
    boolean hasEscape() {
        return escape != quote;
    }

    /** Whether it is a database's dump: it has no quotes, no title or blank rows, and an empty field is the empty string. */
    boolean isDump() {
        return quote == NONE && (escape == '\\' || delimiter == HIVE_DELIMITER);
    }
}
