package dev.tenon.function.text;

import dev.tenon.function.ValueText;
import dev.tenon.type.Type;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Vector;
import java.time.ZoneId;

/** Writes lists, structs and maps as text. A subclass gives the notation: SQL's or JSON. */
public abstract class NestedWriter {
    private final ZoneId zone;
    private final Scratch scratch;

    /** Appends the text of one row. */
    @FunctionalInterface
    protected interface RowWriter {
        void write(int row, TextBuilder text);
    }

    /** What stands for NULL, between members, and between a map's key and value. */
    public record Punctuation(String ofNull, String separator, String afterMapKey) {}

    protected NestedWriter(ZoneId zone, Scratch scratch) {
        this.zone = zone;
        this.scratch = scratch;
    }

    protected abstract Punctuation punctuation();

    /** Writes values that are not nested and not NULL, given their usual text. */
    protected abstract RowWriter scalars(Type type, BytesVector texts);

    /** Writes the name of a struct's field, and what follows it. */
    protected abstract void writeName(String name, TextBuilder text);

    /** The brackets around a struct whose fields have no names. */
    protected abstract String rowBrackets();

    protected RowWriter mapKeys(Type type, Vector keys) {
        return writer(type, keys);
    }

    public final BytesVector format(Type type, Vector values) {
        RowWriter writer = writer(type, values);
        TextBuilder text = new TextBuilder(values.size(), scratch);
        for (int row = 0; row < values.size(); row++) {
            if (!values.isNull(row)) {
                writer.write(row, text);
            }
            text.endRow();
        }
        return text.build(values.nulls());
    }

    protected final BytesVector texts(Type type, Vector values) {
        return ValueText.format(type, values, zone, scratch);
    }

    private RowWriter writer(Type type, Vector values) {
        RowWriter present = switch (type.kind()) {
            case LIST, MAP -> lists(ListVector.of(type, values, scratch).compact(scratch));
            case STRUCT -> structs(StructVector.of(type, values, scratch));
            default -> scalars(type, texts(type, values));
        };
        String ofNull = punctuation().ofNull();
        return (row, text) -> {
            if (values.isNull(row)) {
                text.appendAscii(ofNull);
            } else {
                present.write(row, text);
            }
        };
    }

    private RowWriter lists(ListVector lists) {
        Type type = lists.type();
        RowWriter element = type.isMap()
                ? entries(StructVector.of(type.element(), lists.elements(), scratch))
                : writer(type.element(), lists.elements());
        String separator = punctuation().separator();
        return (row, text) -> {
            text.append(type.isMap() ? '{' : '[');
            for (int position = lists.starts()[row]; position < lists.ends()[row]; position++) {
                element.write(position, text.appendAscii(position == lists.starts()[row] ? "" : separator));
            }
            text.append(type.isMap() ? '}' : ']');
        };
    }

    private RowWriter entries(StructVector entries) {
        RowWriter key = mapKeys(entries.type().field(0), entries.fields().get(0));
        RowWriter value = writer(entries.type().field(1), entries.fields().get(1));
        String between = punctuation().afterMapKey();
        return (row, text) -> {
            key.write(row, text);
            value.write(row, text.appendAscii(between));
        };
    }

    private RowWriter structs(StructVector structs) {
        Type type = structs.type();
        String brackets = type.isUnnamedStruct() ? rowBrackets() : "{}";
        RowWriter[] fields = new RowWriter[type.fields().size()];
        TextBuilder before = new TextBuilder(fields.length, scratch);
        for (int index = 0; index < fields.length; index++) {
            fields[index] = writer(type.field(index), structs.field(index, scratch));
            before.appendAscii(
                    index == 0 ? brackets.substring(0, 1) : punctuation().separator());
            if (!type.isUnnamedStruct()) {
                writeName(type.fields().get(index).name(), before);
            }
            before.endRow();
        }
        BytesVector prefixes = before.build(null);
        return (row, text) -> {
            for (int index = 0; index < fields.length; index++) {
                fields[index].write(row, text.append(prefixes, index));
            }
            text.append(brackets.charAt(1));
        };
    }
}
