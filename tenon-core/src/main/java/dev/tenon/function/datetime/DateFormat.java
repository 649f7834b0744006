package dev.tenon.function.datetime;

import static dev.tenon.function.datetime.Calendar.DAYS_PER_WEEK;
import static dev.tenon.function.datetime.Calendar.MICROS_PER_HOUR;
import static dev.tenon.function.datetime.Calendar.MICROS_PER_SECOND;
import static dev.tenon.type.Interval.MICROS_PER_DAY;

import dev.tenon.function.Arguments;
import dev.tenon.function.CallSite;
import dev.tenon.function.Kernel;
import dev.tenon.function.text.TextBuilder;
import dev.tenon.function.text.TextSearch;
import dev.tenon.type.Binary;
import dev.tenon.type.ExactRange;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Vector;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Function;

/** A compiled date pattern, which formats timestamps with English names. {@link DatePatterns} compiles them. */
public final class DateFormat {
    /** The date or time field that a pattern element shows. */
    enum DateField {
        YEAR,
        YEAR_OF_CENTURY,
        ISO_YEAR,
        QUARTER,
        MONTH,
        ISO_WEEK,
        /** Week 1 starts with the year's first Sunday. */
        SUNDAY_WEEK,
        MONDAY_WEEK,
        /** Week 1 starts on the first of January. */
        WEEK_OF_YEAR,
        DAY_OF_YEAR,
        DAY,
        /** Sunday is 0. */
        WEEKDAY,
        ISO_WEEKDAY,
        HOUR,
        HOUR_OF_HALF_DAY,
        HALF_DAY,
        MINUTE,
        SECOND,
        SECOND_OF_DAY
    }

    public sealed interface Element {}

    record Text(Binary bytes) implements Element {}

    /** A number, zero-padded to the width. */
    record Digits(DateField field, int width) implements Element {}

    /** The leading digits of the fraction of a second. */
    record Fraction(int width) implements Element {}

    /** A name, looked up in the list by the field's value. */
    record Name(DateField field, List<String> names) implements Element {}

    record Offset() implements Element {}

    private static final int NANO_DIGITS = 9;

    private final Element[] elements;

    DateFormat(List<Element> elements) {
        this.elements = elements.toArray(Element[]::new);
    }

    public List<Element> elements() {
        return List.of(elements);
    }

    /**
     * The kernel that formats timestamps. A pattern that is not constant is compiled once for each run of rows that
     * share it.
     */
    public static Kernel kernel(CallSite site, Function<String, DateFormat> dialect) {
        ZoneConverter zone = site.parameter(0).hasTimeZone() ? site.newZone() : new ZoneConverter(ZoneOffset.UTC);
        DateFormat constant = site.constant(1) instanceof String pattern ? dialect.apply(pattern) : null;
        boolean hasNanoseconds = site.parameter(0).hasNanoseconds();
        return arguments -> {
            LongVector micros = hasNanoseconds
                    ? Nanoseconds.micros(arguments.vector(0), arguments.scratch())
                    : (LongVector) arguments.vector(0);
            long[] timestamps = micros.values();
            long[] nanos =
                    hasNanoseconds ? Nanoseconds.remainders(arguments.vector(0), micros, arguments.scratch()) : null;
            BytesVector patterns = arguments.bytes(1);
            TextBuilder text = arguments.newText();
            DateFormat format = constant;
            int compiledRow = 0;
            for (int row = 0; row < arguments.count(); row++) {
                if (!arguments.isNull(row)) {
                    if (format == null || (constant == null && !TextSearch.rowsEqual(patterns, row, compiledRow))) {
                        format = dialect.apply(patterns.string(row));
                        compiledRow = row;
                    }
                    format.write(
                            zone.toWallClock(timestamps[row]),
                            nanos == null ? 0 : nanos[row],
                            zone.offsetAt(timestamps[row]),
                            text);
                }
                text.endRow();
            }
            return arguments.result(text);
        };
    }

    public Vector formatDates(Arguments arguments) {
        long[] days = arguments.longs(0);
        TextBuilder text = arguments.newText();
        for (int row = 0; row < arguments.count(); row++) {
            write(Calendar.midnight(days[row]), 0, 0, text);
            text.endRow();
        }
        return arguments.result(text);
    }

    private void write(long wallClock, long extraNanos, long offset, TextBuilder text) {
        long day = Calendar.dayOf(wallClock);
        long civil = Calendar.civil(day);
        long time = Calendar.timeOf(wallClock);
        for (Element element : elements) {
            if (element instanceof Digits digits) {
                text.appendNumber(valueOf(digits.field(), day, civil, time), digits.width());
            } else if (element instanceof Text literal) {
                text.append(literal.bytes().bytes(), 0, literal.bytes().bytes().length);
            } else if (element instanceof Name name) {
                text.appendAscii(name.names().get((int) valueOf(name.field(), day, civil, time)));
            } else if (element instanceof Fraction fraction) {
                long nanos = time % MICROS_PER_SECOND * Nanoseconds.PER_MICRO + extraNanos;
                text.appendNumber(nanos / ExactRange.powerOfTen(NANO_DIGITS - fraction.width()), fraction.width());
            } else {
                TemporalText.writeOffset(offset, text);
            }
        }
    }

    private static long valueOf(DateField field, long day, long civil, long time) {
        return switch (field) {
            case YEAR -> Calendar.year(civil);
            case YEAR_OF_CENTURY -> Math.abs(Calendar.year(civil) % 100);
            case ISO_YEAR -> Calendar.isoYear(day);
            case QUARTER -> DateParts.ofDay(day, DatePart.QUARTER);
            case MONTH -> Calendar.month(civil);
            case ISO_WEEK -> Calendar.isoWeek(day);
            case SUNDAY_WEEK ->
                (Calendar.dayOfYear(day) + 6 - Calendar.isoWeekday(day) % DAYS_PER_WEEK) / DAYS_PER_WEEK;
            case MONDAY_WEEK -> (Calendar.dayOfYear(day) + 7 - Calendar.isoWeekday(day)) / DAYS_PER_WEEK;
            case WEEK_OF_YEAR -> (Calendar.dayOfYear(day) + 6) / DAYS_PER_WEEK;
            case DAY_OF_YEAR -> Calendar.dayOfYear(day);
            case DAY -> Calendar.dayOfMonth(civil);
            case WEEKDAY -> Calendar.isoWeekday(day) % DAYS_PER_WEEK;
            case ISO_WEEKDAY -> Calendar.isoWeekday(day);
            case HOUR -> time / MICROS_PER_HOUR;
            case HOUR_OF_HALF_DAY -> (time / MICROS_PER_HOUR + 11) % 12 + 1;
            case HALF_DAY -> time / (MICROS_PER_DAY / 2);
            case MINUTE -> DateParts.ofClock(time, DatePart.MINUTE);
            case SECOND -> DateParts.ofClock(time, DatePart.SECOND);
            case SECOND_OF_DAY -> time / MICROS_PER_SECOND;
        };
    }
}
