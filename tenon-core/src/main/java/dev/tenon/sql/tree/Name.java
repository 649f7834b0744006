package dev.tenon.sql.tree;

import dev.tenon.error.Position;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** An identifier as written, without its quotes. It is case-insensitive even if quoted. */
public record Name(String text, boolean quoted, Position position) {
    public boolean matches(String other) {
        return text.equalsIgnoreCase(other);
    }

    public String lowerCase() {
        return text.toLowerCase(Locale.ROOT);
    }

    /** The parts of a qualified name, with dots between. */
    public static String dotted(List<Name> parts) {
        return parts.stream().map(Name::text).collect(Collectors.joining("."));
    }
}
