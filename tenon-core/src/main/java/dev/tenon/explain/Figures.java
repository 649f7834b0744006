package dev.tenon.explain;

import java.util.Locale;

/** Writes numbers for people. */
public final class Figures {
    /** Larger numbers are guesses at products, and their digits say nothing. */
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
