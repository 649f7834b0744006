package dev.tenon.bench;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Reads the suites' SQL scripts, and quotes file paths as SQL literals. */
final class SqlText {
    private SqlText() {}

    static String resource(Class<?> neighbour, String name) {
        try (InputStream input = Objects.requireNonNull(neighbour.getResourceAsStream(name), name)) {
            return new String(input.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Splits a script in which a semicolon at the end of a line, and no other, ends a statement. */
    static List<String> statements(String script) {
        return Arrays.stream(script.split("(?m);\\s*$"))
                .map(String::strip)
                .filter(statement -> !statement.isEmpty())
                .toList();
    }

    static String literal(Path file) {
        return literal(file.toAbsolutePath().toString());
    }

    static String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }
}
