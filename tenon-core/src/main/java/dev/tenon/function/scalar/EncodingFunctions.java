package dev.tenon.function.scalar;

import static dev.tenon.function.FunctionDefinition.define;
import static dev.tenon.type.Type.BIGINT;
import static dev.tenon.type.Type.BLOB;
import static dev.tenon.type.Type.INTEGER;
import static dev.tenon.type.Type.VARCHAR;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.Arguments;
import dev.tenon.function.FunctionDefinition;
import dev.tenon.function.Kernel;
import dev.tenon.function.Signature;
import dev.tenon.function.text.TextBuilder;
import dev.tenon.function.text.Utf8;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Vector;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;

/** The functions for code points, hexadecimal encoding and message digests. */
public final class EncodingFunctions {
    private static final HexFormat LOWER_HEX = HexFormat.of();
    private static final HexFormat UPPER_HEX = HexFormat.of().withUpperCase();

    private EncodingFunctions() {}

    public static List<FunctionDefinition> definitions() {
        return List.of(
                define("ascii(text)", "The code point of the first character, or 0 for empty text.")
                        .overload(Signature.of(INTEGER, VARCHAR), EncodingFunctions::firstCodePoints),
                digest("sha1(text)", "SHA-1", 40),
                digest("sha256(text)", "SHA-256", 64),
                define("chr(code)", "The character with this code point.")
                        .overload(Signature.of(VARCHAR, BIGINT).failing(), EncodingFunctions::characters),
                digest("md5(text)", "MD5", 32),
                define("hex(value)", "The bytes of text or a blob, or an integer, in hexadecimal.")
                        .alias("to_hex")
                        .overload(Signature.of(VARCHAR, VARCHAR), EncodingFunctions::hexOfBytes)
                        .overload(Signature.of(VARCHAR, BLOB), EncodingFunctions::hexOfBytes)
                        .overload(Signature.of(VARCHAR, BIGINT), EncodingFunctions::hexOfIntegers));
    }

    private static Vector firstCodePoints(Arguments arguments) {
        BytesVector strings = arguments.bytes(0);
        long[] results = arguments.newLongs();
        for (int row = 0; row < strings.size(); row++) {
            int start = strings.starts()[row];
            int end = Utf8.skip(strings.data(), start, strings.ends()[row], 1);
            results[row] = start == end ? 0 : Utf8.codePoint(strings.data(), start, end);
        }
        return arguments.result(results);
    }

    private static Vector characters(Arguments arguments) {
        long[] codes = arguments.longs(0);
        TextBuilder text = arguments.newText();
        for (int row = 0; row < arguments.count(); row++) {
            long code = arguments.isNull(row) ? 0 : codes[row];
            if (code < 0
                    || code > Character.MAX_CODE_POINT
                    || (code >= Character.MIN_SURROGATE && code <= Character.MAX_SURROGATE)) {
                throw new TenonException(ErrorCode.INVALID_ARGUMENT, "No character has the code point " + code);
            }
            text.appendCodePoint((int) code).endRow();
        }
        return arguments.result(text);
    }

    private static FunctionDefinition digest(String usage, String algorithm, int digits) {
        Kernel kernel = arguments -> digests(arguments, newDigester(algorithm));
        return define(usage, "The " + algorithm + " digest of text or a blob, as " + digits + " hexadecimal digits.")
                .overload(Signature.of(VARCHAR, VARCHAR), kernel)
                .overload(Signature.of(VARCHAR, BLOB), kernel);
    }

    private static Vector digests(Arguments arguments, MessageDigest digester) {
        BytesVector strings = arguments.bytes(0);
        TextBuilder text = arguments.newText();
        for (int row = 0; row < strings.size(); row++) {
            arguments.cancellation().check();
            digester.update(strings.data(), strings.starts()[row], strings.length(row));
            byte[] digest = digester.digest();
            writeHex(digest, 0, digest.length, LOWER_HEX, text);
        }
        return arguments.result(text);
    }

    private static MessageDigest newDigester(String algorithm) {
        try {
            return MessageDigest.getInstance(algorithm);
        } catch (NoSuchAlgorithmException absent) {
            throw new TenonException(ErrorCode.UNSUPPORTED, algorithm + " is not available in this JVM", absent);
        }
    }

    private static Vector hexOfBytes(Arguments arguments) {
        BytesVector strings = arguments.bytes(0);
        TextBuilder text = arguments.newText();
        for (int row = 0; row < strings.size(); row++) {
            writeHex(strings.data(), strings.starts()[row], strings.ends()[row], UPPER_HEX, text);
        }
        return arguments.result(text);
    }

    private static void writeHex(byte[] data, int start, int end, HexFormat digits, TextBuilder text) {
        for (int at = start; at < end; at++) {
            text.append(digits.toHighHexDigit(data[at])).append(digits.toLowHexDigit(data[at]));
        }
        text.endRow();
    }

    private static Vector hexOfIntegers(Arguments arguments) {
        long[] values = arguments.longs(0);
        TextBuilder text = arguments.newText();
        for (int row = 0; row < arguments.count(); row++) {
            for (int shift = (63 - Long.numberOfLeadingZeros(values[row] | 1)) & ~3; shift >= 0; shift -= 4) {
                text.append(UPPER_HEX.toLowHexDigit((int) (values[row] >>> shift)));
            }
            text.endRow();
        }
        return arguments.result(text);
    }
}
