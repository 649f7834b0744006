package dev.tenon.explain;

import java.util.Locale;

/** Formats row counts, times and percentages for plans and advice. */
public final class Figures {
    /** Larger numbers are estimates of cross products, whose digits mean nothing, so they get an exponent. */
    private static final double MAX_SPELLED_OUT = 1e12;

    private static final double NANOS_PER_MILLI = 1e6;

    private Figures() {}

    public static String number(double value) {
        return String.format(Locale.ROOT, value < MAX_SPELLED_OUT ? "%,.0f" : "%.1e", value);
    }

    public static String millis(long nanoseconds) {
        return String.format(Locale.ROOT, "%,.1f ms", nanoseconds / NANOS_PER_MILLI);
    }

    public static String percent(double share) {
        return Math.round(100 * share) + "%";
    }
}
