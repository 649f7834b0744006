package dev.tenon.function.json;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.ValueText;
import dev.tenon.function.text.Members;
import dev.tenon.function.text.TextBuilder;
import dev.tenon.function.text.Utf8;
import dev.tenon.type.Binary;
import dev.tenon.type.Values;
import dev.tenon.vector.Bytes;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Scratch;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Validates JSON documents and finds the values at a path, in one pass over their bytes and with no allocation. A parser that is
 * set up for each row would take longer than a short document does. Like the reader of files, it accepts NaN and Infinity.
 *
 * <p>Each private method starts at a position, and returns the one after what it read, or {@link #FAILED}.
 */
public final class JsonScanner {
    static final int MAX_DEPTH = 1000;

    static final int FAILED = -1;
    private static final List<byte[]> WORDS = Stream.of("true", "false", "null", "NaN", "Infinity", "-Infinity")
            .map(Values::toBytes)
            .toList();

    private final BytesVector documents;
    private final byte[] data;
    private final JsonTemplate template;
    private final Members found;
    private final Scratch scratch;

    private List<JsonPath.Step> steps = List.of();
    private int end;
    private int failedAt;
    private boolean tooDeep;

    /** Whether the last string had an escape. */
    private boolean escaped;

    private @Nullable TextBuilder decodedKey;

    public JsonScanner(BytesVector documents, Members found, Scratch scratch) {
        this.documents = documents;
        this.data = documents.data();
        this.template = new JsonTemplate(data);
        this.found = found;
        this.scratch = scratch;
    }

    /** Adds the values at the path in a row's document to the members. Returns false, and adds none, if it is not JSON. */
    public boolean tryFind(int row, JsonPath path) {
        int before = found.size();
        steps = path.steps();
        end = documents.ends()[row];
        tooDeep = false;
        int start = documents.starts()[row];
        if (template.matches(start, end, path, this)) {
            return true;
        }
        found.truncate(before);
        template.start(start);
        int at = member(start, 0, 0, 0, 0, 0);
        if (at != FAILED && space(at) == end) {
            template.finish(end, path);
            return true;
        }
        failedAt = at == FAILED ? failedAt : space(at);
        found.truncate(before);
        return false;
    }

    /** As {@link #tryFind}, but a document that is not JSON is an error. */
    public void find(int row, JsonPath path) {
        if (!tryFind(row, path)) {
            throw error(row);
        }
    }

    /** The error for the row on which {@link #tryFind} has just failed. */
    public TenonException error(int row) {
        if (tooDeep) {
            return new TenonException(
                    ErrorCode.LIMIT_EXCEEDED, "JSON cannot be nested more than " + MAX_DEPTH + " levels deep");
        }
        String where = failedAt >= end
                ? "it ends too soon"
                : "it breaks off at character " + (Utf8.length(data, documents.starts()[row], failedAt) + 1);
        return new TenonException(
                ErrorCode.INVALID_CAST, ValueText.quoted(documents.string(row)) + " is not valid JSON: " + where);
    }

    /** As {@link #value}. If it is a value at which the path ends, or which the path passes by, the template gets it. */
    private int member(int start, int depth, int outerStep, int step, int keyStart, int keyEnd) {
        int after = value(start, depth, step, keyStart, keyEnd);
        if (outerStep >= 0 && (step < 0 || step == steps.size())) {
            template.add(start, after, depth, step);
        }
        return after;
    }

    /** @param step how many steps of the path lead to this value, or -1 if it is off the path */
    int value(int from, int depth, int step, int keyStart, int keyEnd) {
        int start = space(from);
        int first = peek(start);
        int inner = step == steps.size() ? -1 : step;
        int after = switch (first) {
            case '"' -> string(start);
            case '{', '[' -> {
                tooDeep = depth == MAX_DEPTH;
                yield tooDeep
                        ? fail(start)
                        : first == '{' ? object(start, depth + 1, inner) : array(start, depth + 1, inner);
            }
            case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9' -> number(start);
            default -> first == '-' && isDigit(start + 1) ? number(start + 1) : word(start);
        };
        if (step == steps.size() && after != FAILED) {
            found.add(keyStart, keyEnd, start, after);
        }
        return after;
    }

    /** Of members with the same key, a path leads to the first. */
    private int object(int start, int depth, int step) {
        Binary key = step < 0 ? null : steps.get(step).key();
        boolean all = key != null && steps.get(step).isWildcard();
        int at = space(start + 1);
        if (peek(at) == '}') {
            return at + 1;
        }
        while (true) {
            at = space(at);
            int keyEnd = peek(at) == '"' ? string(at) : fail(at);
            if (keyEnd == FAILED) {
                return FAILED;
            }
            boolean leads = all || (key != null && isKey(key.bytes(), at + 1, keyEnd - 1));
            key = leads && !all ? null : key;
            int colon = space(keyEnd);
            at = peek(colon) == ':'
                    ? member(separator(colon), depth, step, leads ? step + 1 : -1, at, keyEnd)
                    : fail(colon);
            if (at == FAILED) {
                return FAILED;
            }
            at = space(at);
            if (peek(at) != ',') {
                return peek(at) == '}' ? at + 1 : fail(at);
            }
            at = separator(at);
        }
    }

    private int array(int start, int depth, int step) {
        int wanted = step < 0 ? JsonPath.Step.NO_INDEX : steps.get(step).index();
        boolean all = wanted != JsonPath.Step.NO_INDEX && steps.get(step).isWildcard();
        int at = space(start + 1);
        if (peek(at) == ']') {
            return at + 1;
        }
        for (int index = wanted < 0 ? -length(at, depth) : 0; ; index++) {
            at = member(at, depth, step, all || index == wanted ? step + 1 : -1, 0, 0);
            if (at == FAILED) {
                return FAILED;
            }
            at = space(at);
            if (peek(at) != ',') {
                return peek(at) == ']' ? at + 1 : fail(at);
            }
            at = separator(at);
        }
    }

    /** The number of elements of an array, from its first. */
    private int length(int first, int depth) {
        int count = 1;
        for (int at = value(first, depth, -1, 0, 0); at != FAILED && peek(space(at)) == ','; count++) {
            at = value(space(at) + 1, depth, -1, 0, 0);
        }
        return count;
    }

    private boolean isKey(byte[] key, int start, int keyEnd) {
        if (!escaped) {
            return Bytes.equal(key, 0, key.length, data, start, keyEnd);
        }
        decodedKey = decodedKey == null ? new TextBuilder(1, scratch) : decodedKey;
        decodedKey.clearRow();
        JsonText.unescape(data, start, keyEnd, decodedKey);
        return Arrays.equals(key, decodedKey.copyOfRow().bytes());
    }

    private int string(int start) {
        escaped = false;
        int at = JsonText.plainEnd(data, start + 1, end);
        return peek(at) == '"' ? at + 1 : restOfString(at);
    }

    private int restOfString(int firstStop) {
        escaped = true;
        int at = firstStop;
        while (peek(at) != '"') {
            int length = peek(at) == '\\' ? JsonText.escapeLength(data, at, end) : 0;
            if (length == 0) {
                return fail(at);
            }
            at = JsonText.plainEnd(data, at + length, end);
        }
        return at + 1;
    }

    private int number(int start) {
        int at = data[start] == '0' ? start + 1 : digits(start);
        if (peek(at) == '.') {
            at = digits(at + 1);
        }
        if (at != FAILED && (peek(at) == 'e' || peek(at) == 'E')) {
            at = digits(peek(at + 1) == '+' || peek(at + 1) == '-' ? at + 2 : at + 1);
        }
        return at;
    }

    private int digits(int start) {
        int at = start;
        while (isDigit(at)) {
            at++;
        }
        return at == start ? fail(at) : at;
    }

    private int word(int start) {
        for (int index = 0; index < WORDS.size(); index++) {
            byte[] word = WORDS.get(index);
            if (word.length <= end - start && Bytes.equal(word, 0, word.length, data, start, start + word.length)) {
                return start + word.length;
            }
        }
        return fail(start);
    }

    /** Passes a comma or a colon with the one space that usually follows it, so that {@link #space} seldom has to loop. */
    private int separator(int at) {
        return peek(at + 1) == ' ' ? at + 2 : at + 1;
    }

    private int space(int start) {
        return peek(start) > ' ' ? start : moreSpace(start);
    }

    private int moreSpace(int start) {
        int at = start;
        while (at < end && JsonText.isSpace(data[at])) {
            at++;
        }
        return at;
    }

    private boolean isDigit(int at) {
        return at < end && data[at] >= '0' && data[at] <= '9';
    }

    private int peek(int at) {
        return at < end ? data[at] : 0;
    }

    private int fail(int at) {
        failedAt = at;
        return FAILED;
    }
}
