package dev.tenon.sql.tree;

import dev.tenon.error.Position;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One optimizer hint from a comment that starts with a plus. A hint never fails a statement, so malformed text is a
 * hint too.
 *
 * @param text the hint as written
 * @param name its name in upper case; empty if the text is malformed
 */
public record Hint(String text, String name, List<Item> items, Position position) implements Serializable {
    /** An argument: a word, or a nested list in brackets. Commas are optional separators. */
    public record Item(@Nullable String word, List<Item> list) implements Serializable {}

    /** Whether the hint forces the written join order. */
    public boolean fixesOrder() {
        return items.isEmpty() && (name.equals("ORDERED") || name.equals("JOIN_FIXED_ORDER"));
    }
}
