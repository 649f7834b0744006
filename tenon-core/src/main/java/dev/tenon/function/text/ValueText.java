package dev.tenon.function.text;

import static java.util.Objects.requireNonNull;

import dev.tenon.function.DecFloat;
import dev.tenon.function.datetime.IntervalText;
import dev.tenon.function.datetime.Nanoseconds;
import dev.tenon.function.datetime.TemporalText;
import dev.tenon.function.datetime.Zone;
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

/** Writes values as text, as {@code CAST(x AS VARCHAR)} does. */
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
        Vector readable = type.storage() == Storage.BYTES ? BytesVector.of(values, scratch) : values;
        Zone zone = new Zone(zoneId);
        TextBuilder text = new TextBuilder(values.size(), scratch);
        boolean[] nulls = values.nulls();
        for (int row = 0; row < values.size(); row++) {
            if (nulls == null || !nulls[row]) {
                write(type, readable, row, zone, text);
            }
            text.endRow();
        }
        return text.build(nulls);
    }

    private static void write(Type type, Vector values, int row, Zone zone, TextBuilder text) {
        if (values instanceof LongVector longs) {
            writeLong(type, longs.values()[row], zone, text);
        } else if (values instanceof DoubleVector doubles) {
            FloatingText.write(doubles.values()[row], type.kind() == TypeKind.FLOAT, text);
        } else if (values instanceof WideVector wide) {
            writeWide(type, wide.high()[row], wide.low()[row], zone, text);
        } else if (type.kind() == TypeKind.DECFLOAT) {
            DecFloat.write((BytesVector) values, row, text);
        } else {
            writeBlob((BytesVector) values, row, text);
        }
    }

    private static void writeLong(Type type, long value, Zone zone, TextBuilder text) {
        switch (type.kind()) {
            case BOOLEAN -> text.appendAscii(value == 0 ? "false" : "true");
            case DATE -> TemporalText.writeDate(value, text);
            case TIME, TIMESTAMP, TIMESTAMP_TZ -> writeTemporal(type, value, 0, zone, text);
            case TIME_NS, TIMESTAMP_NS, TIMESTAMP_NS_TZ -> writeWide(type, value >> 63, value, zone, text);
            default -> placePoint(type, text.appendNumber(value, fewestDigits(type)));
        }
    }

    private static void writeTemporal(Type type, long micros, long nanos, Zone zone, TextBuilder text) {
        if (type.isTime()) {
            TemporalText.writeTime(micros, nanos, text);
        } else if (type.hasTimeZone()) {
            TemporalText.writeTimestamp(zone.toWallClock(micros), nanos, text);
            TemporalText.writeOffset(zone.offsetAt(micros), text);
        } else {
            TemporalText.writeTimestamp(micros, nanos, text);
        }
    }

    private static void writeWide(Type type, long high, long low, Zone zone, TextBuilder text) {
        if (type.hasNanoseconds()) {
            long micros = Nanoseconds.micros(high, low);
            writeTemporal(type, micros, low - micros * Nanoseconds.PER_MICRO, zone, text);
            return;
        }
        if (type.kind() == TypeKind.INTERVAL) {
            IntervalText.write(Interval.monthsOf(high), Interval.daysOf(high), low, text);
            return;
        }
        String digits = Int128.toBigInteger(high, low).abs().toString();
        text.appendAscii(high < 0 ? "-" : "")
                .appendAscii("0".repeat(Math.max(0, fewestDigits(type) - digits.length())));
        placePoint(type, text.appendAscii(digits));
    }

    /** A zero stands before the point unless the type has no digit there. */
    private static int fewestDigits(Type type) {
        return type.isDecimal() ? Math.min(type.scale() + 1, type.precision()) : 1;
    }

    private static void placePoint(Type type, TextBuilder text) {
        if (type.scale() > 0) {
            text.insertPoint(type.scale());
        }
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
