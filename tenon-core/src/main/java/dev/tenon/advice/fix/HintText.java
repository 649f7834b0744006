package dev.tenon.advice.fix;

import dev.tenon.catalog.SqlText;
import dev.tenon.error.Position;
import dev.tenon.setting.Setting;
import dev.tenon.sql.Hint;
import dev.tenon.sql.Spans;
import dev.tenon.sql.SqlParser;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds hints in the text of a query. They stand in comments, so the parser keeps no places for them. */
final class HintText {
    private static final Pattern COMMENT = Pattern.compile("\\s?/\\*\\+(.*?)\\*/", Pattern.DOTALL);

    private HintText() {}

    /** A hint that is to be {@code removed} takes its comment with it, if it is alone there. */
    static List<Spans.Span> places(String text, Hint hint, boolean removed) {
        String query = SqlParser.withoutQuoted(text);
        if (!query.contains("/*+") || hint.text().startsWith("[")) {
            return find(query, Pattern.quote(hint.text()) + "\\s?", 0);
        }
        List<Spans.Span> places = new ArrayList<>();
        for (MatchResult comment : COMMENT.matcher(query).results().toList()) {
            if (removed && comment.group(1).strip().equals(hint.text())) {
                // What follows must stay apart from the SELECT before it.
                boolean spaced = query.length() > comment.end() && Character.isWhitespace(query.charAt(comment.end()));
                places.add(
                        spaced
                                ? new Spans.Span(comment.start(), comment.end())
                                : new Spans.Span(comment.start(1), comment.end(1)));
            } else {
                places.addAll(
                        find(comment.group(1), "(?<!\\w)" + Pattern.quote(hint.text()) + "(?!\\w)", comment.start(1)));
            }
        }
        return places;
    }

    /** SET_VAR with another value for one of its settings, or without that one; empty if none is left. */
    static String assigning(Hint hint, Setting<?> setting, @Nullable String value) {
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

    private static List<Spans.Span> find(String text, String pattern, int offset) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> new Spans.Span(offset + match.start(), offset + match.end()))
                .toList();
    }
}
