package dev.tenon.sql;

import dev.tenon.sql.tree.SourceSpans;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;

/** A set of replacements within SQL text. If two overlap, the outer one wins. */
public final class TextEdits {
    private final String text;
    private final Map<SourceSpans.Span, String> edits =
            new TreeMap<>(Comparator.comparingInt(SourceSpans.Span::start).thenComparingInt(span -> -span.end()));

    public TextEdits(String text) {
        this.text = text;
    }

    public void replace(SourceSpans.Span span, String replacement) {
        edits.put(span, replacement);
    }

    public boolean isEmpty() {
        return edits.isEmpty();
    }

    public String apply() {
        StringBuilder result = new StringBuilder();
        int done = 0;
        for (Map.Entry<SourceSpans.Span, String> edit : edits.entrySet()) {
            if (edit.getKey().start() >= done) {
                append(result, text.substring(done, edit.getKey().start()));
                append(result, edit.getValue());
                done = edit.getKey().end();
            }
        }
        append(result, text.substring(done));
        return result.toString();
    }

    /**
     * Inserts a space where two tokens would otherwise merge, as in {@code WHERE(a)} once the parentheses are removed.
     */
    private static void append(StringBuilder result, String part) {
        if (!result.isEmpty() && !part.isEmpty()) {
            int last = result.codePointBefore(result.length());
            int next = part.codePointAt(0);
            if ((isInWord(last) && isInWord(next)) || (last == '-' && next == '-')) {
                result.append(' ');
            }
        }
        result.append(part);
    }

    private static boolean isInWord(int character) {
        return Character.isJavaIdentifierPart(character) || "'\"`".indexOf(character) >= 0;
    }
}
