package dev.tenon.format.text;

import dev.tenon.format.common.ByteSink;
import dev.tenon.function.datetime.IsoDates;
import dev.tenon.type.Type;
import java.time.Month;
import java.time.Year;

/**
 * Matches a cell against a {@link DatePattern}, and rewrites it as ISO 8601. It holds the last match, so it is for one
 * thread.
 */
public final class DateScanner {
    /** The kinds of match, as flags that can be ORed over a column. */
    public static final int NO_MATCH = 0;

    public static final int DATE = 1;
    public static final int TIMESTAMP = 2;
    public static final int ZONED = 4;

    /** Set beside another flag for a time that is finer than a microsecond. */
    public static final int NANOSECONDS = 8;

    public static final int TIME = 16;

    /** As in POSIX, a year of two digits is in the 1900s from here up. */
    private static final int CENTURY_PIVOT = 69;

    private static final int NANO_DIGITS = 9;
    private static final int NANOS_PER_MICRO = 1000;
    private static final int SHORT_MONTH_LETTERS = 3;
    private static final int MAX_ZONE_HOURS = 15;

    private byte[] data = {};
    private int position;
    private int end;
    private boolean failed;

    private int year;
    private int month;
    private int day;
    private int hour;
    private int minute;
    private int second;
    private int nanos;
    private boolean hasTime;
    private int zoneStart;

    /** The type that holds cells of these kinds; text if only some have a time zone. */
    public static Type typeOf(int kinds) {
        Type type = switch (kinds & ~NANOSECONDS) {
            case DATE -> Type.DATE;
            case TIMESTAMP, DATE | TIMESTAMP -> Type.TIMESTAMP;
            case ZONED -> Type.TIMESTAMP_TZ;
            case TIME -> Type.TIME;
            default -> Type.VARCHAR;
        };
        return (kinds & NANOSECONDS) == 0 ? type : type.withNanoseconds();
    }

    /** Whether the cell is YYYY-MM-DD, in the year 1000 or later. */
    public static boolean isPlainIsoDate(byte[] bytes, int from, int to) {
        return to - from == IsoDates.LENGTH && bytes[from] != '0' && IsoDates.parse(bytes, from) != IsoDates.INVALID;
    }

    public int match(DatePattern pattern, byte[] bytes, int from, int to) {
        reset(bytes, from, to);
        String format = pattern.format();
        for (int i = 0; i < format.length() && !failed; i++) {
            if (format.charAt(i) == '%') {
                part(format.charAt(++i));
            } else {
                expect(format.charAt(i));
            }
        }
        if (!failed && !hasTime && (accept(' ') || accept('T'))) {
            time();
        }
        zoneStart = position;
        if (hasTime && position < end) {
            zone();
        }
        if (!isComplete()
                || year < 1
                || month < 1
                || month > 12
                || day < 1
                || day > Month.of(month).length(Year.isLeap(year))) {
            return NO_MATCH;
        }
        return (zoneStart < end ? ZONED : hasTime ? TIMESTAMP : DATE) | precision();
    }

    /** Matches a time of day with its seconds. Without them it may as well be a score or a duration. */
    public int matchTime(byte[] bytes, int from, int to) {
        reset(bytes, from, to);
        hour = number(2, 2);
        expect(':');
        minute = number(2, 2);
        expect(':');
        seconds();
        return isComplete() ? TIME | precision() : NO_MATCH;
    }

    public void writeIso(ByteSink target) {
        writeNumber(year, 1000, target);
        target.write('-');
        writeNumber(month, 10, target);
        target.write('-');
        writeNumber(day, 10, target);
        if (hasTime) {
            target.write(' ');
            writeNumber(hour, 10, target);
            target.write(':');
            writeNumber(minute, 10, target);
            target.write(':');
            writeNumber(second, 10, target);
            target.write('.');
            boolean isFine = precision() == NANOSECONDS;
            writeNumber(isFine ? nanos : nanos / NANOS_PER_MICRO, isFine ? 100_000_000 : 100_000, target);
            target.write(data, zoneStart, end - zoneStart);
        }
    }

    private static void writeNumber(int value, int highestPlace, ByteSink target) {
        for (int place = highestPlace; place > 0; place /= 10) {
            target.write('0' + value / place % 10);
        }
    }

    private void reset(byte[] bytes, int from, int to) {
        data = bytes;
        position = from;
        end = to;
        failed = false;
        hasTime = false;
        hour = 0;
        minute = 0;
        second = 0;
        nanos = 0;
    }

    private int precision() {
        return nanos % NANOS_PER_MICRO == 0 ? 0 : NANOSECONDS;
    }

    private boolean isComplete() {
        return !failed && position == end && hour < 24 && minute < 60 && second < 60;
    }

    private void part(char letter) {
        switch (letter) {
            case 'Y' -> year = number(4, 4);
            case 'y' -> year = 1900 + CENTURY_PIVOT + Math.floorMod(number(2, 2) - CENTURY_PIVOT, 100);
            case 'm' -> month = number(1, 2);
            case 'b', 'B' -> month = monthName();
            case 'd' -> day = number(1, 2);
            case 'H', 'I' -> {
                hour = number(1, 2);
                hasTime = true;
            }
            case 'M' -> minute = number(2, 2);
            case 'S' -> second = number(2, 2);
            case 'f' -> fraction();
            default -> failed |= !halfOfDay();
        }
    }

    private void time() {
        hasTime = true;
        hour = number(1, 2);
        expect(':');
        minute = number(2, 2);
        if (accept(':')) {
            seconds();
        }
        int before = position;
        accept(' ');
        if (!halfOfDay()) {
            position = before;
        }
    }

    private void seconds() {
        second = number(2, 2);
        if (accept('.')) {
            fraction();
        }
    }

    /** Digits finer than a nanosecond must be zeros, or the value would be rounded. */
    private void fraction() {
        int start = position;
        nanos = number(1, NANO_DIGITS);
        for (int digits = position - start; digits < NANO_DIGITS; digits++) {
            nanos *= 10;
        }
        while (position < end && data[position] == '0') {
            position++;
        }
    }

    private boolean halfOfDay() {
        boolean afternoon = acceptWord("PM", 2);
        if (!afternoon && !acceptWord("AM", 2)) {
            return false;
        }
        failed |= hour < 1 || hour > 12;
        hour = hour % 12 + (afternoon ? 12 : 0);
        return true;
    }

    private void zone() {
        if (!accept('Z')) {
            failed |= !accept('+') && !accept('-');
            int hours = number(2, 2);
            int minutes = accept(':') || position < end ? number(2, 2) : 0;
            failed |= hours > MAX_ZONE_HOURS || minutes >= 60;
        }
    }

    private int monthName() {
        for (int number = 1; number <= 12; number++) {
            String name = Month.of(number).name();
            if (acceptWord(name, name.length()) || acceptWord(name, SHORT_MONTH_LETTERS)) {
                return number;
            }
        }
        return 0;
    }

    /** Takes the first {@code length} letters of a word of capitals, in either case. */
    private boolean acceptWord(String word, int length) {
        for (int i = 0; i < length; i++) {
            if (position + i >= end || (data[position + i] & ~' ') != word.charAt(i)) {
                return false;
            }
        }
        position += length;
        return true;
    }

    private int number(int leastDigits, int mostDigits) {
        int start = position;
        int value = 0;
        while (position < end && position - start < mostDigits && data[position] >= '0' && data[position] <= '9') {
            value = 10 * value + data[position++] - '0';
        }
        failed |= position - start < leastDigits;
        return value;
    }

    private void expect(char character) {
        failed |= !accept(character);
    }

    private boolean accept(char character) {
        boolean found = position < end && data[position] == character;
        position += found ? 1 : 0;
        return found;
    }
}
