package dev.tenon.format.csv;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.format.common.Options;
import dev.tenon.type.Field;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the user has said about a CSV file. What is null is detected.
 *
 * @param skip the lines above the header
 * @param declared the columns that were given a type
 */
public record CsvOptions(
        @Nullable Integer delimiter,
        @Nullable Integer quote,
        @Nullable Integer escape,
        @Nullable Boolean header,
        @Nullable Integer skip,
        String nullText,
        boolean padShortRows,
        @Nullable Boolean keepBlankRows,
        boolean allText,
        @Nullable Character decimalSeparator,
        List<DatePattern> datePatterns,
        String encoding,
        List<Field> declared)
        implements Serializable {
    public static final List<String> NAMES = List.of(
            "delim",
            "sep",
            "delimiter",
            "quote",
            "escape",
            "header",
            "skip",
            "nullstr",
            "null_padding",
            "blank_rows",
            "all_varchar",
            "decimal_separator",
            "dateformat",
            "timestampformat",
            "encoding",
            "columns",
            "types");

    public static CsvOptions of(Options options, List<Field> declared) {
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
                        .map(text -> text.isEmpty() ? Dialect.NONE : character("quote", text))
                        .orElse(null),
                options.text("escape")
                        .filter(text -> !text.isEmpty())
                        .map(text -> character("escape", text))
                        .orElse(null),
                options.flag("header").orElse(null),
                options.count("skip", 0).orElse(null),
                options.text("nullstr").orElse(""),
                options.flag("null_padding").orElse(false),
                options.choice("blank_rows", "skip", "keep")
                        .map(choice -> choice.equals("keep"))
                        .orElse(null),
                options.flag("all_varchar").orElse(false),
                options.choice("decimal_separator", ".", ",")
                        .map(text -> text.charAt(0))
                        .orElse(null),
                patterns.isEmpty()
                        ? DatePattern.USUAL
                        : Stream.concat(patterns.stream(), Stream.of(DatePattern.ISO))
                                .toList(),
                options.text("encoding").map(CsvOptions::charsetName).orElse(StandardCharsets.UTF_8.name()),
                declared);
    }

    static Optional<Integer> delimiter(Options options) {
        return options.text("delim", "sep", "delimiter").map(text -> {
            int delimiter = character("delim", text.equals("\\t") ? "\t" : text);
            if (options.text("quote").orElse("\"").equals(text)) {
                throw Options.invalid("delim", text, "another character than the quote");
            }
            return delimiter;
        });
    }

    private static int character(String name, String text) {
        if (!text.matches("[\\p{ASCII}&&[^\\r\\n]]")) {
            throw Options.invalid(name, text, "one ASCII character");
        }
        return text.charAt(0);
    }

    private static String charsetName(String name) {
        try {
            return Charset.forName(name.equalsIgnoreCase("latin-1") ? "latin1" : name)
                    .name();
        } catch (IllegalArgumentException e) {
            throw Options.invalid("encoding", name, "the name of an encoding, such as utf-16, windows-1252 or gbk");
        }
    }
}
