package dev.tenon.advice.fix;

import dev.tenon.catalog.SqlText;
import dev.tenon.error.Position;
import dev.tenon.setting.Setting;
import dev.tenon.sql.tree.Hint;
import dev.tenon.sql.tree.SourceSpans;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Edits the hints in the text of a query. */
final class HintText {
    private static final Pattern COMMENT_START = Pattern.compile("\\s?/\\*\\+\\s*\\z");
    private static final Pattern COMMENT_END = Pattern.compile("\\s*\\*/");

    private HintText() {}

    /**
     * The text to delete with a hint: its whole comment if it is the only hint there, or the space after a bracketed
     * hint.
     */
    static SourceSpans.Span spanToRemove(String text, SourceSpans.Span hint) {
        Matcher start = COMMENT_START.matcher(text).region(0, hint.start());
        Matcher end = COMMENT_END.matcher(text).region(hint.end(), text.length());
        if (start.find() && end.lookingAt()) {
            return new SourceSpans.Span(start.start(), end.end());
        }
        return text.startsWith("] ", hint.end() - 1) ? new SourceSpans.Span(hint.start(), hint.end() + 1) : hint;
    }

    /** The SET_VAR hint with one setting changed, or removed if the value is null. Empty if no setting is left. */
    static String withSetting(Hint hint, Setting<?> setting, @Nullable String value) {
        List<String> assignments = new ArrayList<>();
        for (int index = 0; index + 2 < hint.items().size(); index += 3) {
            String name = String.valueOf(hint.items().get(index).word());
            String given = name.equalsIgnoreCase(setting.name())
                    ? value
                    : hint.items().get(index + 2).word();
            if (given != null) {
                assignments.add(name + " = " + SqlText.quoted(given, '\''));
            }
        }
        return assignments.isEmpty() ? "" : "SET_VAR(" + String.join(", ", assignments) + ")";
    }

    static int offset(String text, Position position) {
        int start = 0;
        for (int line = 1; line < position.line(); line++) {
            start = text.indexOf('\n', start) + 1;
        }
        return text.offsetByCodePoints(start, position.column() - 1);
    }
}
