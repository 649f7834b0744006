package dev.tenon.format.parquet;

import dev.tenon.format.common.Utf8Validator;
import dev.tenon.function.datetime.Nanoseconds;
import dev.tenon.type.Interval;
import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import dev.tenon.vector.Bytes;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.DoubleVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.WideVector;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;

/**
 * Converts values from their Parquet representation to that of the SQL type, for pages, dictionaries and statistics
 * alike.
 */
enum ValueConverter {
    NONE,
    /** Bytes that must be UTF-8. */
    TEXT,
    UNSIGNED_32,
    UNSIGNED_64,
    MILLIS,
    /** Nanoseconds of the day, then a Julian day. */
    INT96,
    /** The digits of a decimal in two's complement. */
    BIG_ENDIAN,
    UUID_TEXT,
    FLOAT16,
    /** Months, days and milliseconds. */
    INTERVAL;

    static final int MICROS_PER_MILLI = 1000;

    private static final long JULIAN_DAY_OF_1970 = 2_440_588;
    private static final int UUID_CHARACTERS = 36;
    private static final byte[] HEX_DIGITS = "0123456789abcdef".getBytes(StandardCharsets.US_ASCII);

    /**
     * One ASCII check over a range of the page is faster than a check per string, unless the strings are further apart
     * than this.
     */
    private static final int MAX_BYTES_SCANNED_PER_STRING = 96;

    /** {@code stored} has no NULLs, and its strings are stored in the order of their rows. */
    Vector apply(Vector stored, Type type, Scratch scratch) {
        Vector converted = switch (this) {
            case NONE -> stored;
            case TEXT -> checkedText((BytesVector) stored);
            case UNSIGNED_32 -> map((LongVector) stored, value -> value & 0xFFFF_FFFFL, scratch);
            case UNSIGNED_64 -> unsigned((LongVector) stored, scratch);
            case MILLIS -> map((LongVector) stored, ValueConverter::millisToMicros, scratch);

            case INT96 -> timestamps((BytesVector) stored, type, scratch);
            case BIG_ENDIAN -> decimals((BytesVector) stored, type, scratch);
            case UUID_TEXT -> uuids((BytesVector) stored, scratch);
            case FLOAT16 -> halfFloats((BytesVector) stored, scratch);
            case INTERVAL -> intervals((BytesVector) stored, scratch);
        };
        long day = Interval.MICROS_PER_DAY * (type.hasNanoseconds() ? Nanoseconds.PER_MICRO : 1);
        return type.isTime() ? map((LongVector) converted, time -> checkedTime(time, day), scratch) : converted;
    }

    private static Vector checkedText(BytesVector text) {
        int count = text.size();
        if (count > 0) {
            // The lengths between the strings look like ASCII too, as long as they are below 128.
            int start = text.starts()[0];
            int end = text.ends()[count - 1];
            if ((end - start) / count <= MAX_BYTES_SCANNED_PER_STRING
                    && Utf8Validator.isAscii(text.data(), start, end)) {
                return text;
            }
        }
        for (int row = 0; row < count; row++) {
            MalformedException.check(
                    Utf8Validator.isValid(text.data(), text.starts()[row], text.ends()[row]),
                    "a string is not valid UTF-8");
        }
        return text;
    }

    private static Vector map(LongVector stored, LongUnaryOperator function, Scratch scratch) {
        long[] values = scratch.longs(stored.size());
        for (int row = 0; row < stored.size(); row++) {
            values[row] = function.applyAsLong(stored.values()[row]);
        }
        return new LongVector(stored.size(), values, null);
    }

    private static long millisToMicros(long millis) {
        MalformedException.check(
                millis <= Long.MAX_VALUE / MICROS_PER_MILLI && millis >= Long.MIN_VALUE / MICROS_PER_MILLI,
                "a timestamp is out of range");
        return millis * MICROS_PER_MILLI;
    }

    private static long checkedTime(long time, long day) {
        MalformedException.check(time >= 0 && time < day, "a time of day is out of range");
        return time;
    }

    private static Vector unsigned(LongVector stored, Scratch scratch) {
        long[] high = scratch.longs(stored.size());
        Arrays.fill(high, 0, stored.size(), 0);
        return new WideVector(stored.size(), high, stored.values(), null).narrowed();
    }

    private static Vector timestamps(BytesVector stored, Type type, Scratch scratch) {
        long[] micros = scratch.longs(stored.size());
        long[] rest = scratch.longs(stored.size());
        for (int row = 0; row < stored.size(); row++) {
            int start = stored.starts()[row];
            long day = Bytes.getInt(stored.data(), start + Long.BYTES) - JULIAN_DAY_OF_1970;
            long nanos = Bytes.getLong(stored.data(), start);
            micros[row] = day * Interval.MICROS_PER_DAY + Math.floorDiv(nanos, Nanoseconds.PER_MICRO);
            rest[row] = Math.floorMod(nanos, Nanoseconds.PER_MICRO);
            MalformedException.check(
                    rest[row] == 0 || type.hasNanoseconds(), "a timestamp has nanoseconds, which Spark does not write");
        }
        LongVector whole = new LongVector(stored.size(), micros, null);
        return type.hasNanoseconds() ? Nanoseconds.of(whole, rest, scratch) : whole;
    }

    private static Vector decimals(BytesVector stored, Type type, Scratch scratch) {
        byte[] data = stored.data();
        long[] highs = scratch.longs(stored.size());
        long[] lows = scratch.longs(stored.size());
        for (int row = 0; row < stored.size(); row++) {
            int start = stored.starts()[row];
            int end = stored.ends()[row];
            long high = end > start ? data[start] >> 7 : 0;
            long low = high;
            for (int position = start; position < end; position++) {
                MalformedException.check(high >> 55 == high >> 63, "a decimal has too many digits");
                high = (high << Byte.SIZE) | (low >>> 56);
                low = (low << Byte.SIZE) | Byte.toUnsignedLong(data[position]);
            }
            highs[row] = high;
            lows[row] = low;
        }
        Vector decimals = new WideVector(stored.size(), highs, lows, null).narrowed();
        MalformedException.check(
                decimals instanceof LongVector || type.storage() == Storage.WIDE, "a decimal has too many digits");
        return decimals;
    }

    private static Vector uuids(BytesVector stored, Scratch scratch) {
        byte[] text = scratch.bytes(Capacity.checked((long) stored.size() * UUID_CHARACTERS));
        int[] starts = scratch.ints(stored.size());
        int[] ends = scratch.ints(stored.size());
        int end = 0;
        for (int row = 0; row < stored.size(); row++) {
            starts[row] = end;
            for (int i = 0; i < stored.length(row); i++) {
                if (i == 4 || i == 6 || i == 8 || i == 10) {
                    text[end++] = '-';
                }
                byte value = stored.data()[stored.starts()[row] + i];
                text[end++] = HEX_DIGITS[(value >> 4) & 0xF];
                text[end++] = HEX_DIGITS[value & 0xF];
            }
            ends[row] = end;
        }
        return new BytesVector(stored.size(), text, starts, ends, null);
    }

    private static Vector halfFloats(BytesVector stored, Scratch scratch) {
        double[] values = scratch.doubles(stored.size());
        for (int row = 0; row < stored.size(); row++) {
            int bits = (int) Bytes.getPartialLong(stored.data(), stored.starts()[row], Short.BYTES);
            int exponent = (bits >> 10) & 0x1F;
            int fraction = bits & 0x3FF;
            double magnitude = switch (exponent) {
                case 0 -> Math.scalb((double) fraction, -24);
                case 0x1F -> fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN;
                default -> Math.scalb((double) (fraction | 0x400), exponent - 25);
            };
            values[row] = (bits & 0x8000) == 0 ? magnitude : -magnitude;
        }
        return new DoubleVector(stored.size(), values, null);
    }

    private static Vector intervals(BytesVector stored, Scratch scratch) {
        byte[] data = stored.data();
        long[] high = scratch.longs(stored.size());
        long[] low = scratch.longs(stored.size());
        for (int row = 0; row < stored.size(); row++) {
            int start = stored.starts()[row];
            high[row] = Interval.highWord(Bytes.getInt(data, start), Bytes.getInt(data, start + Integer.BYTES));
            low[row] = Integer.toUnsignedLong(Bytes.getInt(data, start + 2 * Integer.BYTES)) * MICROS_PER_MILLI;
        }
        return new WideVector(stored.size(), high, low, null);
    }
}
