package dev.tenon.function.scalar;

import static dev.tenon.function.FunctionDefinition.define;
import static dev.tenon.type.Type.BIGINT;
import static dev.tenon.type.Type.VARCHAR;

import dev.tenon.error.Cancellation;
import dev.tenon.function.Arguments;
import dev.tenon.function.FunctionDefinition;
import dev.tenon.function.Signature;
import dev.tenon.function.text.TextBuilder;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Vector;
import java.util.List;

/** Functions that work on each row's text as a Java string, for want of a use that needs them faster. */
public final class WordFunctions {
    /** Computes the text of one row that is not NULL. */
    @FunctionalInterface
    interface RowText {
        String at(int row);
    }

    private WordFunctions() {}

    public static List<FunctionDefinition> definitions() {
        return List.of(
                define("initcap(text)", "Each run of letters and digits with only its first in upper case.")
                        .overload(Signature.of(VARCHAR, VARCHAR), WordFunctions::initcap),
                define(
                                "translate(text, from, to)",
                                "Each character of `from` replaced by that of `to` in the same place, or removed.")
                        .overload(Signature.of(VARCHAR, VARCHAR, VARCHAR, VARCHAR), WordFunctions::translate),
                define(
                                "substring_index(text, separator, n)",
                                "What is before the `n`th separator, or after the `-n`th from the end.")
                        .overload(Signature.of(VARCHAR, VARCHAR, VARCHAR, BIGINT), WordFunctions::substringIndex));
    }

    static Vector eachRow(Arguments arguments, RowText function) {
        TextBuilder text = arguments.newText();
        for (int row = 0; row < arguments.count(); row++) {
            arguments.cancellation().check();
            text.append(arguments.isNull(row) ? "" : function.at(row)).endRow();
        }
        return arguments.result(text);
    }

    private static Vector initcap(Arguments arguments) {
        BytesVector strings = arguments.bytes(0);
        return eachRow(arguments, row -> {
            StringBuilder result = new StringBuilder();
            boolean inWord = false;
            for (int character : strings.string(row).codePoints().toArray()) {
                result.appendCodePoint(inWord ? Character.toLowerCase(character) : Character.toUpperCase(character));
                inWord = Character.isLetterOrDigit(character);
            }
            return result.toString();
        });
    }

    private static Vector translate(Arguments arguments) {
        BytesVector strings = arguments.bytes(0);
        BytesVector froms = arguments.bytes(1);
        BytesVector tos = arguments.bytes(2);
        return eachRow(
                arguments,
                row -> translate(
                        strings.string(row),
                        froms.string(row),
                        tos.string(row).codePoints().toArray(),
                        arguments.cancellation()));
    }

    private static String translate(String text, String from, int[] to, Cancellation cancellation) {
        StringBuilder result = new StringBuilder();
        for (int character : text.codePoints().toArray()) {
            cancellation.check();
            int index = from.indexOf(character);
            if (index < 0) {
                result.appendCodePoint(character);
            } else if (from.codePointCount(0, index) < to.length) {
                result.appendCodePoint(to[from.codePointCount(0, index)]);
            }
        }
        return result.toString();
    }

    private static Vector substringIndex(Arguments arguments) {
        BytesVector strings = arguments.bytes(0);
        BytesVector separators = arguments.bytes(1);
        long[] counts = arguments.longs(2);
        return eachRow(arguments, row -> substringIndex(strings.string(row), separators.string(row), counts[row]));
    }

    private static String substringIndex(String text, String separator, long count) {
        if (count == 0 || separator.isEmpty()) {
            return "";
        }
        int width = separator.length();
        int place = count > 0 ? -width : text.length();
        for (long left = count; left != 0; left -= Long.signum(count)) {
            place = count > 0 ? text.indexOf(separator, place + width) : text.lastIndexOf(separator, place - width);
            if (place < 0) {
                return text;
            }
        }
        return count > 0 ? text.substring(0, place) : text.substring(place + width);
    }
}
