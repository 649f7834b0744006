package dev.tenon.error;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses and formats sizes such as {@code 64MB}. Every unit is a power of 1,024, as in the JVM's own flags. */
public final class ByteSize {
    private static final String UNITS = "BKMGT";
    private static final int UNIT_SHIFT = 10;
    private static final Pattern SIZE = Pattern.compile("(\\d+(?:\\.\\d+)?)\\s*(?:([KMGT])(?:I?B)?|B|)");

    private ByteSize() {}

    /** Reads {@code 64MB}, {@code 1.5 GiB}, {@code 2g} or a plain number of bytes. */
    public static OptionalLong parse(String text) {
        Matcher size = SIZE.matcher(text.strip().toUpperCase(Locale.ROOT));
        if (!size.matches()) {
            return OptionalLong.empty();
        }
        int unit = size.group(2) == null ? 0 : UNITS.indexOf(size.group(2));
        return OptionalLong.of((long) Math.scalb(Double.parseDouble(size.group(1)), unit * UNIT_SHIFT));
    }

    public static String format(long bytes) {
        int unit = Math.min(UNITS.length() - 1, (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes | 1)) / UNIT_SHIFT);
        BigDecimal amount = BigDecimal.valueOf(Math.scalb((double) bytes, -unit * UNIT_SHIFT));
        String digits =
                amount.setScale(1, RoundingMode.HALF_UP).stripTrailingZeros().toPlainString();
        return digits + (unit == 0 ? "" : UNITS.charAt(unit)) + "B";
    }
}
