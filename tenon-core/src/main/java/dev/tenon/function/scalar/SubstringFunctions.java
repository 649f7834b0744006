package dev.tenon.function.scalar;

import static dev.tenon.function.FunctionDefinition.define;
import static dev.tenon.type.Type.BIGINT;
import static dev.tenon.type.Type.VARCHAR;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.Arguments;
import dev.tenon.function.FunctionDefinition;
import dev.tenon.function.Kernel;
import dev.tenon.function.Signature;
import dev.tenon.function.ValueText;
import dev.tenon.function.text.TextSearch;
import dev.tenon.function.text.Utf8;
import dev.tenon.vector.Bytes;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Vector;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The functions that return a substring of their first argument. The result points into the argument's bytes, and
 * copies none.
 */
public final class SubstringFunctions {
    /** Larger than any string's length, and small enough that the sum of two such numbers cannot overflow. */
    private static final long MAX_OFFSET = 1L << 40;

    private final Arguments arguments;
    private final BytesVector strings;
    private final byte[] data;
    private final int[] starts;
    private final int[] ends;

    private SubstringFunctions(Arguments arguments) {
        this.arguments = arguments;
        strings = arguments.bytes(0);
        data = strings.data();
        starts = arguments.scratch().ints(arguments.count());
        ends = arguments.scratch().ints(arguments.count());
    }

    public static List<FunctionDefinition> definitions() {
        Signature counted = Signature.of(VARCHAR, VARCHAR, BIGINT);
        Kernel substring = arguments -> new SubstringFunctions(arguments).substring();
        return List.of(
                define(
                                "substring(text, start [, length])",
                                "The characters from `start`, which counts from 1, or from the end if negative.")
                        .alias("substr")
                        .overload(counted, substring)
                        .overload(Signature.of(VARCHAR, VARCHAR, BIGINT, BIGINT), substring),
                define("left(text, n)", "The first `n` characters, or all but the last `-n`.")
                        .overload(counted, arguments -> new SubstringFunctions(arguments).edge(true)),
                define("right(text, n)", "The last `n` characters, or all but the first `-n`.")
                        .overload(counted, arguments -> new SubstringFunctions(arguments).edge(false)),
                trim("trim", "both ends", true, true),
                trim("ltrim", "the start", true, false),
                trim("rtrim", "the end", false, true),
                trimFrom("BOTH", true, true),
                trimFrom("LEADING", true, false),
                trimFrom("TRAILING", false, true),
                define(
                                "split_part(text, separator, n)",
                                "The `n`th field, from the end if negative; empty if there is none.")
                        .overload(
                                Signature.of(VARCHAR, VARCHAR, VARCHAR, BIGINT),
                                arguments -> new SubstringFunctions(arguments).splitPart()),
                define(
                                "substring_index(text, separator, n)",
                                "The text before the `n`th separator or, if `n` is negative, after the `-n`th from the end.")
                        .overload(
                                Signature.of(VARCHAR, VARCHAR, VARCHAR, BIGINT),
                                arguments -> new SubstringFunctions(arguments).substringIndex()));
    }

    private static FunctionDefinition trim(String name, String where, boolean atStart, boolean atEnd) {
        Kernel kernel = arguments -> new SubstringFunctions(arguments).trim(atStart, atEnd);
        return define(name + "(text [, characters])", "Removes spaces, or any of the characters, from " + where + ".")
                .overload(Signature.of(VARCHAR, VARCHAR), kernel)
                .overload(Signature.of(VARCHAR, VARCHAR, VARCHAR), kernel);
    }

    private static FunctionDefinition trimFrom(String side, boolean atStart, boolean atEnd) {
        return define(
                        "trim_" + side.toLowerCase(Locale.ROOT) + "(text, part)",
                        "`TRIM(" + side
                                + " part FROM text)`. Fails if the result depends on whether `part` is one string or a set of characters.")
                .overload(
                        Signature.of(VARCHAR, VARCHAR, VARCHAR).failing(),
                        arguments -> new SubstringFunctions(arguments).trimFrom(atStart, atEnd));
    }

    /**
     * The requested range of characters may extend past either end of the string. A negative length counts backward.
     */
    private Vector substring() {
        long[] offsets = arguments.longs(1);
        long[] lengths = arguments.arity() == 2 ? null : arguments.longs(2);
        for (int row = 0; row < strings.size(); row++) {
            int start = strings.starts()[row];
            int end = strings.ends()[row];
            long offset = clamp(offsets[row]);
            long anchor = offset < 0 ? Utf8.length(data, start, end) + offset : offset - 1;
            long other = lengths == null ? MAX_OFFSET : anchor + clamp(lengths[row]);
            long first = Math.max(0, Math.min(anchor, other));
            starts[row] = Utf8.skip(data, start, end, first);
            ends[row] = lengths == null ? end : Utf8.skip(data, starts[row], end, Math.max(anchor, other) - first);
        }
        return result();
    }

    private Vector edge(boolean isLeft) {
        long[] counts = arguments.longs(1);
        for (int row = 0; row < strings.size(); row++) {
            int start = strings.starts()[row];
            int end = strings.ends()[row];
            long count = clamp(counts[row]);
            boolean countsFromStart = count >= 0 ? isLeft : !isLeft;
            int cut = countsFromStart
                    ? Utf8.skip(data, start, end, Math.abs(count))
                    : Utf8.skipBack(data, start, end, Math.abs(count));
            starts[row] = isLeft ? start : cut;
            ends[row] = isLeft ? cut : end;
        }
        return result();
    }

    private Vector trim(boolean atStart, boolean atEnd) {
        BytesVector unwanted = arguments.arity() == 1 ? null : arguments.bytes(1);
        for (int row = 0; row < strings.size(); row++) {
            int start = strings.starts()[row];
            int end = strings.ends()[row];
            while (atStart && start < end && isUnwanted(start, Utf8.next(data, start, end), unwanted, row)) {
                start = Utf8.next(data, start, end);
            }
            while (atEnd && start < end && isUnwanted(Utf8.previous(data, start, end), end, unwanted, row)) {
                end = Utf8.previous(data, start, end);
            }
            starts[row] = start;
            ends[row] = end;
        }
        return result();
    }

    /**
     * {@code TRIM(part FROM text)}. MySQL removes copies of the whole part, while PostgreSQL and Spark remove any of
     * its characters. A row for which the two differ is an error.
     */
    private Vector trimFrom(boolean atStart, boolean atEnd) {
        Vector trimmed = trim(atStart, atEnd);
        BytesVector parts = arguments.bytes(1);
        for (int row = 0; row < strings.size(); row++) {
            int length = arguments.isNull(row) ? 0 : parts.length(row);
            int start = strings.starts()[row];
            int end = strings.ends()[row];
            while (atStart && length > 0 && end - start >= length && hasAt(start, parts, row)) {
                start += length;
            }
            while (atEnd && length > 0 && end - start >= length && hasAt(end - length, parts, row)) {
                end -= length;
            }
            if (length > 0 && end - start != ends[row] - starts[row]) {
                throw new TenonException(
                        ErrorCode.INVALID_ARGUMENT,
                        "TRIM of %s from %s differs between databases; write trim, ltrim or rtrim(text, characters) to remove any of the characters, or regexp_replace, as in regexp_replace(text, '(\\.csv)+$', ''), to remove them as one text"
                                .formatted(ValueText.quoted(parts.string(row)), ValueText.quoted(strings.string(row))));
            }
        }
        return trimmed;
    }

    private boolean hasAt(int place, BytesVector parts, int row) {
        return Bytes.equal(
                data, place, place + parts.length(row), parts.data(), parts.starts()[row], parts.ends()[row]);
    }

    private boolean isUnwanted(int start, int end, @Nullable BytesVector unwanted, int row) {
        if (unwanted == null) {
            return Character.getType(Utf8.codePoint(data, start, end)) == Character.SPACE_SEPARATOR;
        }
        arguments.cancellation().check();
        return TextSearch.indexOf(
                        unwanted.data(),
                        unwanted.starts()[row],
                        unwanted.ends()[row],
                        data,
                        start,
                        end,
                        arguments.cancellation())
                != TextSearch.ABSENT;
    }

    private Vector splitPart() {
        BytesVector separators = arguments.bytes(1);
        long[] numbers = arguments.longs(2);
        for (int row = 0; row < strings.size(); row++) {
            long number = numbers[row] >= 0 ? numbers[row] : seekField(separators, row, MAX_OFFSET) + numbers[row] + 1;
            if (number < 1 || seekField(separators, row, number) < number) {
                starts[row] = 0;
                ends[row] = 0;
            }
        }
        return result();
    }

    /** Sets the row's result to the field with this number, or to the last field, and returns that field's number. */
    private long seekField(BytesVector separators, int row, long number) {
        int end = strings.ends()[row];
        int start = strings.starts()[row];
        for (long field = 1; ; field++) {
            int stop = separators.length(row) == 0
                    ? Utf8.skip(data, start, end, 1)
                    : TextSearch.indexOf(data, start, end, separators, row, arguments.cancellation());
            boolean isLast = stop == TextSearch.ABSENT || stop == end;
            if (isLast || field == number) {
                starts[row] = start;
                ends[row] = isLast ? end : stop;
                return field;
            }
            start = stop + separators.length(row);
        }
    }

    private Vector substringIndex() {
        BytesVector separators = arguments.bytes(1);
        long[] counts = arguments.longs(2);
        for (int row = 0; row < strings.size(); row++) {
            starts[row] = strings.starts()[row];
            ends[row] = strings.ends()[row];
            if (counts[row] == 0 || separators.length(row) == 0) {
                ends[row] = starts[row];
            } else if (counts[row] > 0) {
                ends[row] = startOfSeparator(separators, row, counts[row]);
            } else {
                starts[row] = endOfSeparatorFromBack(separators, row, -clamp(counts[row]));
            }
        }
        return result();
    }

    /** Where the separator with this number starts, or the row's end if there are fewer. */
    private int startOfSeparator(BytesVector separators, int row, long number) {
        int end = strings.ends()[row];
        int from = strings.starts()[row];
        for (long seen = 1; ; seen++) {
            int found = TextSearch.indexOf(data, from, end, separators, row, arguments.cancellation());
            if (found == TextSearch.ABSENT || seen == number) {
                return found == TextSearch.ABSENT ? end : found;
            }
            from = found + separators.length(row);
        }
    }

    /** Where the separator with this number, counted from the back, ends; or the row's start if there are fewer. */
    private int endOfSeparatorFromBack(BytesVector separators, int row, long number) {
        int length = separators.length(row);
        long seen = 0;
        int at = strings.ends()[row] - length;
        while (at >= strings.starts()[row]) {
            arguments.cancellation().check();
            boolean found = hasAt(at, separators, row);
            if (found && ++seen == number) {
                return at + length;
            }
            at -= found ? length : 1;
        }
        return strings.starts()[row];
    }

    private Vector result() {
        return new BytesVector(strings.size(), data, starts, ends, arguments.nulls());
    }

    private static long clamp(long number) {
        return Math.max(-MAX_OFFSET, Math.min(MAX_OFFSET, number));
    }
}
