package dev.tenon.function.datetime;

import static dev.tenon.function.datetime.Calendar.DAYS_PER_WEEK;
import static dev.tenon.function.datetime.Calendar.MICROS_PER_HOUR;
import static dev.tenon.function.datetime.Calendar.MICROS_PER_MILLI;
import static dev.tenon.function.datetime.Calendar.MICROS_PER_MINUTE;
import static dev.tenon.function.datetime.Calendar.MICROS_PER_SECOND;
import static dev.tenon.function.datetime.Calendar.MONTHS_PER_YEAR;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.NearNames;
import dev.tenon.error.TenonException;
import dev.tenon.function.ValueText;
import dev.tenon.type.Interval;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a date or time, as in {@code EXTRACT}. Those up to {@link #MICROSECOND} are also units of an interval.
 */
public enum DatePart {
    MILLENNIUM("millennia millenniums mil mils"),
    CENTURY("centuries cent c"),
    DECADE("decades dec decs"),
    YEAR("years yr yrs y"),
    QUARTER("quarters"),
    MONTH("months mon mons"),
    WEEK("weeks w weekofyear"),
    DAY("days d dayofmonth"),
    HOUR("hours hr hrs h"),
    MINUTE("minutes min mins m"),
    SECOND("seconds sec secs s"),
    MILLISECOND("milliseconds ms msec msecs"),
    MICROSECOND("microseconds us usec usecs"),
    DAYOFWEEK("dow weekday"),
    ISODOW(""),
    DAYOFYEAR("doy"),
    ISOYEAR(""),
    YEARWEEK(""),
    EPOCH("");

    private static final Map<String, DatePart> BY_NAME = new HashMap<>();

    static {
        for (DatePart part : values()) {
            for (String name : (part.sqlName() + " " + part.otherNames).strip().split(" ", -1)) {
                BY_NAME.put(name, part);
            }
        }
    }

    private final String otherNames;

    DatePart(String otherNames) {
        this.otherNames = otherNames;
    }

    static @Nullable DatePart find(String name) {
        return BY_NAME.get(name.toLowerCase(Locale.ROOT));
    }

    public static DatePart named(String name) {
        DatePart part = find(name);
        if (part == null) {
            List<String> names = Stream.of(values()).map(DatePart::sqlName).toList();
            throw new TenonException(
                    ErrorCode.INVALID_ARGUMENT,
                    ValueText.quoted(name) + " is not a part of a date or time" + NearNames.suggestion(name, names));
        }
        return part;
    }

    public String sqlName() {
        return name().toLowerCase(Locale.ROOT);
    }

    public boolean isUnit() {
        return compareTo(MICROSECOND) <= 0;
    }

    public void requireUnit() {
        if (!isUnit()) {
            throw new TenonException(ErrorCode.INVALID_ARGUMENT, "'" + sqlName() + "' is not a unit of time");
        }
    }

    public boolean isTimeUnit() {
        return isUnit() && compareTo(HOUR) >= 0;
    }

    public Interval length() {
        return switch (this) {
            case MILLENNIUM -> new Interval(1000 * MONTHS_PER_YEAR, 0, 0);
            case CENTURY -> new Interval(100 * MONTHS_PER_YEAR, 0, 0);
            case DECADE -> new Interval(10 * MONTHS_PER_YEAR, 0, 0);
            case YEAR -> new Interval(MONTHS_PER_YEAR, 0, 0);
            case QUARTER -> new Interval(3, 0, 0);
            case MONTH -> new Interval(1, 0, 0);
            case WEEK -> new Interval(0, DAYS_PER_WEEK, 0);
            case DAY -> new Interval(0, 1, 0);
            case HOUR -> new Interval(0, 0, MICROS_PER_HOUR);
            case MINUTE -> new Interval(0, 0, MICROS_PER_MINUTE);
            case SECOND -> new Interval(0, 0, MICROS_PER_SECOND);
            case MILLISECOND -> new Interval(0, 0, MICROS_PER_MILLI);
            case MICROSECOND -> new Interval(0, 0, 1);
            default -> throw new IllegalStateException(this + " has no length");
        };
    }
}
