package dev.tenon.function.datetime;

import static dev.tenon.function.datetime.Calendar.MONTHS_PER_YEAR;
import static dev.tenon.type.Interval.MICROS_PER_DAY;

import dev.tenon.function.text.TextBuilder;
import dev.tenon.type.Interval;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses and formats intervals such as {@code 1 year 2 months -3 days 04:05:06.7}. */
public final class IntervalText {
    private static final String NUMBER = "\\d{1,19}+(?:\\.\\d{0,19}+)?";
    private static final Pattern COMPONENT =
            Pattern.compile("\\s*([+-]?)(?:(\\d{1,10}):([0-5]?\\d)(?::([0-5]?\\d(?:\\.\\d{0,19})?))?|(" + NUMBER
                    + ")\\s*([a-z]*+))\\s*");
    private static final String AGO = " ago";

    private BigDecimal months = BigDecimal.ZERO;
    private BigDecimal days = BigDecimal.ZERO;
    private BigDecimal micros = BigDecimal.ZERO;

    private IntervalText() {}

    public static void write(int months, int days, long micros, TextBuilder text) {
        boolean started = writePart(months / MONTHS_PER_YEAR, " year", false, text);
        started = writePart(months % MONTHS_PER_YEAR, " month", started, text);
        started = writePart(days, " day", started, text);
        if (micros != 0 || !started) {
            TemporalText.writeTime(micros, text.appendAscii(started ? " " : "").appendAscii(micros < 0 ? "-" : ""));
        }
    }

    /** Returns null if the text is not an interval. A bare number counts seconds. */
    public static @Nullable Interval parse(String written) {
        String text = written.strip().toLowerCase(Locale.ROOT);
        boolean ago = text.endsWith(AGO);
        int end = text.length() - (ago ? AGO.length() : 0);
        IntervalText sum = new IntervalText();
        Matcher component = COMPONENT.matcher(text).region(text.startsWith("@") ? 1 : 0, end);
        while (component.lookingAt() && sum.add(component, ago, component.start() == 0 && component.end() == end)) {
            if (component.end() == end) {
                return sum.toInterval();
            }
            component.region(component.end(), end);
        }
        return null;
    }

    private boolean add(Matcher component, boolean ago, boolean isAlone) {
        BigDecimal sign = BigDecimal.valueOf(component.group(1).equals("-") == ago ? 1 : -1);
        if (component.group(2) != null) {
            add(new BigDecimal(component.group(2)).multiply(sign), DatePart.HOUR.length());
            add(new BigDecimal(component.group(3)).multiply(sign), DatePart.MINUTE.length());
            add(
                    new BigDecimal(Objects.requireNonNullElse(component.group(4), "0")).multiply(sign),
                    DatePart.SECOND.length());
            return true;
        }
        DatePart unit = component.group(6).isEmpty() && isAlone ? DatePart.SECOND : DatePart.find(component.group(6));
        if (unit == null || !unit.isUnit()) {
            return false;
        }
        add(new BigDecimal(component.group(5)).multiply(sign), unit.length());
        return true;
    }

    private void add(BigDecimal amount, Interval unit) {
        BigDecimal[] inMonths = times(amount, unit.months()).divideAndRemainder(BigDecimal.ONE);
        // A fraction of a year gives whole months only.
        BigDecimal spilled =
                unit.months() < MONTHS_PER_YEAR ? times(inMonths[1], Interval.DAYS_PER_MONTH) : BigDecimal.ZERO;
        BigDecimal[] inDays = times(amount, unit.days()).add(spilled).divideAndRemainder(BigDecimal.ONE);
        months = months.add(inMonths[0]);
        days = days.add(inDays[0]);
        micros = micros.add(times(amount, unit.micros())).add(times(inDays[1], MICROS_PER_DAY));
    }

    private @Nullable Interval toInterval() {
        boolean fits = months.toBigInteger().bitLength() < Integer.SIZE
                && days.toBigInteger().bitLength() < Integer.SIZE
                && micros.toBigInteger().bitLength() < Long.SIZE;
        return fits ? new Interval(months.intValue(), days.intValue(), micros.longValue()) : null;
    }

    private static BigDecimal times(BigDecimal amount, long factor) {
        return amount.multiply(BigDecimal.valueOf(factor));
    }

    private static boolean writePart(int amount, String unit, boolean started, TextBuilder text) {
        if (amount != 0) {
            text.appendAscii(started ? " " : "").appendNumber(amount).appendAscii(unit);
            text.appendAscii(amount == 1 || amount == -1 ? "" : "s");
        }
        return started || amount != 0;
    }
}
