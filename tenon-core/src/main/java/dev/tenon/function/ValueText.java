package dev.tenon.function;

import static java.util.Objects.requireNonNull;

import dev.tenon.function.datetime.Infinities;
import dev.tenon.function.datetime.IntervalText;
import dev.tenon.function.datetime.Nanoseconds;
import dev.tenon.function.datetime.TemporalText;
import dev.tenon.function.datetime.ZoneConverter;
import dev.tenon.function.text.FloatingText;
import dev.tenon.function.text.LiteralWriter;
import dev.tenon.function.text.TextBuilder;
import dev.tenon.type.Int128;
import dev.tenon.type.Interval;
import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import dev.tenon.type.TypeKind;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.DoubleVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import dev.tenon.vector.WideVector;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;

/** Formats values as text, for {@code CAST(x AS VARCHAR)} and for error messages. */
public final class ValueText {
    /** An error message shows no more characters of a value than this. */
    private static final int MAX_QUOTED_LENGTH = 100;

    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private ValueText() {}

    public static String format(Type type, Object value, ZoneId zone) {
        if (value instanceof String text) {
            return text;
        }
        return format(type, Vectors.of(type, List.of(value)), zone, Scratch.HEAP)
                .string(0);
    }

    /** One row's value as an error message shows it. */
    public static String describe(Type type, Vector vector, int row) {
        String text = format(type, requireNonNull(Vectors.get(type, vector, row)), ZoneOffset.UTC);
        return type.isNumeric() || type.kind() == TypeKind.DECFLOAT ? text : quoted(text);
    }

    public static String quoted(String text) {
        boolean isLong = text.codePointCount(0, text.length()) > MAX_QUOTED_LENGTH;
        return "'" + (isLong ? text.substring(0, text.offsetByCodePoints(0, MAX_QUOTED_LENGTH)) + "..." : text) + "'";
    }

    public static BytesVector format(Type type, Vector values, ZoneId zoneId, Scratch scratch) {
        if (type.isNested()) {
            return new LiteralWriter(zoneId, scratch).format(type, values);
        }
        Vector readable = type.storage() == Storage.BYTES ? BytesVector.of(values, scratch) : values;
        RowWriter writer = writerFor(type, readable, new ZoneConverter(zoneId));
        TextBuilder text = new TextBuilder(values.size(), scratch);
        boolean[] nulls = values.nulls();
        for (int row = 0; row < values.size(); row++) {
            if (nulls == null || !nulls[row]) {
                writer.write(row, text);
            }
            text.endRow();
        }
        return text.build(nulls);
    }

    /** Appends the text of one non-NULL row. */
    @FunctionalInterface
    private interface RowWriter {
        void write(int row, TextBuilder text);
    }

    private static RowWriter writerFor(Type type, Vector values, ZoneConverter zone) {
        return switch (type.kind()) {
            case NULL -> (row, text) -> text.appendAscii("NULL");
            case BOOLEAN -> (row, text) -> text.appendAscii(low(values, row) == 0 ? "false" : "true");
            case TINYINT, SMALLINT, INTEGER, BIGINT, HUGEINT, DECIMAL ->
                (row, text) -> writeExact(type, high(values, row), low(values, row), text);
            case FLOAT, DOUBLE ->
                (row, text) ->
                        FloatingText.write(((DoubleVector) values).values()[row], type.kind() == TypeKind.FLOAT, text);
            case DECFLOAT -> (row, text) -> DecFloat.write((BytesVector) values, row, text);
            case LIST, STRUCT, MAP -> throw type.unexpectedIn("the text of a scalar");
            case VARCHAR, UUID, JSON -> (row, text) -> text.append((BytesVector) values, row);
            case BLOB -> (row, text) -> writeBlob((BytesVector) values, row, text);
            case DATE -> (row, text) -> TemporalText.writeDate(low(values, row), text);
            case TIME, TIMESTAMP, TIMESTAMP_TZ -> (row, text) -> writeTemporal(type, low(values, row), 0, zone, text);
            case TIME_NS, TIMESTAMP_NS, TIMESTAMP_NS_TZ ->
                (row, text) -> {
                    long micros = Nanoseconds.micros(high(values, row), low(values, row));
                    writeTemporal(type, micros, low(values, row) - micros * Nanoseconds.PER_MICRO, zone, text);
                };
            case INTERVAL ->
                (row, text) -> IntervalText.write(
                        Interval.monthsOf(high(values, row)),
                        Interval.daysOf(high(values, row)),
                        low(values, row),
                        text);
        };
    }

    private static long low(Vector integers, int row) {
        return integers instanceof WideVector wide ? wide.low()[row] : ((LongVector) integers).values()[row];
    }

    private static long high(Vector integers, int row) {
        return integers instanceof WideVector wide ? wide.high()[row] : low(integers, row) >> 63;
    }

    private static void writeTemporal(Type type, long micros, long nanos, ZoneConverter zone, TextBuilder text) {
        if (type.isTime()) {
            TemporalText.writeTime(micros, nanos, text);
        } else if (Infinities.isInfiniteTimestamp(micros)) {
            text.appendAscii(Infinities.text(micros));
        } else if (type.hasTimeZone()) {
            TemporalText.writeTimestamp(zone.toWallClock(micros), nanos, text);
            TemporalText.writeOffset(zone.offsetAt(micros), text);
        } else {
            TemporalText.writeTimestamp(micros, nanos, text);
        }
    }

    private static void writeExact(Type type, long high, long low, TextBuilder text) {
        if (Int128.fitsLong(high, low)) {
            text.appendNumber(low, fewestDigits(type));
        } else {
            String digits = Int128.toBigInteger(high, low).abs().toString();
            text.appendAscii(high < 0 ? "-" : "")
                    .appendAscii("0".repeat(Math.max(0, fewestDigits(type) - digits.length())))
                    .appendAscii(digits);
        }
        if (type.scale() > 0) {
            text.insertPoint(type.scale());
        }
    }

    /** The minimum number of digits: a zero precedes the point unless the type has no whole digits. */
    private static int fewestDigits(Type type) {
        return type.isDecimal() ? Math.min(type.scale() + 1, type.precision()) : 1;
    }

    private static void writeBlob(BytesVector blobs, int row, TextBuilder text) {
        for (int at = blobs.starts()[row]; at < blobs.ends()[row]; at++) {
            byte value = blobs.data()[at];
            if (value >= ' ' && value <= '~' && value != '\\' && value != '\'' && value != '"') {
                text.appendByte(value);
            } else {
                text.appendAscii("\\x").append(HEX.toHighHexDigit(value)).append(HEX.toLowHexDigit(value));
            }
        }
    }
}
