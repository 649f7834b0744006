package dev.tenon.function;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The built-in functions that are written in SQL, in the resource {@code macros.sql}. It is read when a statement first calls one. */
public final class BuiltInMacros {
    private static final Pattern MACRO = Pattern.compile("(?s)-- (\\w+): ([^\\n]+)\\n([\\w ]+) (\\((.*?)\\) AS\\s.+)");
    private static final List<Macro> ALL = read();

    private record Macro(FunctionEntry entry, String definition) {}

    private BuiltInMacros() {}
    /** The parameters and body of the macro with this name in lower case, as they follow the name in CREATE MACRO. */
    public static Optional<String> definition(String name) {
        return ALL.stream()
                .filter(macro -> macro.entry().names().contains(name))
                .map(Macro::definition)
                .findFirst();
    }

    static Stream<FunctionEntry> entries() {
        return ALL.stream().map(Macro::entry);
    }

    private static List<Macro> read() {
        try (InputStream resource = requireNonNull(BuiltInMacros.class.getResourceAsStream("macros.sql"))) {
            return Stream.of(new String(resource.readAllBytes(), UTF_8).split("\n\n", -1))
                    .skip(1)
                    .map(BuiltInMacros::parse)
                    .toList();
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    private static Macro parse(String paragraph) {
        Matcher parts = MACRO.matcher(paragraph);
        if (!parts.matches()) {
            throw new IllegalStateException("Not a macro: " + paragraph);
        }
        List<String> names = List.of(parts.group(3).split(" ", -1));
        String parameters = parts.group(5).replaceAll(", (\\w+) := \\S+", " [, $1]");
        return new Macro(
                new FunctionEntry(parts.group(1), names, names.get(0) + "(" + parameters + ")", parts.group(2)),
                parts.group(4));
    }
}
