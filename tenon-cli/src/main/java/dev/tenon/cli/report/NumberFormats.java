package dev.tenon.cli.report;

import dev.tenon.session.SqlTools;
import java.util.Locale;

/** Formats and rounds the counts, times and sizes of the report. */
final class NumberFormats {
    private NumberFormats() {}

    static String count(long value) {
        return String.format(Locale.ROOT, "%,d", value);
    }

    static String rows(long value) {
        return count(value) + (value == 1 ? " row" : " rows");
    }

    static String time(long nanoseconds) {
        return nanoseconds >= 1e9
                ? String.format(Locale.ROOT, "%,.2f s", nanoseconds / 1e9)
                : String.format(Locale.ROOT, nanoseconds >= 1e7 ? "%.0f ms" : "%.1f ms", nanoseconds / 1e6);
    }

    static String decimal(double value) {
        return String.format(Locale.ROOT, "%.2f", value);
    }

    /** A counter's name in JSON ends with its unit. */
    static String counter(String name, long value) {
        return name.endsWith("_nanoseconds")
                ? time(value)
                : name.endsWith("_bytes") ? SqlTools.formatBytes(value) : count(value);
    }

    static String label(String name) {
        return name.replaceFirst("_(nanoseconds|bytes)$", "").replace('_', ' ');
    }
}
