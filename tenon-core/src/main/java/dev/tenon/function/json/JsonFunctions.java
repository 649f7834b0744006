package dev.tenon.function.json;

import static dev.tenon.function.FunctionDefinition.define;
import static dev.tenon.type.Type.BIGINT;
import static dev.tenon.type.Type.BOOLEAN;
import static dev.tenon.type.Type.JSON;
import static dev.tenon.type.Type.VARCHAR;

import dev.tenon.error.TenonException;
import dev.tenon.function.Arguments;
import dev.tenon.function.CallSite;
import dev.tenon.function.FunctionDefinition;
import dev.tenon.function.Kernel;
import dev.tenon.function.Operand;
import dev.tenon.function.Signature;
import dev.tenon.function.text.Members;
import dev.tenon.function.text.TextBuilder;
import dev.tenon.type.Type;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.ListVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The functions that read JSON or write it. A document may be JSON or plain text, which must then be valid. */
public final class JsonFunctions {
    public static final String EXTRACT = "json_extract";
    public static final String EXTRACT_STRING = "json_extract_string";

    /** Computes a result from each value that a path has found. Those have no space around them. */
    private interface Reader extends BiFunction<BytesVector, Scratch, Vector> {}

    private JsonFunctions() {}

    public static List<FunctionDefinition> definitions() {
        return List.of(
                atPath(
                                EXTRACT + "(json, path)",
                                "`json -> path`: the value at the [path](nested.md#json), as JSON.",
                                JSON,
                                JsonText::minified)
                        .alias("json_extract_path", "json_query"),
                atPath(
                                EXTRACT_STRING + "(json, path)",
                                "`json ->> path`: the same as text, with no quotes around a string, and NULL for `null`.",
                                VARCHAR,
                                JsonText::unquoted)
                        .alias("json_extract_path_text", "get_json_object", "get_json_string"),
                atPath(
                        "json_type(json [, path])",
                        "`OBJECT`, `ARRAY`, `VARCHAR`, `BOOLEAN`, `NULL`, `DOUBLE`, or `UBIGINT` for a whole number and `BIGINT` for a negative one.",
                        VARCHAR,
                        JsonFunctions::types),
                atPath(
                        "json_array_length(json [, path])",
                        "The number of elements of an array; 0 for any other value.",
                        BIGINT,
                        JsonFunctions::lengths),
                atPath(
                        "json_keys(json [, path])",
                        "The list of an object's keys.",
                        Type.list(VARCHAR),
                        JsonFunctions::keys),
                define("json_valid(text)", "Whether the text is JSON.")
                        .overload(Signature.of(BOOLEAN, VARCHAR), JsonFunctions::validity),
                define("to_json(value)", "Any value as JSON. Text becomes a JSON string.")
                        .alias("json_quote", "array_to_json", "row_to_json")
                        .generic(
                                operands -> operands.size() == 1
                                        ? Signature.of(JSON, operands.get(0).type())
                                        : null,
                                site -> arguments -> new JsonWriter(
                                                site.environment().timeZone(), arguments.scratch())
                                        .format(site.parameter(0), arguments.vector(0))),
                define("json_array(a, ...)", "A JSON array of the values.")
                        .handlingNulls()
                        .generic(
                                operands -> new Signature(
                                        operands.stream().map(Operand::type).toList(), JSON, false),
                                site -> arguments -> container(site, arguments, false)),
                define("json_object(key, value, ...)", "A JSON object. A member with a NULL key is left out.")
                        .handlingNulls()
                        .generic(
                                operands -> operands.size() % 2 == 1
                                        ? null
                                        : new Signature(
                                                IntStream.range(0, operands.size())
                                                        .mapToObj(index -> index % 2 == 0
                                                                ? VARCHAR
                                                                : operands.get(index)
                                                                        .type())
                                                        .toList(),
                                                JSON,
                                                false),
                                site -> arguments -> container(site, arguments, true)));
    }

    /** A function of the value at a path, or of the whole document. A constant path with a wildcard gives a list of results. */
    private static FunctionDefinition atPath(String usage, String description, Type result, Reader reader) {
        return define(usage, description)
                .generic(operands -> signature(operands, result), site -> new AtPath(site, result, reader));
    }

    private static @Nullable Signature signature(List<Operand> operands, Type result) {
        if (operands.isEmpty() || operands.size() > 2) {
            return null;
        }
        boolean isValid = operands.get(0).type().equals(JSON);
        Type document = isValid ? JSON : VARCHAR;
        if (operands.size() == 1) {
            return Signature.of(result, document).failingIf(!isValid).match(operands);
        }
        Operand path = operands.get(1);
        boolean isList =
                path.constant() instanceof String text && JsonPath.parse(text).hasWildcard();
        return Signature.of(
                        isList ? Type.list(result) : result,
                        document,
                        path.type().isInteger() ? BIGINT : VARCHAR)
                .failingIf(!isValid || path.constant() == null)
                .match(operands);
    }

    /** The kernel of a function that {@link #atPath} defines. */
    private static final class AtPath implements Kernel {
        private final CallSite site;
        private final boolean givesList;
        private final Reader reader;
        private @Nullable Object lastWritten;
        private JsonPath lastPath = JsonPath.ROOT;

        AtPath(CallSite site, Type result, Reader reader) {
            this.site = site;
            this.givesList = !site.result().equals(result);
            this.reader = reader;
        }

        @Override
        public Vector apply(Arguments arguments) {
            Scratch scratch = arguments.scratch();
            BytesVector documents = arguments.bytes(0);
            int count = documents.size();
            Members found = new Members(documents, scratch);
            JsonScanner scanner = new JsonScanner(documents, found, scratch);
            int[] starts = scratch.ints(count);
            int[] ends = scratch.ints(count);
            for (int row = 0; row < count; row++) {
                starts[row] = found.size();
                if (!arguments.isNull(row)) {
                    scanner.find(row, pathOf(arguments, row));
                }
                ends[row] = found.size();
            }
            Vector results = reader.apply(found.values(), scratch);
            if (givesList) {
                return new ListVector(site.result(), count, starts, ends, results, arguments.nulls());
            }
            for (int row = 0; row < count; row++) {
                starts[row] = starts[row] < ends[row] ? starts[row] : Rows.NONE;
            }
            return found.size() == count
                    ? results
                    : Vectors.gatherOrNull(site.result(), results, starts, count, scratch);
        }

        private JsonPath pathOf(Arguments arguments, int row) {
            if (site.arity() == 1) {
                return JsonPath.ROOT;
            }
            Object written = site.constant(1) == null
                    ? Vectors.get(site.parameter(1), arguments.vector(1), row)
                    : site.constant(1);
            if (!Objects.equals(written, lastWritten)) {
                JsonPath path = written instanceof Long index
                        ? JsonPath.ofIndex(index)
                        : JsonPath.parse(String.valueOf(written));
                if (path.hasWildcard() && !givesList) {
                    throw TenonException.unsupported("A wildcard in a JSON path that is not a constant");
                }
                lastPath = path;
                lastWritten = written;
            }
            return lastPath;
        }
    }

    private static Vector types(BytesVector values, Scratch scratch) {
        TextBuilder names = new TextBuilder(values.size(), scratch);
        for (int row = 0; row < values.size(); row++) {
            names.appendAscii(
                            switch (values.data()[values.starts()[row]]) {
                                case '{' -> "OBJECT";
                                case '[' -> "ARRAY";
                                case '"' -> "VARCHAR";
                                case 't', 'f' -> "BOOLEAN";
                                case 'n' -> "NULL";
                                default -> numberType(values, row);
                            })
                    .endRow();
        }
        return names.build(null);
    }

    private static String numberType(BytesVector values, int row) {
        boolean negative = values.data()[values.starts()[row]] == '-';
        for (int at = values.starts()[row] + (negative ? 1 : 0); at < values.ends()[row]; at++) {
            if (!Character.isDigit(values.data()[at])) {
                return "DOUBLE";
            }
        }
        return negative ? "BIGINT" : "UBIGINT";
    }

    private static Vector lengths(BytesVector values, Scratch scratch) {
        Members elements = new Members(values, scratch);
        JsonScanner scanner = new JsonScanner(values, elements, scratch);
        long[] lengths = scratch.longs(values.size());
        for (int row = 0; row < values.size(); row++) {
            scanner.find(row, JsonPath.ELEMENTS);
            lengths[row] = elements.size();
            elements.truncate(0);
        }
        return new LongVector(values.size(), lengths, null);
    }

    private static Vector keys(BytesVector values, Scratch scratch) {
        Members members = new Members(values, scratch);
        JsonScanner scanner = new JsonScanner(values, members, scratch);
        int[] starts = scratch.ints(values.size());
        int[] ends = scratch.ints(values.size());
        for (int row = 0; row < values.size(); row++) {
            starts[row] = members.size();
            scanner.find(row, JsonPath.MEMBERS);
            ends[row] = members.size();
        }
        return new ListVector(
                Type.list(VARCHAR), values.size(), starts, ends, JsonText.unquoted(members.keys(), scratch), null);
    }

    private static Vector validity(Arguments arguments) {
        BytesVector texts = arguments.bytes(0);
        JsonScanner scanner = new JsonScanner(texts, new Members(texts, arguments.scratch()), arguments.scratch());
        long[] truths = arguments.newLongs();
        for (int row = 0; row < texts.size(); row++) {
            truths[row] = !texts.isNull(row) && scanner.tryFind(row, JsonPath.ROOT) ? 1 : 0;
        }
        return arguments.result(truths);
    }

    private static Vector container(CallSite site, Arguments arguments, boolean isObject) {
        JsonWriter writer = new JsonWriter(site.environment().timeZone(), arguments.scratch());
        BytesVector[] values = new BytesVector[arguments.arity()];
        Arrays.setAll(values, index -> writer.format(site.parameter(index), arguments.vector(index)));
        TextBuilder text = arguments.newText();
        for (int row = 0; row < arguments.count(); row++) {
            text.append(isObject ? '{' : '[');
            String separator = "";
            for (int index = isObject ? 1 : 0; index < values.length; index += isObject ? 2 : 1) {
                if (isObject && values[index - 1].isNull(row)) {
                    continue;
                }
                text.appendAscii(separator);
                if (isObject) {
                    text.append(values[index - 1], row).append(':');
                }
                if (values[index].isNull(row)) {
                    text.appendAscii("null");
                } else {
                    text.append(values[index], row);
                }
                separator = ",";
            }
            text.append(isObject ? '}' : ']').endRow();
        }
        return arguments.result(text);
    }
}
