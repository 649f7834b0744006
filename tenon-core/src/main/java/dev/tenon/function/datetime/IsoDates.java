package dev.tenon.function.datetime;

import static dev.tenon.function.datetime.Calendar.MONTHS_PER_YEAR;

import dev.tenon.type.Values;
import dev.tenon.vector.Bytes;

/** The fast path for parsing exactly YYYY-MM-DD. It tests eight bytes at once, with no branch per character. */
public final class IsoDates {
    public static final int LENGTH = 10;
    public static final long INVALID = Long.MIN_VALUE;

    /** XOR with this turns "YYYY-MM-" into its digits, with zeros for the dashes. */
    private static final long START = Bytes.getLong(Values.toBytes("0000-00-"), 0);

    /** Adding this carries a digit above nine into the bits of {@link #NOT_ISO}. */
    private static final long ABOVE_NINE = 0x0006060006060606L;

    private static final long NOT_ISO = 0xFFF0F0FFF0F0F0F0L;

    private IsoDates() {}

    /** The day since 1970, or {@link #INVALID}. */
    public static long parse(byte[] data, int from) {
        long word = Bytes.getLong(data, from) ^ START;
        int tens = data[from + 8] - '0';
        int ones = data[from + 9] - '0';
        boolean fits = ((word | (word + ABOVE_NINE)) & NOT_ISO) == 0 && (tens | ones | (9 - ones)) >= 0;
        // Each byte becomes the number that it and the next one make.
        long pairs = word * 10 + (word >>> Byte.SIZE);
        long year = (pairs & 0xFF) * 100 + ((pairs >>> 16) & 0xFF);
        int month = (int) (pairs >>> 40) & 0xFF;
        int dayOfMonth = tens * 10 + ones;
        if (!fits
                || month < 1
                || month > MONTHS_PER_YEAR
                || dayOfMonth < 1
                || dayOfMonth > Calendar.monthLength(year, month)) {
            return INVALID;
        }
        return Calendar.day(year, month, dayOfMonth);
    }
}
