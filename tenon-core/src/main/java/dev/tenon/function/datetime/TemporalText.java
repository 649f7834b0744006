package dev.tenon.function.datetime;

import static dev.tenon.function.datetime.Calendar.MICROS_PER_HOUR;
import static dev.tenon.function.datetime.Calendar.MICROS_PER_MINUTE;
import static dev.tenon.function.datetime.Calendar.MICROS_PER_SECOND;

import dev.tenon.function.text.TextBuilder;

/** Formats dates and times in ISO order, with a space between date and time, and no trailing zeros in a fraction. */
public final class TemporalText {
    private static final int FRACTION_DIGITS = 9;

    private TemporalText() {}

    public static void writeDate(long day, TextBuilder text) {
        if (Infinities.isInfiniteDate(day)) {
            text.appendAscii(Infinities.text(day));
            return;
        }
        long civil = Calendar.civil(day);
        long year = Calendar.year(civil);
        text.appendNumber(year > 0 ? year : 1 - year, 4).append('-');
        text.appendNumber(Calendar.month(civil), 2).append('-').appendNumber(Calendar.dayOfMonth(civil), 2);
        if (year <= 0) {
            text.appendAscii(" (BC)");
        }
    }

    /** Formats a duration of any number of hours, without its sign. */
    static void writeTime(long micros, TextBuilder text) {
        writeTime(micros, 0, text);
    }

    /** The same, with the nanoseconds that follow the microseconds. */
    public static void writeTime(long micros, long nanos, TextBuilder text) {
        long rest = Math.abs(micros % MICROS_PER_HOUR);
        text.appendNumber(Math.abs(micros / MICROS_PER_HOUR), 2).append(':');
        text.appendNumber(rest / MICROS_PER_MINUTE, 2).append(':');
        text.appendNumber(rest % MICROS_PER_MINUTE / MICROS_PER_SECOND, 2);
        long fraction = rest % MICROS_PER_SECOND * Nanoseconds.PER_MICRO + nanos;
        if (fraction != 0) {
            int digits = FRACTION_DIGITS;
            for (; fraction % 10 == 0; fraction /= 10) {
                digits--;
            }
            text.append('.').appendNumber(fraction, digits);
        }
    }

    public static void writeTimestamp(long micros, long nanos, TextBuilder text) {
        writeDate(Calendar.dayOf(micros), text);
        writeTime(Calendar.timeOf(micros), nanos, text.append(' '));
    }

    public static void writeOffset(long micros, TextBuilder text) {
        long seconds = Math.abs(micros) / MICROS_PER_SECOND;
        text.append(micros < 0 ? '-' : '+').appendNumber(seconds / 3600, 2);
        if (seconds % 3600 != 0) {
            text.append(':').appendNumber(seconds / 60 % 60, 2);
        }
        if (seconds % 60 != 0) {
            text.append(':').appendNumber(seconds % 60, 2);
        }
    }
}
