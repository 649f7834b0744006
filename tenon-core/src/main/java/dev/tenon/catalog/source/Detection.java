package dev.tenon.catalog.source;

import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What was found out about files whose format does not say what they hold.
 *
 * @param layout the options that describe the files as a whole
 * @param spellings by the name of a column, the options that describe its cells
 * @param warnings where the table may not be what its writer meant; each names a line, and what would settle it
 * @param numbers by its name in lower case, each column that is numeric only because its cells look so
 * @param mixed likewise, each column of text whose numbers or dates would sort wrongly, with the error for doing so
 */
public record Detection(
        String layout,
        Map<String, String> spellings,
        List<String> warnings,
        Map<String, NumberSpelling> numbers,
        Map<String, String> mixed)
        implements Serializable {
    public static final Detection NONE = new Detection("", Map.of(), List.of());

    private static final int MAX_WARNINGS = 20;

    public Detection {
        if (warnings.size() > MAX_WARNINGS + 1) {
            warnings = Stream.concat(
                            warnings.stream().limit(MAX_WARNINGS),
                            Stream.of("Further warnings about these files are left out"))
                    .toList();
        }
    }

    public Detection(String layout, Map<String, String> spellings, List<String> warnings) {
        this(layout, spellings, warnings, Map.of(), Map.of());
    }

    /** Of files that are read as one table. Their types were chosen together, so the first speaks for the columns of all. */
    public static Detection of(List<Detection> files) {
        Map<String, String> spellings = new HashMap<>();
        files.forEach(file -> spellings.putAll(file.spellings()));
        return new Detection(
                files.stream().map(Detection::layout).distinct().collect(Collectors.joining("; or ")),
                spellings,
                files.stream().flatMap(file -> file.warnings().stream()).toList(),
                files.get(0).numbers(),
                files.get(0).mixed());
    }
}
