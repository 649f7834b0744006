package dev.tenon.catalog.source;

import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The result of schema inference for files that do not declare their schema, such as CSV.
 *
 * @param layout the detected options of the files as a whole
 * @param spellings by column name, the detected options for parsing its cells
 * @param warnings where the table may differ from what its writer meant; each names a line and the option that settles
 *     it
 * @param numbers by lower-case name, each column that is numeric only by inference
 * @param mixed by lower-case name, each text column whose numbers or dates would sort wrongly, with the error for
 *     sorting it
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

    /**
     * Merges those of files that are read as one table. Their types were inferred together, so the first has the
     * columns of all.
     */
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
