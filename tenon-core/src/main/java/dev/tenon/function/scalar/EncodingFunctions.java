package dev.tenon.function.scalar;

import static dev.tenon.function.FunctionDefinition.define;
import static dev.tenon.type.Type.BIGINT;
import static dev.tenon.type.Type.BLOB;
import static dev.tenon.type.Type.INTEGER;
import static dev.tenon.type.Type.VARCHAR;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.Arguments;
import dev.tenon.function.CallSite;
import dev.tenon.function.FunctionDefinition;
import dev.tenon.function.Kernel;
import dev.tenon.function.Operand;
import dev.tenon.function.Signature;
import dev.tenon.function.ValueText;
import dev.tenon.function.text.TextBuilder;
import dev.tenon.function.text.Utf8;
import dev.tenon.type.Type;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.Keys;
import dev.tenon.vector.Vector;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The functions for code points, encodings, hashes and message digests. */
public final class EncodingFunctions {
    private static final HexFormat LOWER_HEX = HexFormat.of();
    private static final HexFormat UPPER_HEX = HexFormat.of().withUpperCase();

    private static final Pattern MARKS = Pattern.compile("\\p{M}");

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
                define(
                                "hash(a, ...)",
                                "A hash of any values, as a `BIGINT` that is not negative. It may change between releases.")
                        .handlingNulls()
                        .generic(EncodingFunctions::hashSignature, site -> arguments -> hashes(site, arguments)),
                recoding(
                                "unhex(text)",
                                "The blob that these hexadecimal digits stand for.",
                                BLOB,
                                VARCHAR,
                                digits -> LOWER_HEX.parseHex("0".repeat(digits.length % 2) + new String(digits, UTF_8)))
                        .alias("from_hex"),
                recoding(
                                "to_base64(blob)",
                                "The bytes in Base64.",
                                VARCHAR,
                                BLOB,
                                bytes -> Base64.getEncoder().encode(bytes))
                        .alias("base64"),
                recoding(
                                "from_base64(text)",
                                "The blob that Base64 stands for.",
                                BLOB,
                                VARCHAR,
                                text -> Base64.getDecoder().decode(text))
                        .alias("unbase64"),
                recoding("encode(text)", "The text as a blob of UTF-8.", BLOB, VARCHAR, text -> text),
                recoding("decode(blob)", "The text of a blob of UTF-8.", VARCHAR, BLOB, EncodingFunctions::requireUtf8),
                recoding(
                        "url_encode(text)",
                        "The text escaped for a part of a URL.",
                        VARCHAR,
                        VARCHAR,
                        onText(text -> URLEncoder.encode(text, UTF_8)
                                .replace("+", "%20")
                                .replace("*", "%2A")
                                .replace("%7E", "~"))),
                recoding(
                        "url_decode(text)",
                        "The text with its `%` escapes undone.",
                        VARCHAR,
                        VARCHAR,
                        text -> requireUtf8(
                                URLDecoder.decode(new String(text, ISO_8859_1).replace("+", "%2B"), ISO_8859_1)
                                        .getBytes(ISO_8859_1))),
                recoding(
                        "nfc_normalize(text)",
                        "The text in Unicode's composed normal form.",
                        VARCHAR,
                        VARCHAR,
                        onText(text -> Normalizer.normalize(text, Normalizer.Form.NFC))),
                recoding(
                        "strip_accents(text)",
                        "The text without accents and other combining marks.",
                        VARCHAR,
                        VARCHAR,
                        onText(text -> Normalizer.normalize(
                                MARKS.matcher(Normalizer.normalize(text, Normalizer.Form.NFD))
                                        .replaceAll(""),
                                Normalizer.Form.NFC))),
                define("hex(value)", "The bytes of text or a blob, or an integer, in hexadecimal.")
                        .alias("to_hex")
                        .overload(Signature.of(VARCHAR, VARCHAR), EncodingFunctions::hexOfBytes)
                        .overload(Signature.of(VARCHAR, BLOB), EncodingFunctions::hexOfBytes)
                        .overload(Signature.of(VARCHAR, BIGINT), EncodingFunctions::hexOfIntegers));
    }

    private static @Nullable Signature hashSignature(List<Operand> operands) {
        return operands.isEmpty()
                ? null
                : new Signature(operands.stream().map(Operand::type).toList(), BIGINT, false);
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

    private static Vector hashes(CallSite site, Arguments arguments) {
        long[] hashes = Hashing.rows(
                IntStream.range(0, site.arity())
                        .mapToObj(index ->
                                Keys.canonical(site.parameter(index), arguments.vector(index), arguments.scratch()))
                        .toList(),
                arguments.count(),
                arguments.scratch());
        long[] results = arguments.newLongs();
        for (int row = 0; row < arguments.count(); row++) {
            results[row] = Hashing.mix(hashes[row] + Hashing.GOLDEN) >>> 1;
        }
        return arguments.result(results);
    }
    /** A function from bytes to bytes. It refuses bad input with an {@link IllegalArgumentException}. */
    private static FunctionDefinition recoding(
            String usage, String description, Type result, Type parameter, UnaryOperator<byte[]> function) {
        return define(usage, description)
                .overload(Signature.of(result, parameter).failing(), arguments -> {
                    BytesVector values = arguments.bytes(0);
                    TextBuilder text = arguments.newText();
                    for (int row = 0; row < values.size(); row++) {
                        try {
                            byte[] bytes = arguments.isNull(row)
                                    ? new byte[0]
                                    : function.apply(Arrays.copyOfRange(
                                            values.data(), values.starts()[row], values.ends()[row]));
                            text.append(bytes, 0, bytes.length).endRow();
                        } catch (IllegalArgumentException malformed) {
                            throw new TenonException(
                                    ErrorCode.INVALID_ARGUMENT,
                                    usage + " cannot take " + ValueText.quoted(values.string(row)) + ": "
                                            + malformed.getMessage(),
                                    malformed);
                        }
                    }
                    return arguments.result(text);
                });
    }

    private static UnaryOperator<byte[]> onText(UnaryOperator<String> function) {
        return bytes -> function.apply(new String(bytes, UTF_8)).getBytes(UTF_8);
    }

    private static byte[] requireUtf8(byte[] bytes) {
        if (!Arrays.equals(new String(bytes, UTF_8).getBytes(UTF_8), bytes)) {
            throw new IllegalArgumentException("it is not UTF-8");
        }
        return bytes;
    }
}
