package dev.tenon.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Locale;
import java.util.Set;

/**
 * The usual texts for a missing value. They are NULL in columns of numbers, dates and booleans, but stay text in a text
 * column: NA is also Namibia. NaN is a value in a type that has it.
 */
public final class MissingValues {
    private static final Set<String> SPELLINGS = Set.of(
            "", "na", "n/a", "n.a.", "#n/a", "#na", "<na>", "nat", "nan", "null", "(null)", "none", "nil", "\\n", "-",
            "--", "\u2013", "\u2014", "?", ".");
    private static final int MAX_BYTES = 6;

    private MissingValues() {}

    public static boolean contains(String cell) {
        return SPELLINGS.contains(cell.strip().toLowerCase(Locale.ROOT));
    }

    /** For a trimmed cell. Numbers and dates are rejected without creating a string. */
    public static boolean contains(byte[] data, int start, int end) {
        return start == end
                || (end - start <= MAX_BYTES
                        && (data[end - 1] < '0' || data[end - 1] > '9')
                        && contains(new String(data, start, end - start, UTF_8)));
    }
}
