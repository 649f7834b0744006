package dev.tenon.sql.tree;

import dev.tenon.error.Position;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One hint of a comment that starts with a plus. A hint never makes a statement fail, so any text gives some.
 *
 * @param text as typed
 * @param name in capitals; empty if the text does not have the form of a hint
 */
public record Hint(String text, String name, List<Item> items, Position position) implements Serializable {
    /** A word, or else a list in brackets. Commas only separate. */
    public record Item(@Nullable String word, List<Item> list) implements Serializable {}

    /** Whether it asks to join in the written order. */
    public boolean fixesOrder() {
        return items.isEmpty() && (name.equals("ORDERED") || name.equals("JOIN_FIXED_ORDER"));
    }
}
