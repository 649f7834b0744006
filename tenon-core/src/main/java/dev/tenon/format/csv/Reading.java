package dev.tenon.format.csv;

import dev.tenon.type.Type;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * How the cells of a column become values. Those that are not spelled as a cast expects are respelled first.
 *
 * @param decimalSeparator set for numbers with grouping or a decimal comma
 * @param datePattern set for dates and timestamps
 */
record Reading(
        Type type,
        @Nullable Character decimalSeparator,
        @Nullable DatePattern datePattern) implements Serializable {
    static Reading plain(Type type) {
        return new Reading(type, null, null);
    }

    Reading as(Type declared) {
        return new Reading(declared, decimalSeparator, datePattern);
    }
}
