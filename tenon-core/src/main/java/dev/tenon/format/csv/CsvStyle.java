package dev.tenon.format.csv;

import dev.tenon.format.common.FormatOptions;
import dev.tenon.format.text.TextCompression;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The options of COPY to CSV.
 *
 * @param forcedQuotes the columns whose values are all quoted
 * @param forSpreadsheets see {@link SpreadsheetText}
 */
record CsvStyle(
        CsvDialect dialect,
        String lineEnd,
        String nullText,
        boolean header,
        Set<Integer> forcedQuotes,
        boolean decimalComma,
        boolean forSpreadsheets,
        TextCompression compression) {
    private static final String FORCE_QUOTE = "force_quote";

    /** The date formats are accepted here, but applied by the query. */
    private static final List<String> OPTIONS = List.of(
            "header",
            "delim",
            "delimiter",
            "sep",
            "quote",
            "escape",
            FORCE_QUOTE,
            "new_line",
            "nullstr",
            "null",
            "decimal_separator",
            "dateformat",
            "timestampformat",
            TextCompression.OPTION);

    static CsvStyle of(String path, Map<String, String> given, List<Field> fields, boolean forSpreadsheets) {
        FormatOptions options = new FormatOptions("COPY to CSV", given, OPTIONS);
        int quote = CsvOptions.character("quote", options.text("quote").orElse("\""));
        CsvDialect dialect = new CsvDialect(
                CsvOptions.delimiter(options).orElse(CsvDialect.usualDelimiter(path)),
                quote,
                options.text("escape")
                        .map(text -> CsvOptions.character("escape", text))
                        .orElse(quote),
                CsvDialect.Padding.NONE);
        if (dialect.delimiter() == quote || dialect.delimiter() == dialect.escape()) {
            throw FormatOptions.invalid(
                    "delim",
                    Character.toString(dialect.delimiter()),
                    "another character than the quote and the escape");
        }
        String lineEnd =
                options.choice("new_line", "\\n", "\\r\\n", "\n", "\r\n").orElse(forSpreadsheets ? "\r\n" : "\n");
        CsvStyle style = new CsvStyle(
                dialect,
                lineEnd.replace("\\r", "\r").replace("\\n", "\n"),
                options.text("nullstr", "null").orElse(""),
                options.flag("header").orElse(true),
                forcedQuotes(given.get(FORCE_QUOTE), fields),
                options.choice("decimal_separator", ".", ",").equals(Optional.of(",")),
                forSpreadsheets,
                TextCompression.of(path, options));
        if (style.nullText().chars().anyMatch(style::isSpecial)) {
            throw FormatOptions.invalid("nullstr", style.nullText(), "free of delimiters, quotes and line breaks");
        }
        return style;
    }

    /** Whether a value with this character needs quotes. Other usual delimiters count too, so that a reader cannot mistake which one the file has. */
    boolean isSpecial(int character) {
        return switch (character) {
            case '"', '\n', '\r', ';', '\t', '|' -> true;
            case ',' -> !decimalComma || dialect.delimiter() == ',';
            default -> character == dialect.delimiter() || character == dialect.quote();
        };
    }

    /** Whether the text of a type's values differs from their cast to VARCHAR. */
    boolean reformats(Type type) {
        return forSpreadsheets || (decimalComma && type.isNumeric());
    }

    String reformatted(String value, Type type) {
        String local = decimalComma && type.isNumeric() ? value.replace('.', ',') : value;
        return forSpreadsheets ? SpreadsheetText.of(local, type.isNumeric()) : local;
    }

    /** {@code FORCE_QUOTE *} arrives as true. */
    private static Set<Integer> forcedQuotes(@Nullable String list, List<Field> fields) {
        List<String> names = fields.stream().map(Field::name).toList();
        return list == null
                ? Set.of()
                : list.equals("true") || list.equals("*")
                        ? IntStream.range(0, names.size()).boxed().collect(Collectors.toSet())
                        : Set.copyOf(FormatOptions.columns(FORCE_QUOTE, list, names));
    }
}
