package dev.tenon.function.cast;

import static dev.tenon.type.Type.VARCHAR;

import dev.tenon.function.Arguments;
import dev.tenon.function.FunctionDefinition;
import dev.tenon.function.Signature;
import dev.tenon.function.text.TextBuilder;
import dev.tenon.function.text.Utf8;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Vector;
import java.util.HexFormat;
import java.util.List;

/** Parses UUIDs from text: 32 hexadecimal digits in either case, with optional hyphens and braces. */
public final class Uuids {
    /** The name of the function that rewrites a UUID in canonical form, and leaves other text unchanged. */
    public static final String NORMALIZE = "normalize_uuid";

    private static final int DIGITS = 32;

    /** Bit {@code i} is set if a hyphen precedes digit {@code i} in the canonical form. */
    private static final int HYPHENS = (1 << 8) | (1 << 12) | (1 << 16) | (1 << 20);

    private Uuids() {}

    public static List<FunctionDefinition> definitions() {
        return List.of(FunctionDefinition.define(
                        NORMALIZE + "(text)", "A UUID in lower case and with its hyphens; any other text as it is.")
                .overload(Signature.of(VARCHAR, VARCHAR), Uuids::normalize));
    }

    static Vector parse(BytesVector text, CastContext cast) {
        TextBuilder uuids = new TextBuilder(text.size(), cast.scratch());
        for (int row = 0; row < text.size(); row++) {
            if (!append(text, row, uuids)) {
                cast.reject(row);
            }
            uuids.endRow();
        }
        return uuids.build(cast.nulls());
    }

    private static Vector normalize(Arguments arguments) {
        BytesVector text = arguments.bytes(0);
        TextBuilder normalized = arguments.newText();
        for (int row = 0; row < arguments.count(); row++) {
            if (!append(text, row, normalized)) {
                normalized.append(text, row);
            }
            normalized.endRow();
        }
        return arguments.result(normalized);
    }

    /** Appends the canonical form. Returns false, and appends nothing, if the row is not a UUID. */
    private static boolean append(BytesVector text, int row, TextBuilder target) {
        byte[] data = text.data();
        int start = Utf8.skipSpace(data, text.starts()[row], text.ends()[row]);
        int end = Utf8.skipSpaceBack(data, start, text.ends()[row]);
        if (end - start > DIGITS && data[start] == '{' && data[end - 1] == '}') {
            start++;
            end--;
        }
        if (!isUuid(data, start, end)) {
            return false;
        }
        for (int at = start, digit = 0; at < end; at++) {
            if (data[at] != '-') {
                if ((HYPHENS >>> digit++ & 1) != 0) {
                    target.append('-');
                }
                target.appendByte(Character.toLowerCase(data[at]));
            }
        }
        return true;
    }

    /** As in PostgreSQL, a hyphen may follow any group of four digits but the last. */
    private static boolean isUuid(byte[] data, int start, int end) {
        int digits = 0;
        for (int at = start; at < end; at++) {
            if (HexFormat.isHexDigit(data[at])) {
                digits++;
            } else if (data[at] != '-' || digits % 4 != 0 || at == start || at == end - 1 || data[at - 1] == '-') {
                return false;
            }
        }
        return digits == DIGITS;
    }
}
