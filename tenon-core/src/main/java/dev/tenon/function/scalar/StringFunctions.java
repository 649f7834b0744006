package dev.tenon.function.scalar;

import static dev.tenon.function.FunctionDefinition.define;
import static dev.tenon.type.Type.BIGINT;
import static dev.tenon.type.Type.BLOB;
import static dev.tenon.type.Type.VARCHAR;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.Arguments;
import dev.tenon.function.FunctionDefinition;
import dev.tenon.function.Operand;
import dev.tenon.function.Signature;
import dev.tenon.function.nested.ListFunctions;
import dev.tenon.function.nested.ListSignatures;
import dev.tenon.function.text.TextBuilder;
import dev.tenon.function.text.TextSearch;
import dev.tenon.function.text.Utf8;
import dev.tenon.type.Type;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The functions that measure strings or build new ones. */
public final class StringFunctions {
    /** The error for {@code ||} between conditions, which the parser, the binder and the operator can each find. */
    public static final String CONCATENATION_IS_NOT_OR =
            "|| joins text here, and is not MySQL's OR; write OR, or concat(a, b) for text";

    private static final Signature TEXT = Signature.of(VARCHAR, VARCHAR);

    private StringFunctions() {}

    public static List<FunctionDefinition> definitions() {
        Signature padding = Signature.of(VARCHAR, VARCHAR, BIGINT, VARCHAR).failing();
        return List.of(
                define("a || b", "Joins two lists, two blobs, or any other two values as text. NULL if either is.")
                        .generic(ListSignatures::onLists, ListFunctions::concatenation)
                        .generic(StringFunctions::pair, site -> arguments -> concatenate(arguments, false)),
                define("concat(a, ...)", "Joins any values as text, leaving out NULLs.")
                        .handlingNulls()
                        .generic(operands -> texts(operands, 1), site -> arguments -> concatenate(arguments, false)),
                define("concat_ws(separator, a, ...)", "`concat` with a separator between the values.")
                        .handlingNulls()
                        .generic(operands -> texts(operands, 2), site -> arguments -> concatenate(arguments, true)),
                define("length(text)", "The number of characters, or of the elements of a list.")
                        .alias("len", "char_length", "character_length")
                        .overload(Signature.of(BIGINT, VARCHAR), StringFunctions::characterCounts)
                        .generic(ListFunctions::ofLength, ListFunctions::length),
                define("octet_length(text)", "The number of bytes in text, as UTF-8, or in a blob.")
                        .alias("strlen")
                        .overload(Signature.of(BIGINT, VARCHAR), StringFunctions::byteCounts)
                        .overload(Signature.of(BIGINT, BLOB), StringFunctions::byteCounts),
                define("lower(text)", "In lower case.")
                        .alias("lcase")
                        .overload(TEXT, arguments -> LetterCase.change(arguments, false)),
                define("upper(text)", "In upper case.")
                        .alias("ucase")
                        .overload(TEXT, arguments -> LetterCase.change(arguments, true)),
                define(
                                "initcap(text)",
                                "Each word with its first character in upper case and the rest in lower case. A word is a run of letters and digits.")
                        .overload(TEXT, StringFunctions::initcap),
                define("lpad(text, length, fill)", "Padded on the left, or truncated, to the length.")
                        .overload(padding, arguments -> pad(arguments, true)),
                define("rpad(text, length, fill)", "Padded on the right, or truncated, to the length.")
                        .overload(padding, arguments -> pad(arguments, false)),
                define("replace(text, old, new)", "With every `old` replaced by `new`.")
                        .overload(Signature.of(VARCHAR, VARCHAR, VARCHAR, VARCHAR), StringFunctions::replace),
                define(
                                "translate(text, from, to)",
                                "Replaces each character of `from` by the one at the same position in `to`, or removes it if `to` is shorter.")
                        .overload(Signature.of(VARCHAR, VARCHAR, VARCHAR, VARCHAR), StringFunctions::translate),
                define("error(message)", "Fails the statement with this message, as in a branch of `CASE`.")
                        .overload(Signature.of(Type.NULL, VARCHAR).failing(), StringFunctions::error),
                define("reverse(text)", "The characters in reverse order.").overload(TEXT, StringFunctions::reverse),
                define("repeat(text, n)", "The text repeated `n` times.")
                        .overload(Signature.of(VARCHAR, VARCHAR, BIGINT).failing(), StringFunctions::repeat));
    }

    private static Vector initcap(Arguments arguments) {
        BytesVector strings = arguments.bytes(0);
        byte[] data = strings.data();
        TextBuilder text = arguments.newText();
        for (int row = 0; row < strings.size(); row++) {
            int end = arguments.isNull(row) ? 0 : strings.ends()[row];
            boolean inWord = false;
            for (int at = strings.starts()[row]; at < end; at = Utf8.next(data, at, end)) {
                int character = Utf8.codePoint(data, at, Utf8.next(data, at, end));
                text.appendCodePoint(inWord ? Character.toLowerCase(character) : Character.toUpperCase(character));
                inWord = Character.isLetterOrDigit(character);
            }
            text.endRow();
        }
        return arguments.result(text);
    }

    private static @Nullable Signature pair(List<Operand> operands) {
        if (operands.size() != 2) {
            return null;
        }
        if (operands.stream().anyMatch(operand -> operand.type().equals(Type.BOOLEAN))
                && operands.stream().noneMatch(operand -> operand.type().equals(VARCHAR))) {
            throw new TenonException(ErrorCode.TYPE_MISMATCH, CONCATENATION_IS_NOT_OR);
        }
        boolean anyBlob = operands.stream().anyMatch(operand -> operand.type().equals(BLOB));
        Signature blobs = anyBlob ? Signature.of(BLOB, BLOB, BLOB).match(operands) : null;
        return blobs != null ? blobs : texts(operands, 2);
    }

    /** The signature for at least {@code fewest} values of any types, each cast to text. */
    static @Nullable Signature texts(List<Operand> operands, int fewest) {
        return operands.size() < fewest
                ? null
                : new Signature(Collections.nCopies(operands.size(), VARCHAR), VARCHAR, false);
    }

    private static Vector concatenate(Arguments arguments, boolean hasSeparator) {
        BytesVector[] parts =
                IntStream.range(0, arguments.arity()).mapToObj(arguments::bytes).toArray(BytesVector[]::new);
        TextBuilder text = arguments.newText();
        for (int row = 0; row < arguments.count(); row++) {
            boolean separates = false;
            for (int part = hasSeparator ? 1 : 0; part < parts.length; part++) {
                if (!parts[part].isNull(row)) {
                    if (separates) {
                        text.append(parts[0], row);
                    }
                    text.append(parts[part], row);
                    separates = hasSeparator;
                }
            }
            text.endRow();
        }
        return text.build(hasSeparator ? parts[0].nulls() : arguments.nulls());
    }

    private static Vector characterCounts(Arguments arguments) {
        BytesVector strings = arguments.bytes(0);
        long[] results = arguments.newLongs();
        for (int row = 0; row < strings.size(); row++) {
            results[row] = Utf8.length(strings.data(), strings.starts()[row], strings.ends()[row]);
        }
        return arguments.result(results);
    }

    private static Vector byteCounts(Arguments arguments) {
        BytesVector strings = arguments.bytes(0);
        long[] results = arguments.newLongs();
        for (int row = 0; row < strings.size(); row++) {
            results[row] = strings.length(row);
        }
        return arguments.result(results);
    }

    private static Vector pad(Arguments arguments, boolean atStart) {
        BytesVector strings = arguments.bytes(0);
        long[] lengths = arguments.longs(1);
        BytesVector fills = arguments.bytes(2);
        TextBuilder text = arguments.newText();
        for (int row = 0; row < strings.size(); row++) {
            long length = arguments.isNull(row) ? 0 : Math.max(0, lengths[row]);
            int start = strings.starts()[row];
            int end = Utf8.skip(strings.data(), start, strings.ends()[row], length);
            long missing = length - Utf8.length(strings.data(), start, end);
            fill(fills, row, atStart ? missing : 0, text);
            text.append(strings.data(), start, end);
            fill(fills, row, atStart ? 0 : missing, text);
            text.endRow();
        }
        return arguments.result(text);
    }

    private static void fill(BytesVector fills, int row, long characters, TextBuilder text) {
        if (characters == 0) {
            return;
        }
        int start = fills.starts()[row];
        int end = fills.ends()[row];
        int perFill = Utf8.length(fills.data(), start, end);
        if (perFill == 0) {
            throw new TenonException(ErrorCode.INVALID_ARGUMENT, "Cannot pad text with an empty fill");
        }
        text.appendCopies(fills, row, characters / perFill);
        text.append(fills.data(), start, Utf8.skip(fills.data(), start, end, characters % perFill));
    }

    private static Vector repeat(Arguments arguments) {
        BytesVector strings = arguments.bytes(0);
        long[] counts = arguments.longs(1);
        TextBuilder text = arguments.newText();
        for (int row = 0; row < strings.size(); row++) {
            if (!arguments.isNull(row) && strings.length(row) > 0 && counts[row] > 0) {
                text.appendCopies(strings, row, counts[row]);
            }
            text.endRow();
        }
        return arguments.result(text);
    }

    private static Vector replace(Arguments arguments) {
        BytesVector strings = arguments.bytes(0);
        BytesVector olds = arguments.bytes(1);
        BytesVector news = arguments.bytes(2);
        TextBuilder text = arguments.newText();
        for (int row = 0; row < strings.size(); row++) {
            int at = strings.starts()[row];
            int end = strings.ends()[row];
            while (olds.length(row) > 0 && !arguments.isNull(row)) {
                int place = TextSearch.indexOf(strings.data(), at, end, olds, row, arguments.cancellation());
                if (place == TextSearch.ABSENT) {
                    break;
                }
                text.append(strings.data(), at, place).append(news, row);
                at = place + olds.length(row);
            }
            text.append(strings.data(), at, end).endRow();
        }
        return arguments.result(text);
    }

    private static Vector translate(Arguments arguments) {
        BytesVector strings = arguments.bytes(0);
        BytesVector from = arguments.bytes(1);
        BytesVector to = arguments.bytes(2);
        byte[] data = strings.data();
        TextBuilder text = arguments.newText();
        for (int row = 0; row < strings.size(); row++) {
            int end = arguments.isNull(row) ? 0 : strings.ends()[row];
            int at = strings.starts()[row];
            while (at < end) {
                arguments.cancellation().check();
                int next = Utf8.next(data, at, end);
                int found = TextSearch.indexOf(
                        from.data(), from.starts()[row], from.ends()[row], data, at, next, arguments.cancellation());
                if (found == TextSearch.ABSENT) {
                    text.append(data, at, next);
                } else {
                    int position = Utf8.length(from.data(), from.starts()[row], found);
                    int start = Utf8.skip(to.data(), to.starts()[row], to.ends()[row], position);
                    text.append(to.data(), start, Utf8.skip(to.data(), start, to.ends()[row], 1));
                }
                at = next;
            }
            text.endRow();
        }
        return arguments.result(text);
    }

    private static Vector reverse(Arguments arguments) {
        BytesVector strings = arguments.bytes(0);
        TextBuilder text = arguments.newText();
        for (int row = 0; row < strings.size(); row++) {
            int start = strings.starts()[row];
            int end = strings.ends()[row];
            while (end > start) {
                int previous = Utf8.previous(strings.data(), start, end);
                text.append(strings.data(), previous, end);
                end = previous;
            }
            text.endRow();
        }
        return arguments.result(text);
    }

    private static Vector error(Arguments arguments) {
        for (int row = 0; row < arguments.count(); row++) {
            if (!arguments.isNull(row)) {
                throw new TenonException(
                        ErrorCode.INVALID_ARGUMENT, arguments.bytes(0).string(row));
            }
        }
        return Vectors.repeat(Type.NULL, null, arguments.count(), arguments.scratch());
    }
}
