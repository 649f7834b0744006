package dev.tenon.function.cast;

import dev.tenon.function.json.JsonPath;
import dev.tenon.function.json.JsonScanner;
import dev.tenon.function.json.JsonText;
import dev.tenon.function.text.Members;
import dev.tenon.type.Type;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Scratch;

/** Valid JSON, in which an array is a list or a plain row, and an object a struct or a map. */
final class JsonNotation implements Notation {
    private final BytesVector texts;
    private final JsonScanner scanner;
    private final Scratch scratch;

    JsonNotation(BytesVector texts, Members members, Scratch scratch) {
        this.texts = texts;
        this.scanner = new JsonScanner(texts, members, scratch);
        this.scratch = scratch;
    }

    @Override
    public boolean split(int row, Type type) {
        boolean isArray = type.isList() || type.isUnnamedStruct();
        return texts.data()[texts.starts()[row]] == (isArray ? '[' : '{')
                && scanner.tryFind(row, isArray ? JsonPath.ELEMENTS : JsonPath.MEMBERS);
    }

    @Override
    public BytesVector withNulls(BytesVector members) {
        return members.withNulls(JsonText.nulls(members, scratch));
    }

    @Override
    public BytesVector unquoted(BytesVector members) {
        return JsonText.unquoted(members, scratch);
    }

    @Override
    public boolean allowsOtherKeys() {
        return true;
    }
}
