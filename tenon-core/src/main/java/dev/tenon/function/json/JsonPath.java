package dev.tenon.function.json;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.ValueText;
import dev.tenon.type.Binary;
import dev.tenon.type.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A path to values within a JSON document. */
public record JsonPath(List<Step> steps) {
    public static final JsonPath ROOT = new JsonPath(List.of());
    public static final JsonPath MEMBERS = new JsonPath(List.of(Step.ANY_KEY));
    public static final JsonPath ELEMENTS = new JsonPath(List.of(Step.ANY_INDEX));

    private static final Pattern STEP =
            Pattern.compile("\\.\"((?:[^\"\\\\]|\\\\.)*+)\"|\\.([^.\\[\"][^.\\[]*)|\\[(\\*|#?-?\\d{1,9})]");

    /**
     * One level of a path.
     *
     * @param key the member of an object that it leads to, if any
     * @param index the element of an array that it leads to, from 0 or, if negative, from the end; or {@link #NO_INDEX}
     * @param isWildcard whether it leads to all members, if it has a key, and otherwise to all elements
     */
    public record Step(@Nullable Binary key, int index, boolean isWildcard) {
        static final int NO_INDEX = Integer.MAX_VALUE;
        static final Step ANY_KEY = new Step(new Binary(new byte[0]), NO_INDEX, true);
        static final Step ANY_INDEX = new Step(null, 0, true);

        static Step ofKey(String key, int index) {
            return new Step(new Binary(Values.toBytes(key)), index, false);
        }
    }

    public static JsonPath ofIndex(long index) {
        return new JsonPath(List.of(new Step(null, (int) index == index ? (int) index : Step.NO_INDEX, false)));
    }

    /** Parses {@code $.items[0].sku} or the pointer {@code /items/0/sku}. Any other text is one key. */
    public static JsonPath parse(String text) {
        List<Step> steps = new ArrayList<>();
        if (text.startsWith("/")) {
            for (String part : text.substring(1).split("/", -1)) {
                steps.add(Step.ofKey(
                        part.replace("~1", "/").replace("~0", "~"),
                        part.matches("\\d{1,9}") ? Integer.parseInt(part) : Step.NO_INDEX));
            }
        } else if (text.equals("$") || text.startsWith("$.") || text.startsWith("$[")) {
            Matcher step = STEP.matcher(text);
            for (int at = 1; at < text.length(); at = step.end()) {
                if (!step.region(at, text.length()).lookingAt() || "**".equals(step.group(2))) {
                    throw new TenonException(
                            ErrorCode.INVALID_ARGUMENT,
                            ValueText.quoted(text)
                                    + " is not a JSON path; its steps are .key, .\"key\", .*, [0], [-1] and [*]");
                }
                steps.add(step(step));
            }
        } else {
            steps.add(Step.ofKey(text, Step.NO_INDEX));
        }
        if (steps.size() > JsonScanner.MAX_DEPTH) {
            throw new TenonException(
                    ErrorCode.LIMIT_EXCEEDED, "A JSON path cannot have more than " + JsonScanner.MAX_DEPTH + " steps");
        }
        return new JsonPath(List.copyOf(steps));
    }

    private static Step step(Matcher match) {
        if (match.group(1) != null) {
            return Step.ofKey(match.group(1).replaceAll("\\\\(.)", "$1"), Step.NO_INDEX);
        } else if (match.group(2) != null) {
            return match.group(2).equals("*") ? Step.ANY_KEY : Step.ofKey(match.group(2), Step.NO_INDEX);
        }
        return match.group(3).equals("*")
                ? Step.ANY_INDEX
                : new Step(null, Integer.parseInt(match.group(3).replace("#", "")), false);
    }

    public boolean hasWildcard() {
        return steps.stream().anyMatch(Step::isWildcard);
    }
}
