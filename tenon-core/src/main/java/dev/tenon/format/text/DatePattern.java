package dev.tenon.format.text;

import dev.tenon.format.common.FormatOptions;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/** A date format in the notation of {@code strptime}. A time of day may follow without being in the pattern. */
public record DatePattern(String format) implements Serializable {
    public static final DatePattern ISO = new DatePattern("%Y-%m-%d");

    /** The candidates when the user names no format. A two-digit year has no century, so such dates stay text. */
    public static final List<DatePattern> USUAL = Stream.of(
                    "%Y-%m-%d",
                    "%Y/%m/%d",
                    "%Y.%m.%d",
                    "%d.%m.%Y",
                    "%d/%m/%Y",
                    "%m/%d/%Y",
                    "%d-%m-%Y",
                    "%m-%d-%Y",
                    "%d %b %Y",
                    "%d-%b-%Y",
                    "%b %d, %Y",
                    "%b %d %Y")
            .map(DatePattern::new)
            .toList();

    /** A format that the user gave, checked. */
    public static DatePattern parse(String given) {
        String format = given.replace("%-", "%");
        if (!format.matches("(?=.*%[Yy])(?=.*%[mbB])(?=.*%d)([\\p{ASCII}&&[^%]]|%[YymdbBHIMSfp])*")) {
            throw FormatOptions.invalid(
                    "dateformat",
                    given,
                    "a year, month and day made of %Y %y %m %b %B %d, with any of %H %I %M %S %f %p");
        }
        return new DatePattern(format);
    }
}
