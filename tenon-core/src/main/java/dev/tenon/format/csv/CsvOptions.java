package dev.tenon.format.csv;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.format.common.FormatOptions;
import dev.tenon.format.text.DatePattern;
import dev.tenon.format.text.TextFile;
import dev.tenon.type.Field;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The options of {@code read_csv}. A null one is detected from the file.
 *
 * @param skip the lines above the header
 * @param headerRows the rows of the header, of which the first names the columns
 * @param footerRows the rows below the table
 * @param lineColumn the name of a further column, which holds each row's line
 * @param declared the columns that were given a type
 */
record CsvOptions(
        @Nullable Integer delimiter,
        @Nullable Integer quote,
        @Nullable Integer escape,
        @Nullable Boolean header,
        @Nullable Integer skip,
        int headerRows,
        @Nullable Integer footerRows,
        @Nullable String lineColumn,
        @Nullable String nullText,
        boolean padShortRows,
        @Nullable Boolean keepBlankRows,
        @Nullable Boolean keepRepeatedHeaders,
        boolean allText,
        @Nullable Character decimalSeparator,
        List<DatePattern> datePatterns,
        String encoding,
        List<Field> declared)
        implements Serializable {
    static final List<String> NAMES = List.of(
            "delim",
            "sep",
            "delimiter",
            "quote",
            "escape",
            "header",
            "skip",
            "header_rows",
            "skip_footer",
            FormatOptions.LINE_NUMBER,
            "nullstr",
            "null_padding",
            "blank_rows",
            "repeated_headers",
            "all_varchar",
            "decimal_separator",
            "dateformat",
            "timestampformat",
            "encoding",
            "columns",
            "types");

    static CsvOptions of(FormatOptions options, List<Field> declared) {
        if (declared.isEmpty() && options.text("columns", "types").isPresent()) {
            throw new TenonException(ErrorCode.INVALID_ARGUMENT, "Give column types as in types = {'id': 'VARCHAR'}");
        }
        List<DatePattern> patterns = Stream.of("dateformat", "timestampformat")
                .flatMap(name -> options.text(name).stream())
                .map(DatePattern::parse)
                .toList();
        return new CsvOptions(
                delimiter(options).orElse(null),
                options.text("quote")
                        .map(text -> text.isEmpty() ? CsvDialect.NONE : character("quote", text))
                        .orElse(null),
                options.text("escape")
                        .map(text -> text.isEmpty() ? CsvDialect.NONE : character("escape", text))
                        .orElse(null),
                options.flag("header")
                        .or(() -> options.text("header_rows").map(given -> true))
                        .orElse(null),
                options.count("skip", 0).orElse(null),
                options.count("header_rows", 1).orElse(1),
                options.count("skip_footer", 0).orElse(null),
                options.addedColumn(FormatOptions.LINE_NUMBER).orElse(null),
                options.text("nullstr").orElse(null),
                options.flag("null_padding").orElse(false),
                keeps(options, "blank_rows"),
                keeps(options, "repeated_headers"),
                options.flag("all_varchar").orElse(false),
                options.choice("decimal_separator", ".", ",")
                        .map(text -> text.charAt(0))
                        .orElse(null),
                patterns.isEmpty()
                        ? DatePattern.USUAL
                        : Stream.concat(patterns.stream(), Stream.of(DatePattern.ISO))
                                .toList(),
                TextFile.encoding(options),
                declared);
    }

    private static @Nullable Boolean keeps(FormatOptions options, String name) {
        return options.choice(name, "skip", "keep").map("keep"::equals).orElse(null);
    }

    static Optional<Integer> delimiter(FormatOptions options) {
        return options.text("delim", "sep", "delimiter").map(text -> {
            int delimiter = character(
                    "delim",
                    switch (text) {
                        case "\\t" -> "\t";
                        case "\\001", "\\x01", "\\u0001" -> Character.toString(CsvDialect.HIVE_DELIMITER);
                        default -> text;
                    });
            if (options.text("quote").orElse("\"").equals(text)) {
                throw FormatOptions.invalid("delim", text, "another character than the quote");
            }
            return delimiter;
        });
    }

    static int character(String name, String text) {
        if (!text.matches("[\\p{ASCII}&&[^\\r\\n]]")) {
            throw FormatOptions.invalid(name, text, "one ASCII character");
        }
        return text.charAt(0);
    }
}
