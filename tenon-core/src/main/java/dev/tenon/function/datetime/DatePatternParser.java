package dev.tenon.function.datetime;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.ValueText;
import dev.tenon.function.datetime.DateFormat.DateField;
import java.nio.charset.StandardCharsets;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Parses one string by a date pattern, as {@code strptime} does. Missing fields default to those of 1900-01-01
 * 00:00:00.
 */
public final class DatePatternParser {
    public static final long INVALID = Long.MIN_VALUE;

    private static final int DEFAULT_YEAR = 1900;
    /** As in POSIX, a two-digit year is in the hundred years that start with this one. */
    private static final int FIRST_SHORT_YEAR = 1969;

    private static final int YEAR_DIGITS = 4;
    private static final int MICRO_DIGITS = 6;
    /** The fields that can be parsed. A weekday is parsed and then ignored, since the date determines it. */
    private static final Set<DateField> READABLE = EnumSet.of(
            DateField.YEAR,
            DateField.YEAR_OF_CENTURY,
            DateField.MONTH,
            DateField.DAY,
            DateField.WEEKDAY,
            DateField.ISO_WEEKDAY,
            DateField.HOUR,
            DateField.HOUR_OF_HALF_DAY,
            DateField.HALF_DAY,
            DateField.MINUTE,
            DateField.SECOND);

    private final String text;
    private final Map<DateField, Integer> fields = new EnumMap<>(DateField.class);
    private long micros;
    private int at;

    private DatePatternParser(String text) {
        this.text = text.strip();
    }

    /** The timestamp, or {@link #INVALID} if the text does not match the pattern or is not a valid date. */
    public static long read(String text, List<DateFormat.Element> pattern) {
        DatePatternParser reader = new DatePatternParser(text);
        return pattern.stream().allMatch(reader::accept) && reader.at == reader.text.length()
                ? reader.timestamp()
                : INVALID;
    }

    private boolean accept(DateFormat.Element element) {
        if (element instanceof DateFormat.Text literal) {
            return acceptText(new String(literal.bytes().bytes(), StandardCharsets.UTF_8));
        } else if (element instanceof DateFormat.Fraction fraction) {
            String digits = digits(fraction.width());
            if (digits.chars().skip(MICRO_DIGITS).anyMatch(digit -> digit != '0')) {
                throw new TenonException(
                        ErrorCode.INVALID_ARGUMENT,
                        "A pattern reads microseconds, and " + ValueText.quoted(text)
                                + " has nanoseconds; CAST it to TIMESTAMP_NS");
            }
            micros = Long.parseLong((digits + "0".repeat(MICRO_DIGITS)).substring(0, MICRO_DIGITS));
            return !digits.isEmpty();
        } else if (element instanceof DateFormat.Digits number && READABLE.contains(number.field())) {
            return acceptNumber(number.field());
        } else if (element instanceof DateFormat.Name name && READABLE.contains(name.field())) {
            return acceptName(name);
        }
        throw TenonException.unsupported(
                "Reading a week, quarter, day of the year, second of the day or offset by a pattern");
    }

    private boolean acceptText(String expected) {
        boolean found = text.regionMatches(true, at, expected, 0, expected.length());
        at += found ? expected.length() : 0;
        return found;
    }

    /** Parses a numeric field. A year needs all four digits, or 03/04/24 would be read as a day in the year 24. */
    private boolean acceptNumber(DateField field) {
        String digits = digits(field == DateField.YEAR ? YEAR_DIGITS : 2);
        if (digits.length() < (field == DateField.YEAR ? YEAR_DIGITS : 1)) {
            return false;
        }
        return keep(field, Integer.parseInt(digits));
    }

    /** Stores a field. Returns false if the pattern has the field twice, with different values. */
    private boolean keep(DateField field, int value) {
        return fields.computeIfAbsent(field, unused -> value) == value;
    }

    private boolean acceptName(DateFormat.Name name) {
        for (int index = 0; index < name.names().size(); index++) {
            String candidate = name.names().get(index).strip();
            if (!candidate.isEmpty() && acceptText(candidate)) {
                return keep(name.field(), index);
            }
        }
        return false;
    }

    private String digits(int most) {
        int start = at;
        while (at < text.length() && at - start < most && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
            at++;
        }
        return text.substring(start, at);
    }

    private long timestamp() {
        Integer shortYear = fields.get(DateField.YEAR_OF_CENTURY);
        int year = shortYear == null
                ? fields.getOrDefault(DateField.YEAR, DEFAULT_YEAR)
                : FIRST_SHORT_YEAR + Math.floorMod(shortYear - FIRST_SHORT_YEAR, 100);
        int month = fields.getOrDefault(DateField.MONTH, 1);
        int day = fields.getOrDefault(DateField.DAY, 1);
        int hour = hour();
        int minute = fields.getOrDefault(DateField.MINUTE, 0);
        int second = fields.getOrDefault(DateField.SECOND, 0);
        if (!Calendar.isDate(year, month, day) || hour < 0 || hour > 23 || minute > 59 || second > 59) {
            return INVALID;
        }
        return Calendar.midnight(Calendar.day(year, month, day))
                + TimeUnit.SECONDS.toMicros((hour * 60L + minute) * 60 + second)
                + micros;
    }

    /** The hour of the day; negative if a twelve-hour clock has no such hour. */
    private int hour() {
        Integer ofHalfDay = fields.get(DateField.HOUR_OF_HALF_DAY);
        if (ofHalfDay == null && !fields.containsKey(DateField.HALF_DAY)) {
            return fields.getOrDefault(DateField.HOUR, 0);
        }
        int hour = ofHalfDay == null ? fields.getOrDefault(DateField.HOUR, 12) : ofHalfDay;
        return hour < 1 || hour > 12 ? -1 : hour % 12 + 12 * fields.getOrDefault(DateField.HALF_DAY, 0);
    }
}
