package dev.tenon.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.format.text.TextFile;
import dev.tenon.io.InputFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.io.SequenceInputStream;

/**
 * Iterates over the top-level objects of a JSON file, which follow one another or are the elements of an array, and
 * adds the line to every error. The caller consumes each object from {@link #json}, up to its last token.
 */
final class RecordParser implements AutoCloseable {
    private static final int MAX_VALUE_LENGTH = 32 << 20;
    private static final int MAX_DEPTH = 1000;
    private static final int BYTE_ORDER_MARK_BYTES = 3;

    /** Python writes NaN and Infinity, which JSON lacks. The text is UTF-8 by the time that it gets here. */
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(MAX_VALUE_LENGTH)
                    .maxNestingDepth(MAX_DEPTH)
                    .build())
            .build();

    private final TextFile text;
    private final InputFile input;
    private final JsonParser json;

    /** The offset in the text at which the parser's own offsets start. */
    private final long origin;

    private final long firstLine;
    private long line;
    private boolean inRecord;

    /** An operation on the parser, whose failures {@link #guard} translates. */
    interface Step<T> {
        T take() throws IOException;
    }

    RecordParser(TextFile text, JsonSplit from) {
        this.text = text;
        this.input = text.file().open();
        this.firstLine = from.firstLine();
        try {
            PushbackInputStream stream =
                    new PushbackInputStream(text.stream(input, from.start()), BYTE_ORDER_MARK_BYTES);
            byte[] first = stream.readNBytes(BYTE_ORDER_MARK_BYTES);
            boolean marked = new String(first, UTF_8).equals("\uFEFF");
            stream.unread(first, 0, marked ? 0 : first.length);
            InputStream opening = new ByteArrayInputStream(from.inArray() ? new byte[] {'['} : new byte[0]);
            this.origin = from.start() + (marked ? first.length : 0) - opening.available();
            // A factory keeps the keys that its parsers have seen, so the shared one makes no parser itself.
            this.json = FACTORY.copy().createParser(new SequenceInputStream(opening, stream));
        } catch (IOException e) {
            input.close();
            throw text.failure(e);
        }
    }

    JsonParser json() {
        return json;
    }

    /** Moves to the start of the next object, if there is one. */
    boolean next() throws IOException {
        inRecord = false;
        JsonToken token = json.nextToken();
        while (token == JsonToken.END_ARRAY
                || (token == JsonToken.START_ARRAY
                        && json.getParsingContext().getParent().inRoot())) {
            token = json.nextToken();
        }
        line = lineOf(json.currentTokenLocation());
        inRecord = true;
        if (token != null && token != JsonToken.START_OBJECT) {
            throw error("has a value that is not an object; each row is written as {\"name\": value, ...}");
        }
        return token != null;
    }

    /** The line on which the current object starts. */
    long line() {
        return line;
    }

    /** An empty split that starts with the current object. */
    JsonSplit place() {
        return new JsonSplit(
                tokenOffset(), line, json.getParsingContext().getParent().inArray(), 0, 0);
    }

    /** The offset in the text of the current token. */
    long tokenOffset() {
        return origin + json.currentTokenLocation().getByteOffset();
    }

    <T> T guard(Step<T> step) {
        try {
            return step.take();
        } catch (JsonProcessingException e) {
            line = inRecord ? line : lineOf(json.currentLocation());
            throw error(problem(e));
        } catch (IOException e) {
            throw text.failure(e);
        }
    }

    TenonException error(String problem) {
        return text.error(ErrorCode.DAMAGED_FILE, line, problem);
    }

    @Override
    public void close() {
        try (input) {
            json.close();
        } catch (IOException e) {
            throw text.failure(e);
        }
    }

    private long lineOf(JsonLocation location) {
        return firstLine + location.getLineNr() - 1;
    }

    private String problem(JsonProcessingException cause) {
        String reason = cause.getOriginalMessage();
        if (cause instanceof StreamConstraintsException) {
            return "is past a limit: a value may have 32 MB, a number 1,000 digits, and objects may nest 1,000 deep";
        }
        if (reason.contains("UTF-8") || reason.contains("code 0)")) {
            return "is not UTF-8; set encoding to the one it has, such as 'windows-1252', 'utf-16' or 'gbk'";
        }
        long found = lineOf(json.currentLocation());
        // What follows these marks in Jackson's messages tells of its own classes.
        return "is broken JSON" + (found == line ? "" : ", as line " + found + " shows") + ": "
                + reason.split(" \\(start marker| \\(for |: enable | \\(not recognized", 2)[0];
    }
}
