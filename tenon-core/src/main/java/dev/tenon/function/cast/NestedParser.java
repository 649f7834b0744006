package dev.tenon.function.cast;

import static dev.tenon.type.Type.JSON;
import static dev.tenon.type.Type.VARCHAR;

import dev.tenon.function.Environment;
import dev.tenon.function.json.JsonPath;
import dev.tenon.function.json.JsonScanner;
import dev.tenon.function.json.JsonText;
import dev.tenon.function.nested.MapKeys;
import dev.tenon.function.text.Members;
import dev.tenon.function.text.Utf8;
import dev.tenon.type.Type;
import dev.tenon.vector.BytesInterner;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.StructVector;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Casts from JSON, and from text to nested types. It splits one level of all rows, and then casts the members as a vector. */
final class NestedParser {
    private final CastContext cast;
    private final Environment environment;
    private final Scratch scratch;
    private final BytesVector texts;
    private final Members members;
    private final Notation notation;

    /** @param written values without space around them */
    private NestedParser(
            BytesVector written, Type from, Type to, boolean orNull, Environment environment, Scratch scratch) {
        this.environment = environment;
        this.scratch = scratch;
        this.members = new Members(written, scratch);
        this.notation = from.equals(JSON)
                ? new JsonNotation(written, members, scratch)
                : new LiteralNotation(written, members, scratch);
        this.texts = notation.withNulls(written);
        this.cast = new CastContext(texts, from, to, orNull, scratch);
    }

    static Vector parse(CastContext cast, Environment environment) {
        Scratch scratch = cast.scratch();
        BytesVector texts = BytesVector.of(cast.input(), scratch);
        int[] starts = scratch.ints(texts.size());
        int[] ends = scratch.ints(texts.size());
        for (int row = 0; row < texts.size(); row++) {
            starts[row] = Utf8.skipSpace(texts.data(), texts.starts()[row], texts.ends()[row]);
            ends[row] = Utf8.skipSpaceBack(texts.data(), starts[row], texts.ends()[row]);
        }
        BytesVector trimmed = new BytesVector(texts.size(), texts.data(), starts, ends, texts.nulls());
        return new NestedParser(trimmed, cast.from(), cast.to(), cast.orNull(), environment, scratch).parse();
    }

    /** Casts text to JSON, which keeps it as it is. */
    static Vector validate(CastContext cast) {
        BytesVector texts = BytesVector.of(cast.input(), cast.scratch());
        JsonScanner scanner = new JsonScanner(texts, new Members(texts, cast.scratch()), cast.scratch());
        for (int row = 0; row < texts.size(); row++) {
            if (!texts.isNull(row) && !scanner.tryFind(row, JsonPath.ROOT)) {
                if (!cast.orNull()) {
                    throw scanner.error(row);
                }
                cast.reject(row);
            }
        }
        return texts.withNulls(cast.nulls());
    }

    private Vector parse() {
        Type type = cast.to();
        if (type.equals(Type.NULL)) {
            return Vectors.repeat(type, null, texts.size(), scratch);
        } else if (type.equals(JSON) && cast.from().equals(JSON)) {
            return JsonText.minified(texts, scratch);
        } else if (!type.isNested()) {
            return Casts.apply(notation.unquoted(texts), VARCHAR, type, cast.orNull(), environment, scratch);
        }
        int[] starts = scratch.ints(texts.size());
        int[] ends = scratch.ints(texts.size());
        for (int row = 0; row < texts.size(); row++) {
            starts[row] = members.size();
            if (!texts.isNull(row) && !notation.split(row, type)) {
                cast.reject(row);
                members.truncate(starts[row]);
            }
            ends[row] = members.size();
        }
        if (type.isStruct()) {
            return structs(starts, ends);
        }
        Type element = type.element();
        if (type.isList()) {
            return new ListVector(type, texts.size(), starts, ends, parse(members.values(), element), cast.nulls());
        }
        Vector keys = Casts.apply(
                notation.unquoted(members.keys()), VARCHAR, element.field(0), cast.orNull(), environment, scratch);
        Vector entries = new StructVector(
                element, members.size(), List.of(keys, parse(members.values(), element.field(1))), null);
        return MapKeys.checked(
                new ListVector(type, texts.size(), starts, ends, entries, cast.nulls()), cast.orNull(), scratch);
    }

    private Vector parse(BytesVector written, Type type) {
        return new NestedParser(written, cast.from(), type, cast.orNull(), environment, scratch).parse();
    }

    private Vector structs(int[] starts, int[] ends) {
        Type type = cast.to();
        int count = texts.size();
        int[] fieldOfMember = type.isUnnamedStruct() ? null : fieldsByKey();
        int[][] positions = new int[type.fields().size()][];
        for (int field = 0; field < positions.length; field++) {
            positions[field] = scratch.ints(count);
            Arrays.fill(positions[field], 0, count, Rows.NONE);
        }
        for (int row = 0; row < count; row++) {
            for (int member = ends[row] - 1; member >= starts[row]; member--) {
                int field = fieldOfMember == null ? member - starts[row] : fieldOfMember[member];
                if (field >= 0 && field < positions.length) {
                    positions[field][row] = member;
                } else if (!notation.allowsOtherKeys()) {
                    cast.reject(row);
                }
            }
        }
        List<Vector> fields = new ArrayList<>();
        for (int[] ofField : positions) {
            Vector written = Vectors.gatherOrNull(VARCHAR, members.values(), ofField, count, scratch);
            fields.add(parse(BytesVector.of(written, scratch), type.field(fields.size())));
        }
        return new StructVector(type, count, fields, cast.nulls());
    }

    /** For each member, the position of the field that its key names, or -1. Each spelling of a key is looked up once. */
    private int[] fieldsByKey() {
        int[] fields = scratch.ints(members.size());
        BytesInterner spellings = new BytesInterner();
        spellings.internAll(members.keys(), fields);
        BytesVector written = members.keys();
        int[] examples = new int[spellings.size()];
        for (int member = 0; member < members.size(); member++) {
            examples[fields[member]] = member;
        }
        BytesVector keys = notation.unquoted(written.gather(examples, examples.length, scratch));
        int[] ofSpelling = new int[examples.length];
        Arrays.setAll(ofSpelling, spelling -> cast.to().indexOf(keys.string(spelling)));
        return Rows.gather(ofSpelling, fields, members.size(), scratch);
    }
}
