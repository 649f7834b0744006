package dev.tenon.function.json;

import dev.tenon.vector.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * The text of a document around the values that a path does not pass through: the keys and punctuation of the objects and arrays on the path.
 * The rows of a column mostly share it, so the next row is first compared with it, and only its values are scanned. Mison speculates likewise.
 */
final class JsonTemplate {
    private static final int MAX_VALUES = 256;

    /** A miss costs about what a hit saves, so a template that mostly misses is given up. */
    private static final int SPARE_MISSES = 8;

    private final byte[] data;

    /** The start of the document, the start and end of each value, and the end of the document. */
    private final int[] bounds = new int[2 * MAX_VALUES + 2];

    private final int[] depths = new int[MAX_VALUES];
    private final int[] steps = new int[MAX_VALUES];
    private @Nullable JsonPath path;
    private int size;
    private int credit = SPARE_MISSES;

    JsonTemplate(byte[] data) {
        this.data = data;
    }

    /** Starts to record a document, after it has missed. */
    void start(int start) {
        credit -= path == null ? 0 : 1;
        path = null;
        bounds[0] = start;
        size = 0;
    }

    /** Records a value, with the depth and step that it was scanned with. */
    void add(int start, int end, int depth, int step) {
        if (size < MAX_VALUES) {
            bounds[2 * size + 1] = start;
            bounds[2 * size + 2] = end;
            depths[size] = depth;
            steps[size] = step;
        }
        size++;
    }

    /** Ends a document that has turned out to be valid. */
    void finish(int end, JsonPath followed) {
        if (credit > 0 && size <= MAX_VALUES && !followed.hasWildcard()) {
            bounds[2 * size + 1] = end;
            path = followed;
        } else {
            credit = 0;
        }
    }

    /** Whether the document is valid and has this text around its values. The scanner then has found what the path leads to. */
    boolean matches(int start, int end, JsonPath wanted, JsonScanner scanner) {
        if (!wanted.equals(path)) {
            return false;
        }
        int at = text(0, start, end);
        for (int value = 0; value < size && at != JsonScanner.FAILED; value++) {
            at = scanner.value(at, depths[value], steps[value], 0, 0);
            at = at == JsonScanner.FAILED ? at : text(value + 1, at, end);
        }
        credit += at == end ? 1 : 0;
        return at == end;
    }

    /** Passes the text that comes before a value, or after the last. */
    private int text(int value, int at, int end) {
        int after = at + bounds[2 * value + 1] - bounds[2 * value];
        return after <= end && Bytes.equal(data, bounds[2 * value], bounds[2 * value + 1], data, at, after)
                ? after
                : JsonScanner.FAILED;
    }
}
