package dev.tenon.function.scalar;

import static dev.tenon.function.FunctionDefinition.define;
import static dev.tenon.type.Type.VARCHAR;

import dev.tenon.function.Arguments;
import dev.tenon.function.FunctionDefinition;
import dev.tenon.function.Signature;
import dev.tenon.function.text.LikeMatcher;
import dev.tenon.function.text.TextBuilder;
import dev.tenon.function.text.Utf8;
import dev.tenon.vector.Bytes;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Vector;
import java.util.List;

/**
 * The internal functions that turn another kind of pattern into a plain LIKE pattern, by which a join can search. The result
 * matches at least the same texts. For a pattern that is malformed or not understood it is {@code %}, so that the join tests
 * the original on every text, and raises its error.
 */
public final class LikeConversions {
    /** Takes a LIKE pattern and its escape character. */
    public static final String OF_ESCAPED = "like_without_escape";

    /** Takes a regular expression without options. */
    public static final String OF_REGEX = "like_of_regexp";

    /** Groups, alternatives, classes and counted repetition are not understood, nor is a quantifier without an operand. */
    private static final String UNSUPPORTED = "()|[]{}*+?";

    private static final String QUANTIFIERS = "*+?";

    /** The escaped letters that stand for a class of characters or a word boundary. */
    private static final String CLASSES = "bBdDsSwW";

    private static final String ESCAPED_LITERALS = "()|[]{}*+?.^$/-";

    private LikeConversions() {}

    public static List<FunctionDefinition> definitions() {
        return List.of(
                define(OF_ESCAPED + "(pattern, escape)", "")
                        .overload(Signature.of(VARCHAR, VARCHAR, VARCHAR), arguments -> convert(arguments, false)),
                define(OF_REGEX + "(pattern)", "")
                        .overload(Signature.of(VARCHAR, VARCHAR), arguments -> convert(arguments, true)));
    }

    private static Vector convert(Arguments arguments, boolean isRegex) {
        BytesVector patterns = arguments.bytes(0);
        BytesVector escapes = arguments.bytes(arguments.arity() - 1);
        TextBuilder like = arguments.newText();
        for (int row = 0; row < arguments.count(); row++) {
            if (!arguments.isNull(row)
                    && !(isRegex ? appendRegex(patterns, row, like) : appendEscaped(patterns, escapes, row, like))) {
                like.clearRow();
                like.append('%');
            }
            like.endRow();
        }
        return arguments.result(like);
    }

    private static boolean appendEscaped(BytesVector patterns, BytesVector escapes, int row, TextBuilder like) {
        byte[] data = patterns.data();
        int end = patterns.ends()[row];
        int escapeStart = escapes.starts()[row];
        int escapeEnd = escapes.ends()[row];
        boolean escaped = false;
        for (int at = patterns.starts()[row]; at < end; at = Utf8.next(data, at, end)) {
            int next = Utf8.next(data, at, end);
            if (escaped) {
                appendLiteral(data, at, next, like);
                escaped = false;
            } else if (Bytes.equal(data, at, next, escapes.data(), escapeStart, escapeEnd)) {
                escaped = true;
            } else {
                like.append(data, at, next);
            }
        }
        return !escaped && Utf8.length(escapes.data(), escapeStart, escapeEnd) <= 1;
    }

    /** Keeps the characters that every match has. A {@code $} anchors nothing, as it also matches before a last line break. */
    private static boolean appendRegex(BytesVector patterns, int row, TextBuilder like) {
        byte[] data = patterns.data();
        int at = patterns.starts()[row];
        int end = patterns.ends()[row];
        if (at < end && data[at] == '^') {
            at++;
        } else {
            like.append('%');
        }
        while (at < end) {
            boolean escaped = data[at] == '\\' && at + 1 < end;
            int start = escaped ? at + 1 : at;
            byte first = data[start];
            boolean isLiteral = escaped ? ESCAPED_LITERALS.indexOf(first) >= 0 : ".^$".indexOf(first) < 0;
            if (escaped ? !isLiteral && CLASSES.indexOf(first) < 0 : first == '\\' || UNSUPPORTED.indexOf(first) >= 0) {
                return false;
            }
            at = Utf8.next(data, start, end);
            if (at < end && QUANTIFIERS.indexOf(data[at]) >= 0) {
                at += at + 1 < end && data[at + 1] == '?' ? 2 : 1;
                like.append('%');
            } else if (isLiteral) {
                appendLiteral(data, start, at, like);
            } else {
                like.append('%');
            }
        }
        like.append('%');
        return true;
    }

    /** A wildcard that stands for itself becomes {@code _}. */
    private static void appendLiteral(byte[] data, int start, int end, TextBuilder like) {
        if (LikeMatcher.isWildcard(data[start])) {
            like.append('_');
        } else {
            like.append(data, start, end);
        }
    }
}
