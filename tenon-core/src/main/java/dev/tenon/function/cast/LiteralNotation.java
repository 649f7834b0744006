package dev.tenon.function.cast;

import dev.tenon.function.json.JsonText;
import dev.tenon.function.text.LiteralWriter;
import dev.tenon.function.text.Members;
import dev.tenon.function.text.TextBuilder;
import dev.tenon.function.text.Utf8;
import dev.tenon.type.Type;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Scratch;

/** What {@link LiteralWriter} writes. Quotes may be left out where nothing needs them, and a string in double quotes is JSON's. */
final class LiteralNotation implements Notation {
    private final BytesVector texts;
    private final byte[] data;
    private final Members members;
    private final Scratch scratch;

    LiteralNotation(BytesVector texts, Members members, Scratch scratch) {
        this.texts = texts;
        this.data = texts.data();
        this.members = members;
        this.scratch = scratch;
    }

    @Override
    public boolean split(int row, Type type) {
        int start = texts.starts()[row];
        int last = texts.ends()[row] - 1;
        String brackets = type.isList() ? "[]" : type.isUnnamedStruct() ? "()" : "{}";
        if (last <= start || data[start] != brackets.charAt(0) || data[last] != brackets.charAt(1)) {
            return false;
        }
        int at = Utf8.skipSpace(data, start + 1, last);
        while (at < last) {
            int keyEnd = at;
            int valueStart = at;
            if (data[start] == '{') {
                keyEnd = find(at, last, type.isMap() && data[at] != '"' ? "=" : ":=");
                if (keyEnd < 0 || keyEnd == last) {
                    return false;
                }
                valueStart = Utf8.skipSpace(data, keyEnd + 1, last);
            }
            int valueEnd = find(valueStart, last, ",");
            if (valueEnd < 0) {
                return false;
            }
            members.add(
                    at,
                    Utf8.skipSpaceBack(data, at, keyEnd),
                    valueStart,
                    Utf8.skipSpaceBack(data, valueStart, valueEnd));
            at = valueEnd == last ? last : Utf8.skipSpace(data, valueEnd + 1, last);
        }
        return true;
    }

    /** The position of the first of these characters outside quotes and brackets, or else the end; -1 if those are unbalanced. */
    private int find(int start, int end, String stops) {
        int depth = 0;
        boolean startsValue = true;
        int at = start;
        for (; at < end && (depth > 0 || stops.indexOf(data[at]) < 0); at++) {
            byte next = data[at];
            if (startsValue && isQuote(next)) {
                do {
                    at += data[at] == '\\' ? 2 : 1;
                } while (at < end && data[at] != next);
            }
            depth += "[{(".indexOf(next) >= 0 ? 1 : "]})".indexOf(next) >= 0 ? -1 : 0;
            if (depth < 0 || at >= end) {
                return -1;
            }
            startsValue = "[{(,:=".indexOf(next) >= 0 || (startsValue && next == ' ');
        }
        return depth == 0 ? at : -1;
    }

    @Override
    public BytesVector withNulls(BytesVector values) {
        boolean[] nulls = scratch.booleans(values.size());
        for (int row = 0; row < values.size(); row++) {
            nulls[row] = values.isNull(row) || LiteralWriter.isNullWord(data, values.starts()[row], values.ends()[row]);
        }
        return values.withNulls(nulls);
    }

    @Override
    public BytesVector unquoted(BytesVector values) {
        TextBuilder text = new TextBuilder(values.size(), scratch);
        for (int row = 0; row < values.size(); row++) {
            int start = values.starts()[row];
            int last = start + values.valueLength(row) - 1;
            if (last <= start || !isQuote(data[start]) || data[last] != data[start]) {
                text.append(data, start, last + 1);
            } else if (data[start] == '"') {
                JsonText.unescape(data, start + 1, last, text);
            } else {
                for (int at = start + 1; at < last; at++) {
                    text.appendByte(data[data[at] == '\\' ? ++at : at]);
                }
            }
            text.endRow();
        }
        return text.build(values.nulls());
    }

    @Override
    public boolean allowsOtherKeys() {
        return false;
    }

    private static boolean isQuote(byte character) {
        return character == '\'' || character == '"';
    }
}
