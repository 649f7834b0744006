package dev.tenon.function.json;

import dev.tenon.function.text.NestedWriter;
import dev.tenon.function.text.TextBuilder;
import dev.tenon.type.Type;
import dev.tenon.type.Values;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.time.ZoneId;

/** Writes values of any type as JSON. A value that JSON has no form for, such as a date, becomes a string. */
public final class JsonWriter extends NestedWriter {
    private static final Punctuation PUNCTUATION = new Punctuation("null", ",", ":");

    public JsonWriter(ZoneId zone, Scratch scratch) {
        super(zone, scratch);
    }

    @Override
    protected Punctuation punctuation() {
        return PUNCTUATION;
    }

    @Override
    protected RowWriter scalars(Type type, BytesVector texts) {
        if (type.equals(Type.JSON)) {
            return (row, text) -> JsonText.minify(texts, row, text);
        } else if (type.isNumeric()) {
            return (row, text) -> writeNumber(texts, row, text);
        }
        return type.equals(Type.BOOLEAN) ? (row, text) -> text.append(texts, row) : strings(texts);
    }

    @Override
    protected RowWriter mapKeys(Type type, Vector keys) {
        return strings(texts(type, keys));
    }

    @Override
    protected void writeName(String name, TextBuilder text) {
        byte[] bytes = Values.toBytes(name);
        JsonText.quote(bytes, 0, bytes.length, text);
        text.append(':');
    }

    @Override
    protected String rowBrackets() {
        return "[]";
    }

    private static RowWriter strings(BytesVector texts) {
        return (row, text) -> JsonText.quote(texts.data(), texts.starts()[row], texts.ends()[row], text);
    }

    /** SQL prints {@code nan}, {@code inf}, and {@code .5} for a decimal with no whole digits. */
    private static void writeNumber(BytesVector texts, int row, TextBuilder text) {
        int start = texts.starts()[row];
        if (texts.data()[start] == '-') {
            text.append('-');
            start++;
        }
        switch (texts.data()[start]) {
            case 'n' -> text.appendAscii("NaN");
            case 'i' -> text.appendAscii("Infinity");
            default ->
                text.appendAscii(texts.data()[start] == '.' ? "0" : "").append(texts.data(), start, texts.ends()[row]);
        }
    }
}
