package dev.tenon.function.text;

import dev.tenon.type.Type;
import dev.tenon.type.Values;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Scratch;
import java.time.ZoneId;

/** Writes nested values as SQL prints them: <code>[1, 2]</code>, <code>{'a': 1}</code> and <code>{a=1}</code>. */
public final class LiteralWriter extends NestedWriter {
    private static final Punctuation PUNCTUATION = new Punctuation("NULL", ", ", "=");
    private static final String SPECIAL = "[]{}(),:='\"\\";

    public LiteralWriter(ZoneId zone, Scratch scratch) {
        super(zone, scratch);
    }

    @Override
    protected Punctuation punctuation() {
        return PUNCTUATION;
    }

    /** A value is quoted if it would otherwise be read back as something else. JSON has its own quotes. */
    @Override
    protected RowWriter scalars(Type type, BytesVector texts) {
        return (row, text) -> {
            int start = texts.starts()[row];
            int end = texts.ends()[row];
            if (!type.equals(Type.JSON) && needsQuotes(texts.data(), start, end)) {
                quote(texts.data(), start, end, text);
            } else {
                text.append(texts, row);
            }
        };
    }

    @Override
    protected void writeName(String name, TextBuilder text) {
        byte[] bytes = Values.toBytes(name);
        quote(bytes, 0, bytes.length, text);
        text.appendAscii(": ");
    }

    @Override
    protected String rowBrackets() {
        return "()";
    }

    /** Whether the text is the word NULL, in any case. */
    public static boolean isNullWord(byte[] data, int start, int end) {
        boolean matches = end - start == "null".length();
        for (int at = start; matches && at < end; at++) {
            matches = Character.toLowerCase(data[at] & 0xFF) == "null".charAt(at - start);
        }
        return matches;
    }

    private static boolean needsQuotes(byte[] data, int start, int end) {
        boolean needs = start == end
                || Utf8.skipSpace(data, start, end) > start
                || Utf8.skipSpaceBack(data, start, end) < end
                || isNullWord(data, start, end);
        for (int at = start; !needs && at < end; at++) {
            needs = SPECIAL.indexOf(data[at]) >= 0;
        }
        return needs;
    }

    private static void quote(byte[] data, int start, int end, TextBuilder text) {
        text.append('\'');
        for (int at = start; at < end; at++) {
            text.appendAscii(data[at] == '\'' || data[at] == '\\' ? "\\" : "").appendByte(data[at]);
        }
        text.append('\'');
    }
}
