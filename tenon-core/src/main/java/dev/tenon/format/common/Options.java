package dev.tenon.format.common;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.NearNames;
import dev.tenon.error.TenonException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;

/** The options of a file function or of COPY, by name. One that the format does not know is refused. */
public final class Options {
    private final Map<String, String> values;

    /** {@code owner} is what takes the options, as in "read_csv". */
    public Options(String owner, Map<String, String> values, List<String> known) {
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

    /** The value under the first of these names, which all mean the same, that was given. */
    public Optional<String> text(String... names) {
        return Arrays.stream(names).map(values::get).filter(Objects::nonNull).findFirst();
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
