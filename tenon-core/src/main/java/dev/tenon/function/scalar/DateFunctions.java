package dev.tenon.function.scalar;

import static dev.tenon.function.FunctionDefinition.define;
import static dev.tenon.type.Type.BIGINT;
import static dev.tenon.type.Type.DATE;
import static dev.tenon.type.Type.DOUBLE;
import static dev.tenon.type.Type.INTERVAL;
import static dev.tenon.type.Type.TIME;
import static dev.tenon.type.Type.TIMESTAMP;
import static dev.tenon.type.Type.TIMESTAMP_TZ;
import static dev.tenon.type.Type.VARCHAR;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.Arguments;
import dev.tenon.function.CallSite;
import dev.tenon.function.FunctionDefinition;
import dev.tenon.function.Kernel;
import dev.tenon.function.Operand;
import dev.tenon.function.Signature;
import dev.tenon.function.cast.Casts;
import dev.tenon.function.cast.Coercions;
import dev.tenon.function.datetime.Calendar;
import dev.tenon.function.datetime.DateFormat;
import dev.tenon.function.datetime.DatePart;
import dev.tenon.function.datetime.DateParts;
import dev.tenon.function.datetime.DatePatterns;
import dev.tenon.function.datetime.IntervalArithmetic;
import dev.tenon.function.datetime.Nanoseconds;
import dev.tenon.function.datetime.TemporalArithmetic;
import dev.tenon.type.Type;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The definitions of the date, time and interval functions. */
public final class DateFunctions {
    private static final List<Type> TEMPORAL = List.of(DATE, TIMESTAMP, TIMESTAMP_TZ, TIME, INTERVAL);
    private static final List<Type> TIMESTAMPS = List.of(TIMESTAMP, TIMESTAMP_TZ);

    private DateFunctions() {}

    public static List<FunctionDefinition> definitions() {
        return Stream.of(general(), CalendarFunctions.definitions(), parts(), formatting(), intervals())
                .flatMap(List::stream)
                .map(FunctionDefinition::onFiniteDates)
                .toList();
    }

    private static List<FunctionDefinition> general() {
        return List.of(
                clock("now()", "When the statement started.", TIMESTAMP_TZ).alias("current_timestamp"),
                clock("current_date()", "The date of `now()`.", DATE).alias("today", "curdate"),
                define("date(x)", "`CAST(x AS DATE)`."),
                define("make_date(year, month, day)", "The date with these parts.")
                        .overload(Signature.of(DATE, BIGINT, BIGINT, BIGINT).failing(), DateFunctions::makeDate),
                define("last_day(date)", "The last day of the month.")
                        .generic(operands -> ofDates(operands, 1, DATE), site -> DateFunctions::lastDay),
                Operators.addShiftOverloads(
                        define("date_add(x, amount)", "`x` plus an interval, or a date plus days."), 1),
                Operators.addShiftOverloads(
                        define("date_sub(x, amount)", "`x` minus an interval, or a date minus days."), -1),
                define(
                                "date_diff([unit,] a, b)",
                                "The number of the unit's boundaries between `a` and `b`. With no unit, as in MySQL, the days from `b` to `a`.")
                        .alias("datediff")
                        .generic(
                                DateFunctions::dateDiffSignature, site -> DateParts.countBoundaries(site, partOf(site)))
                        .generic(operands -> ofDates(operands, 2, BIGINT), site -> TemporalArithmetic::daysBetween),
                define(
                                "date_trunc(unit, x)",
                                "The timestamp at the start of the unit that holds `x`. Weeks start on Monday.")
                        .alias("datetrunc")
                        .generic(DateFunctions::dateTruncSignature, site -> DateParts.truncate(site, partOf(site))),
                define(
                                "date_part(part, x)",
                                "A part of a date, time, timestamp or interval. Also `EXTRACT(part FROM x)`.")
                        .alias("datepart")
                        .generic(DateFunctions::datePartSignature, site -> DateParts.extract(site, partOf(site))));
    }

    private static List<FunctionDefinition> parts() {
        return List.of(
                part(DatePart.YEAR, "The year."),
                part(DatePart.QUARTER, "The quarter, 1 to 4."),
                part(DatePart.MONTH, "The month, 1 to 12."),
                part(DatePart.WEEK, "The ISO week, 1 to 53.").alias("weekofyear"),
                part(DatePart.DAY, "The day of the month.").alias("dayofmonth"),
                part(DatePart.HOUR, "The hour."),
                part(DatePart.MINUTE, "The minute."),
                part(DatePart.SECOND, "The whole seconds."),
                part(DatePart.MILLISECOND, "The milliseconds since the full minute."),
                part(DatePart.MICROSECOND, "The microseconds since the full minute."),
                part(DatePart.DAYOFWEEK, "Sunday is 0 and Saturday 6."),
                part(DatePart.ISODOW, "Monday is 1 and Sunday 7."),
                part(DatePart.DAYOFYEAR, "The day of the year, from 1."),
                part(DatePart.ISOYEAR, "The year that the ISO week belongs to."),
                part(DatePart.YEARWEEK, "The ISO year and week as one number, such as 202401."),
                part(DatePart.DECADE, "The year divided by ten."),
                part(DatePart.CENTURY, "The century: 2001 starts the 21st."),
                part(DatePart.MILLENNIUM, "The millennium: 2001 starts the 3rd."),
                part(DatePart.EPOCH, "Seconds since 1970, or in a time or interval, as a double."));
    }

    private static List<FunctionDefinition> formatting() {
        return List.of(
                formatter(
                        "strftime(x, pattern)",
                        "A date or timestamp as text, by a C pattern such as `'%Y-%m-%d %H:%M'`.",
                        DatePatterns::ofC),
                formatter(
                        "date_format(x, pattern)",
                        "A date or timestamp as text, by a MySQL pattern such as `'%Y-%m-%d %H:%i'`.",
                        DatePatterns::ofMySql),
                formatter(
                                "to_char(x [, pattern])",
                                "A date or timestamp as text, by an Oracle pattern such as `'YYYY-MM-DD HH24:MI'`. With no pattern, any value as text.",
                                DatePatterns::ofOracle)
                        .generic(
                                operands -> operands.size() == 1 ? StringFunctions.texts(operands, 1) : null,
                                site -> arguments -> arguments.vector(0)),
                nameFunction("dayname(x)", "The English name of the weekday.", "%A"),
                nameFunction("monthname(x)", "The English name of the month.", "%B"));
    }

    private static List<FunctionDefinition> intervals() {
        return Stream.of(DatePart.values())
                .filter(unit -> unit.isUnit() && unit.compareTo(DatePart.YEAR) >= 0)
                .map(DateFunctions::interval)
                .toList();
    }

    private static FunctionDefinition interval(DatePart unit) {
        Kernel kernel = IntervalArithmetic.of(unit.length());
        FunctionDefinition function = define("to_" + unit.sqlName() + "s(n)", "`INTERVAL n " + unit + "`.")
                .overload(Signature.of(INTERVAL, BIGINT).failing(), kernel);
        return unit.isTimeUnit()
                ? function.overload(Signature.of(INTERVAL, DOUBLE).failing(), kernel)
                : function;
    }

    private static FunctionDefinition clock(String usage, String description, Type type) {
        return define(usage, description).specialized(Signature.of(type), site -> arguments -> {
            Vector now = Vectors.repeat(TIMESTAMP_TZ, site.environment().now(), arguments.count(), arguments.scratch());
            return Casts.apply(now, TIMESTAMP_TZ, type, false, site.environment(), arguments.scratch());
        });
    }

    private static FunctionDefinition part(DatePart part, String description) {
        return define(part.sqlName() + "(x)", description)
                .generic(
                        operands -> operands.size() == 1 ? extraction(part, operands) : null,
                        site -> DateParts.extract(site, part));
    }

    private static FunctionDefinition formatter(
            String usage, String description, Function<String, DateFormat> dialect) {
        FunctionDefinition function = define(usage, description);
        for (Type type : List.of(Type.TIMESTAMP_NS, Type.TIMESTAMP_NS_TZ, TIMESTAMP, TIMESTAMP_TZ)) {
            Signature signature = Signature.of(VARCHAR, type, VARCHAR);
            function.generic(
                    operands -> signature.match(operands) == null
                                    || type.hasNanoseconds() != Nanoseconds.anyHasNanoseconds(operands)
                            ? null
                            : signature.failingIf(!isValidConstantPattern(operands.get(1), dialect)),
                    site -> DateFormat.kernel(site, dialect));
        }
        return function;
    }

    /** Compiles a constant pattern at binding time, where an invalid one throws. The call then cannot fail on a row. */
    private static boolean isValidConstantPattern(Operand pattern, Function<String, DateFormat> dialect) {
        return Optional.ofNullable(pattern.constant())
                .map(String::valueOf)
                .map(dialect)
                .isPresent();
    }

    private static FunctionDefinition nameFunction(String usage, String description, String pattern) {
        return define(usage, description)
                .generic(operands -> ofDates(operands, 1, VARCHAR), site -> DatePatterns.ofC(pattern)::formatDates);
    }

    /** The signature for {@code count} dates, each of which may be given as a timestamp. */
    private static @Nullable Signature ofDates(List<Operand> operands, int count, Type result) {
        boolean matches = operands.size() == count && firstAcceptingType(operands, TIMESTAMPS) != null;
        return matches ? new Signature(Collections.nCopies(count, DATE), result, false) : null;
    }

    private static @Nullable Signature datePartSignature(List<Operand> operands) {
        return operands.size() == 2 ? extraction(partOf(operands), operands) : null;
    }

    private static @Nullable Signature extraction(DatePart part, List<Operand> operands) {
        Type type = firstAcceptingType(operands.subList(operands.size() - 1, operands.size()), TEMPORAL);
        if (type == null) {
            return null;
        }
        requirePart(type, part);
        Type result = part == DatePart.EPOCH ? DOUBLE : BIGINT;
        return operands.size() == 1 ? Signature.of(result, type) : Signature.of(result, VARCHAR, type);
    }

    private static @Nullable Signature dateTruncSignature(List<Operand> operands) {
        Type type = operands.size() == 2 ? firstAcceptingType(operands.subList(1, 2), TIMESTAMPS) : null;
        if (type == null) {
            return null;
        }
        partOf(operands).requireUnit();
        return Signature.of(type, VARCHAR, type);
    }

    private static @Nullable Signature dateDiffSignature(List<Operand> operands) {
        Type type = operands.size() == 3
                ? firstAcceptingType(operands.subList(1, 3), List.of(TIMESTAMP, TIMESTAMP_TZ, TIME))
                : null;
        if (type == null) {
            return null;
        }
        DatePart unit = partOf(operands);
        unit.requireUnit();
        requirePart(type, unit);
        return Signature.of(BIGINT, VARCHAR, type, type).failingIf(unit == DatePart.MICROSECOND);
    }

    private static @Nullable Type firstAcceptingType(List<Operand> operands, List<Type> types) {
        return types.stream()
                .filter(type -> operands.stream().allMatch(operand -> Coercions.isImplicit(operand, type)))
                .findFirst()
                .orElse(null);
    }

    private static void requirePart(Type type, DatePart part) {
        if (!DateParts.has(type, part)) {
            throw new TenonException(ErrorCode.INVALID_ARGUMENT, type + " has no part '" + part.sqlName() + "'");
        }
    }

    private static DatePart partOf(List<Operand> operands) {
        if (!(operands.get(0).constant() instanceof String name)) {
            throw new TenonException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The first argument must be a constant that names a part, such as 'month'");
        }
        return DatePart.named(name);
    }

    private static DatePart partOf(CallSite site) {
        return DatePart.named(String.valueOf(site.constant(0)));
    }

    private static Vector makeDate(Arguments arguments) {
        long[] years = arguments.longs(0);
        long[] months = arguments.longs(1);
        long[] days = arguments.longs(2);
        long[] results = arguments.newLongs();
        for (int row = 0; row < arguments.count(); row++) {
            results[row] = arguments.isNull(row) ? 0 : dayOf(years[row], months[row], days[row]);
        }
        return arguments.result(results);
    }

    static long dayOf(long year, long month, long day) {
        if (!Calendar.isDate(year, month, day)) {
            throw new TenonException(ErrorCode.OUT_OF_RANGE, "There is no date " + year + "-" + month + "-" + day);
        }
        return Calendar.day(year, (int) month, (int) day);
    }

    private static Vector lastDay(Arguments arguments) {
        long[] days = arguments.longs(0);
        long[] results = arguments.newLongs();
        for (int row = 0; row < arguments.count(); row++) {
            long civil = Calendar.civil(days[row]);
            results[row] = days[row]
                    - Calendar.dayOfMonth(civil)
                    + Calendar.monthLength(Calendar.year(civil), Calendar.month(civil));
        }
        return arguments.result(results);
    }
}
