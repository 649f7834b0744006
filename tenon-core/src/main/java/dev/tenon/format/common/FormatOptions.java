package dev.tenon.format.common;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.NearNames;
import dev.tenon.error.TenonException;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The options of a file table function or of COPY, by name. An unknown option is refused. */
public final class FormatOptions {
    public static final String LINE_NUMBER = "line_number";

    /** Between the items of an option that is a list. */
    public static final String LIST_SEPARATOR = "\0";

    private final Map<String, String> values;

    /** {@code owner} is what takes the options, as in "read_csv". */
    public FormatOptions(String owner, Map<String, String> values, List<String> known) {
        this.values = values;
        for (String name : new TreeSet<>(values.keySet())) {
            if (!known.contains(name)) {
                String hint = NearNames.suggestion(name, known);
                throw new TenonException(
                        ErrorCode.INVALID_ARGUMENT,
                        "%s has no option \"%s\"%s"
                                .formatted(
                                        owner, name, hint.isEmpty() ? "; it takes " + String.join(", ", known) : hint));
            }
        }
    }

    /** The value of the first of these synonyms that was given. */
    public Optional<String> text(String... names) {
        Optional<String> text =
                Arrays.stream(names).map(values::get).filter(Objects::nonNull).findFirst();
        if (text.filter(value -> value.contains(LIST_SEPARATOR)).isPresent()) {
            throw TenonException.unsupported("A list as option " + names[0]);
        }
        return text;
    }

    /** The positions among {@code names} of the columns that an option lists. */
    public static List<Integer> columns(String option, String list, List<String> names) {
        List<String> keys = names.stream().map(UniqueColumnNames::key).toList();
        return Stream.of(list.split(LIST_SEPARATOR, -1))
                .map(name -> {
                    if (!keys.contains(UniqueColumnNames.key(name))) {
                        throw new TenonException(
                                ErrorCode.UNKNOWN_COLUMN,
                                "Option %s names column \"%s\", which the query does not have%s"
                                        .formatted(option, name, NearNames.suggestion(name, names)));
                    }
                    return keys.indexOf(UniqueColumnNames.key(name));
                })
                .distinct()
                .toList();
    }

    /** A flag that is named without a value is true. */
    public Optional<Boolean> flag(String name) {
        return text(name).map(value -> switch (value.toLowerCase(Locale.ROOT)) {
            case "true", "1", "on", "" -> true;
            case "false", "0", "off" -> false;
            default -> throw invalid(name, value, "true or false");
        });
    }

    public Optional<Integer> count(String name, int least) {
        return text(name).map(value -> {
            if (!value.matches("\\d{1,9}") || Integer.parseInt(value) < least) {
                throw invalid(name, value, "a whole number of at least " + least);
            }
            return Integer.valueOf(value);
        });
    }

    /** The column that an option adds: {@code true} names it after the option, and any other text is its name. */
    public Optional<String> addedColumn(String name) {
        return text(name)
                .filter(value -> !value.matches("(?i)false|0|off"))
                .map(value -> value.matches("(?i)true|1|on|") ? name : value);
    }

    /** Refuses a column that an option would add to files that have one of its name. */
    public static void requireNew(String option, String column, Collection<String> names) {
        if (names.stream().anyMatch(column::equalsIgnoreCase)) {
            throw new TenonException(
                    ErrorCode.AMBIGUOUS_NAME,
                    "The file has a column \"%s\" already; name the new one, as in %s = 'source'"
                            .formatted(column, option));
        }
    }

    /** One of the choices, in lower case. */
    public Optional<String> choice(String name, String... choices) {
        return text(name)
                .map(value -> Arrays.stream(choices)
                        .filter(value::equalsIgnoreCase)
                        .findFirst()
                        .orElseThrow(() -> invalid(name, value, "one of " + String.join(", ", choices))));
    }

    public static TenonException invalid(String name, String value, String expected) {
        return new TenonException(
                ErrorCode.INVALID_ARGUMENT, "Option %s must be %s, not '%s'".formatted(name, expected, value));
    }
}
