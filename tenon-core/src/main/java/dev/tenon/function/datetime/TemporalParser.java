package dev.tenon.function.datetime;

import static dev.tenon.function.datetime.Calendar.MICROS_PER_HOUR;
import static dev.tenon.function.datetime.Calendar.MICROS_PER_MINUTE;
import static dev.tenon.function.datetime.Calendar.MICROS_PER_SECOND;
import static dev.tenon.type.Interval.MICROS_PER_DAY;

import dev.tenon.function.text.Utf8;
import dev.tenon.type.TypeKind;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Parses dates, times and timestamps directly from bytes. Not thread-safe.
 *
 * <pre>
 * date       year-month-day [(BC)], also with / between
 * time       hour:minute[:second[.fraction]]
 * timestamp  date [(space | T) time [Z | +hh[[:]mm[:ss]] | zone name]]
 * infinity   [-]infinity, as a date or timestamp
 * </pre>
 *
 * <p>Each of the three types can be parsed from a timestamp's text. Only a timestamp with time zone uses the zone.
 */
public final class TemporalParser {
    public static final long INVALID = Long.MIN_VALUE;

    /** With a shorter year, 03/04/24 would be read as a day in the year 3. */
    private static final int MIN_YEAR_DIGITS = 4;

    private static final int MAX_YEAR_DIGITS = 6;
    private static final String BEFORE_CHRIST = " (BC)";

    private final byte[] data;
    private final ZoneConverter sessionZone;
    private final Map<String, Optional<ZoneConverter>> namedZones = new HashMap<>();
    private int at;
    private int end;
    private long nanos;

    public TemporalParser(byte[] data, ZoneId sessionZone) {
        this.data = data;
        this.sessionZone = new ZoneConverter(sessionZone);
    }

    /** The stored form of the value for that kind of type, or {@link #INVALID}. */
    public long parse(TypeKind kind, int from, int to) {
        nanos = 0;
        if (kind != TypeKind.TIME && to - from == IsoDates.LENGTH) {
            long day = IsoDates.parse(data, from);
            if (day != IsoDates.INVALID) {
                return kind == TypeKind.DATE ? day : value(kind, day, 0);
            }
        }
        return parseAnyForm(kind, from, to);
    }

    /**
     * The nanoseconds of the last parsed value beyond its microseconds, or {@link #INVALID} if it had non-zero digits
     * past the ninth.
     */
    public long nanos() {
        return nanos;
    }

    private long parseAnyForm(TypeKind kind, int from, int to) {
        at = Utf8.skipSpace(data, from, to);
        end = Utf8.skipSpaceBack(data, at, to);
        int start = at;
        long day = date();
        if (day == INVALID) {
            at = start;
            return kind == TypeKind.TIME ? fromClock(kind, 0) : infinity(kind);
        }
        if (at == end) {
            return kind == TypeKind.TIME ? INVALID : value(kind, day, 0);
        }
        if (!accept('T') && !accept(' ')) {
            return INVALID;
        }
        at = Utf8.skipSpace(data, at, end);
        return fromClock(kind, day);
    }

    private long infinity(TypeKind kind) {
        long sign = accept('-') ? -1 : 1;
        boolean matches = end - at <= "+infinity".length()
                && new String(data, at, end - at, StandardCharsets.UTF_8)
                        .replace("+", "")
                        .equalsIgnoreCase("infinity");
        return matches ? sign * (kind == TypeKind.DATE ? Infinities.DATE : Infinities.TIMESTAMP) : INVALID;
    }

    private long fromClock(TypeKind kind, long day) {
        long time = time();
        if (time == INVALID) {
            return INVALID;
        }
        if (at == end) {
            return value(kind, day, time);
        }
        long instant = inWrittenZone(day * MICROS_PER_DAY + time);
        return instant == INVALID || kind == TypeKind.TIMESTAMP_TZ ? instant : value(kind, day, time);
    }

    private long value(TypeKind kind, long day, long time) {
        return switch (kind) {
            case DATE -> day;
            case TIME -> time < MICROS_PER_DAY ? time : INVALID;
            case TIMESTAMP -> day * MICROS_PER_DAY + time;
            case TIMESTAMP_TZ -> sessionZone.toInstant(day * MICROS_PER_DAY + time);
            default -> throw new IllegalArgumentException(kind + " is not a temporal type of microseconds");
        };
    }

    private long date() {
        boolean negative = accept('-');
        int yearStart = at;
        long year = digits(MAX_YEAR_DIGITS);
        if (at - yearStart < MIN_YEAR_DIGITS) {
            return INVALID;
        }
        char separator = at < end && data[at] == '/' ? '/' : '-';
        int month = accept(separator) ? digits(2) : -1;
        int dayOfMonth = accept(separator) ? digits(2) : -1;
        if (negative) {
            year = -year;
        } else if (at < end && accept(BEFORE_CHRIST)) {
            year = 1 - year;
        }
        return Calendar.isDate(year, month, dayOfMonth) ? Calendar.day(year, month, dayOfMonth) : INVALID;
    }

    /** Parses a time of up to 24:00:00. Digits past the microsecond go to {@link #nanos}. */
    private long time() {
        int hour = digits(2);
        int minute = accept(':') ? digits(2) : -1;
        boolean hasSecond = accept(':');
        int second = hasSecond ? digits(2) : 0;
        if (hour < 0 || minute < 0 || minute > 59 || second < 0 || second > 59) {
            return INVALID;
        }
        long time = hour * MICROS_PER_HOUR + minute * MICROS_PER_MINUTE + second * MICROS_PER_SECOND;
        if (hasSecond && accept('.')) {
            long fraction = 0;
            boolean tooFine = false;
            for (long unit = MICROS_PER_SECOND * Nanoseconds.PER_MICRO / 10; isAtDigit(); unit /= 10) {
                tooFine |= unit == 0 && data[at] != '0';
                fraction += unit * (data[at++] - '0');
            }
            time += fraction / Nanoseconds.PER_MICRO;
            nanos = tooFine ? INVALID : fraction % Nanoseconds.PER_MICRO;
        }
        return time <= MICROS_PER_DAY ? time : INVALID;
    }

    private long inWrittenZone(long wallClock) {
        at = Utf8.skipSpace(data, at, end);
        if (at == end - 1 && accept('Z')) {
            return wallClock;
        }
        boolean behind = accept('-');
        if (behind || accept('+')) {
            int hours = digits(2);
            int minutes = accept(':') || at < end ? digits(2) : 0;
            int seconds = accept(':') ? digits(2) : 0;
            long offset = hours * MICROS_PER_HOUR + minutes * MICROS_PER_MINUTE + seconds * MICROS_PER_SECOND;
            return at < end || (hours | minutes | seconds) < 0 ? INVALID : wallClock + (behind ? offset : -offset);
        }
        return namedZones
                .computeIfAbsent(new String(data, at, end - at, StandardCharsets.UTF_8), ZoneConverter::named)
                .map(zone -> zone.toInstant(wallClock))
                .orElse(INVALID);
    }

    /** Parses a number of at most {@code most} digits; -1 if there is no digit. */
    private int digits(int most) {
        int start = at;
        int value = 0;
        while (at - start < most && isAtDigit()) {
            value = value * 10 + data[at++] - '0';
        }
        return at > start ? value : -1;
    }

    private boolean isAtDigit() {
        return at < end && data[at] >= '0' && data[at] <= '9';
    }

    private boolean accept(char expected) {
        boolean found = at < end && data[at] == expected;
        at += found ? 1 : 0;
        return found;
    }

    private boolean accept(String expected) {
        for (int i = 0; i < expected.length(); i++) {
            if (at + i == end || data[at + i] != expected.charAt(i)) {
                return false;
            }
        }
        at += expected.length();
        return true;
    }
}
