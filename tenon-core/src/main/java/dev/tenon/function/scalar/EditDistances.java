package dev.tenon.function.scalar;

import static dev.tenon.function.FunctionDefinition.define;
import static dev.tenon.type.Type.BIGINT;
import static dev.tenon.type.Type.DOUBLE;
import static dev.tenon.type.Type.VARCHAR;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.Arguments;
import dev.tenon.function.FunctionDefinition;
import dev.tenon.function.Signature;
import dev.tenon.function.text.Utf8;
import dev.tenon.type.Type;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** The functions that measure how alike two strings are. They compare code points, and case counts. */
public final class EditDistances {
    /** Winkler's bonus for each character of a common prefix, up to this length, for strings that are at least this similar. */
    private static final double PREFIX_WEIGHT = 0.1;

    private static final int MAX_PREFIX = 4;
    private static final double BONUS_THRESHOLD = 0.7;
    private final Arguments arguments;
    private final int[] a;
    private final int[] b;
    /** Rows of a table of distances, or the flags of matched characters. */
    private final int[][] work;

    private int aLength;
    private int bLength;

    private EditDistances(Arguments arguments) {
        this.arguments = arguments;
        int longest = 0;
        for (int index = 0; index < 2; index++) {
            BytesVector strings = arguments.bytes(index);
            for (int row = 0; row < strings.size(); row++) {
                longest = Math.max(longest, strings.length(row));
            }
        }
        Scratch scratch = arguments.scratch();
        a = scratch.ints(longest);
        b = scratch.ints(longest);
        work = new int[][] {
            scratch.ints(longest + 2), scratch.ints(longest + 2), scratch.ints(longest + 2), scratch.ints(longest + 2)
        };
    }

    public static List<FunctionDefinition> definitions() {
        return List.of(
                measure(
                                "levenshtein",
                                "The fewest insertions, deletions and replacements that turn one text into the other.",
                                BIGINT,
                                EditDistances::levenshtein)
                        .alias("editdist3"),
                measure(
                        "damerau_levenshtein",
                        "The same, where swapping two neighbours is one step too.",
                        BIGINT,
                        EditDistances::damerauLevenshtein),
                measure(
                                "hamming",
                                "The number of positions at which two texts of one length differ.",
                                BIGINT,
                                EditDistances::hamming)
                        .alias("mismatches"),
                measure(
                        "jaccard",
                        "The share of the distinct characters of either text that both have.",
                        DOUBLE,
                        EditDistances::jaccard),
                measure("jaro_similarity", "Jaro's similarity, from 0 to 1.", DOUBLE, EditDistances::jaro),
                measure(
                        "jaro_winkler_similarity",
                        "Jaro's similarity, with a bonus for a common prefix.",
                        DOUBLE,
                        EditDistances::jaroWinkler));
    }

    private static FunctionDefinition measure(
            String name, String description, Type result, ToDoubleFunction<EditDistances> measure) {
        return define(name + "(a, b)", description)
                .overload(
                        Signature.of(result, VARCHAR, VARCHAR).failingIf(name.equals("hamming")),
                        arguments -> new EditDistances(arguments).apply(result, measure));
    }

    private Vector apply(Type result, ToDoubleFunction<EditDistances> measure) {
        BytesVector firsts = arguments.bytes(0);
        BytesVector seconds = arguments.bytes(1);
        double[] similarities = arguments.newDoubles();
        long[] distances = arguments.newLongs();
        for (int row = 0; row < arguments.count(); row++) {
            aLength = arguments.isNull(row) ? 0 : decode(firsts, row, a);
            bLength = arguments.isNull(row) ? 0 : decode(seconds, row, b);
            similarities[row] = measure.applyAsDouble(this);
            distances[row] = (long) similarities[row];
        }
        return result.equals(DOUBLE) ? arguments.result(similarities) : arguments.result(distances);
    }

    private static int decode(BytesVector strings, int row, int[] codePoints) {
        int length = 0;
        int end = strings.ends()[row];
        for (int at = strings.starts()[row]; at < end; at = Utf8.next(strings.data(), at, end)) {
            codePoints[length++] = Utf8.codePoint(strings.data(), at, Utf8.next(strings.data(), at, end));
        }
        return length;
    }

    private int levenshtein() {
        int[] costs = work[0];
        for (int j = 0; j <= bLength; j++) {
            costs[j] = j;
        }
        for (int i = 0; i < aLength; i++) {
            arguments.cancellation().check();
            int diagonal = costs[0]++;
            for (int j = 0; j < bLength; j++) {
                int replacing = diagonal + (a[i] == b[j] ? 0 : 1);
                diagonal = costs[j + 1];
                costs[j + 1] = Math.min(replacing, Math.min(costs[j], diagonal) + 1);
            }
        }
        return costs[bLength];
    }
    /**
     * Zhao and Sahni's algorithm in linear space: a swap pays only if its characters are neighbours in one of the strings. The cost
     * of prefixes {@code i} and {@code j} is at index {@code j + 1} of row {@code i}.
     */
    private int damerauLevenshtein() {
        int far = aLength + bLength;
        int[] current = work[0];
        int[] previous = work[1];
        int[] beforeMatch = work[2];
        int[] matchRow = work[3];
        for (int j = 0; j <= bLength + 1; j++) {
            current[j] = j == 0 ? far : j - 1;
            previous[j] = far;
            beforeMatch[j] = far;
            matchRow[j] = 0;
        }
        for (int i = 1; i <= aLength; i++) {
            arguments.cancellation().check();
            int[] recycled = previous;
            previous = current;
            current = recycled;
            int matchColumn = 0;
            int beforeMatchInRow = far;
            int twoRowsUp = current[1];
            current[1] = i;
            for (int j = 1; j <= bLength; j++) {
                boolean matches = a[i - 1] == b[j - 1];
                int cost = Math.min(previous[j] + (matches ? 0 : 1), Math.min(current[j], previous[j + 1]) + 1);
                if (matches) {
                    matchColumn = j;
                    matchRow[j] = i;
                    beforeMatch[j] = previous[j - 1];
                    beforeMatchInRow = twoRowsUp;
                } else if (matchColumn > 0 && matchRow[j] > 0 && j - matchColumn == 1) {
                    cost = Math.min(cost, beforeMatch[j] + i - matchRow[j]);
                } else if (matchColumn > 0 && matchRow[j] > 0 && i - matchRow[j] == 1) {
                    cost = Math.min(cost, beforeMatchInRow + j - matchColumn);
                }
                twoRowsUp = current[j + 1];
                current[j + 1] = cost;
            }
        }
        return current[bLength + 1];
    }

    private int hamming() {
        if (aLength != bLength) {
            throw new TenonException(
                    ErrorCode.INVALID_ARGUMENT,
                    "hamming takes texts of one length, not of " + aLength + " and " + bLength + " characters");
        }
        int differences = 0;
        for (int i = 0; i < aLength; i++) {
            differences += a[i] == b[i] ? 0 : 1;
        }
        return differences;
    }

    private double jaccard() {
        Arrays.sort(a, 0, aLength);
        Arrays.sort(b, 0, bLength);
        int shared = 0;
        int all = 0;
        int i = 0;
        int j = 0;
        while (i < aLength || j < bLength) {
            int least = Math.min(i < aLength ? a[i] : Integer.MAX_VALUE, j < bLength ? b[j] : Integer.MAX_VALUE);
            shared += i < aLength && j < bLength && a[i] == b[j] ? 1 : 0;
            all++;
            while (i < aLength && a[i] == least) {
                i++;
            }
            while (j < bLength && b[j] == least) {
                j++;
            }
        }
        return all == 0 ? 0 : (double) shared / all;
    }

    private double jaro() {
        int[] matched = work[0];
        int[] isTaken = work[1];
        Arrays.fill(isTaken, 0, bLength, 0);
        int window = Math.max(0, Math.max(aLength, bLength) / 2 - 1);
        int matches = 0;
        for (int i = 0; i < aLength; i++) {
            arguments.cancellation().check();
            for (int j = Math.max(0, i - window); j < Math.min(bLength, i + window + 1); j++) {
                if (isTaken[j] == 0 && a[i] == b[j]) {
                    isTaken[j] = 1;
                    matched[matches++] = a[i];
                    break;
                }
            }
        }
        int misplaced = 0;
        int next = 0;
        for (int j = 0; j < bLength; j++) {
            misplaced += isTaken[j] == 1 && matched[next++] != b[j] ? 1 : 0;
        }
        int transpositions = misplaced / 2;
        double m = matches;
        return matches == 0 ? 0 : (m / aLength + m / bLength + (m - transpositions) / m) / 3;
    }

    private double jaroWinkler() {
        double similarity = jaro();
        int prefix = 0;
        while (prefix < Math.min(MAX_PREFIX, Math.min(aLength, bLength)) && a[prefix] == b[prefix]) {
            prefix++;
        }
        return similarity > BONUS_THRESHOLD ? similarity + prefix * PREFIX_WEIGHT * (1 - similarity) : similarity;
    }
}
