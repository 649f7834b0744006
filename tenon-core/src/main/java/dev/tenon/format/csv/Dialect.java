package dev.tenon.format.csv;

import java.io.Serializable;
import java.util.Locale;

/**
 * How a file marks off its fields.
 *
 * @param quote the character around fields, or {@link #NONE}
 * @param escape what comes before a quote within quotes; usually the quote itself
 * @param padded whether spaces around unquoted fields are layout and not data
 */
public record Dialect(int delimiter, int quote, int escape, boolean padded) implements Serializable {
    /** Equal to no byte. */
    static final int NONE = 256;

    static int usualDelimiter(String path) {
        return path.toLowerCase(Locale.ROOT).matches(".*\\.tsv(\\.gz)?") ? '\t' : ',';
    }
}
