package dev.tenon.format.csv;

import dev.tenon.catalog.SqlText;
import dev.tenon.format.text.DatePattern;
import dev.tenon.type.Type;
import java.io.Serializable;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A column's type and the format of its cells. Cells that a cast cannot parse as they are get normalized first.
 *
 * @param decimalSeparator set for numbers with grouping or a decimal comma
 * @param hasAmounts whether numbers may have a currency, or a sign as accountants write it
 * @param datePattern set for dates and timestamps
 */
record ColumnFormat(
        Type type,
        @Nullable Character decimalSeparator,
        boolean hasAmounts,
        @Nullable DatePattern datePattern) implements Serializable {
    static ColumnFormat plain(Type type) {
        return new ColumnFormat(type, null, false, null);
    }

    /** The equivalent option of {@code read_csv}, unless the cells are in the default format. */
    Optional<String> describe() {
        if (decimalSeparator != null) {
            return Optional.of("decimal_separator = '" + decimalSeparator + "'");
        }
        return Optional.ofNullable(datePattern)
                .map(pattern -> "dateformat = " + SqlText.quoted(pattern.format(), '\''));
    }

    ColumnFormat as(Type declared) {
        return new ColumnFormat(declared, decimalSeparator, hasAmounts, datePattern);
    }
}
