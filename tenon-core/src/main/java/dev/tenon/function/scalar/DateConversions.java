package dev.tenon.function.scalar;

import static dev.tenon.function.FunctionDefinition.define;
import static dev.tenon.type.Type.BIGINT;
import static dev.tenon.type.Type.DATE;
import static dev.tenon.type.Type.DOUBLE;
import static dev.tenon.type.Type.TIMESTAMP;
import static dev.tenon.type.Type.TIMESTAMP_TZ;
import static dev.tenon.type.Type.VARCHAR;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.Arguments;
import dev.tenon.function.CallSite;
import dev.tenon.function.FunctionDefinition;
import dev.tenon.function.Kernel;
import dev.tenon.function.Signature;
import dev.tenon.function.ValueText;
import dev.tenon.function.cast.Casts;
import dev.tenon.function.datetime.Calendar;
import dev.tenon.function.datetime.DateFormat;
import dev.tenon.function.datetime.DatePatternParser;
import dev.tenon.function.datetime.DatePatterns;
import dev.tenon.function.datetime.Nanoseconds;
import dev.tenon.function.datetime.TemporalArithmetic;
import dev.tenon.function.datetime.ZoneConverter;
import dev.tenon.type.Type;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Vector;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The functions that convert between timestamps and text or Unix time, and between time zones. */
public final class DateConversions {

    private static final Signature READING =
            Signature.of(TIMESTAMP, VARCHAR, VARCHAR).failing();

    private DateConversions() {}

    public static List<FunctionDefinition> definitions() {
        return List.of(
                define(
                                "strptime(text, pattern)",
                                "Parses a timestamp by a pattern of `strftime`. Text that does not match is an error.")
                        .specialized(READING, site -> reader(site, DatePatterns::ofC)),
                define("try_strptime(text, pattern)", "The same, with NULL for text that does not match.")
                        .specialized(READING, site -> reader(site, DatePatterns::ofC, true)),
                define("str_to_date(text, pattern)", "Parses a timestamp by a pattern of `date_format`.")
                        .specialized(READING, site -> reader(site, DatePatterns::ofMySql)),
                define("to_date(x [, pattern])", "Casts to a date, or parses one by a pattern of `to_char`.")
                        .generic(
                                operands -> operands.size() == 1
                                                && Casts.exists(operands.get(0).type(), DATE)
                                        ? Signature.of(DATE, DATE)
                                        : null,
                                site -> arguments -> arguments.vector(0))
                        .specialized(
                                Signature.of(DATE, VARCHAR, VARCHAR).failing(),
                                site -> reader(site, DatePatterns::ofOracle)),
                define(
                                "to_timestamp(x [, pattern])",
                                "The instant `x` seconds after 1970, or a timestamp parsed by a pattern of `to_char`.")
                        .overload(Signature.of(TIMESTAMP_TZ, DOUBLE).failing(), DateConversions::instants)
                        .specialized(READING, site -> reader(site, DatePatterns::ofOracle)),
                define("from_unixtime(seconds)", "The local timestamp in `time_zone` for a Unix time.")
                        .specialized(Signature.of(TIMESTAMP, DOUBLE).failing(), site -> {
                            ZoneConverter zone = site.newZone();
                            return arguments -> zone.toWallClock(instants(arguments), arguments.scratch());
                        }),
                define("unix_timestamp(x)", "The Unix time, in whole seconds, of a date or timestamp in `time_zone`.")
                        .overload(Signature.of(BIGINT, TIMESTAMP_TZ), DateConversions::seconds)
                        .onFiniteDates(),
                define("epoch_ns(x)", "The nanoseconds from 1970 to a date or timestamp, as a `HUGEINT`.")
                        .onFiniteDates()
                        .overload(Signature.of(Type.HUGEINT, Type.TIMESTAMP_NS), arguments -> arguments.vector(0))
                        .overload(Signature.of(Type.HUGEINT, Type.TIMESTAMP_NS_TZ), arguments -> arguments.vector(0)),
                timezone().onFiniteDates());
    }

    private static FunctionDefinition timezone() {
        FunctionDefinition timezone = define(
                "timezone(zone, x)",
                "`x AT TIME ZONE zone`: converts a local timestamp in that zone to an instant, or an instant to a local timestamp.");
        Nanoseconds.addOverloads(
                timezone,
                Signature.of(TIMESTAMP_TZ, VARCHAR, TIMESTAMP).failing(),
                1,
                site -> inZone(site, ZoneConverter::toInstant));
        return Nanoseconds.addOverloads(
                timezone,
                Signature.of(TIMESTAMP, VARCHAR, TIMESTAMP_TZ).failing(),
                1,
                site -> inZone(site, ZoneConverter::toWallClock));
    }

    private static Kernel reader(CallSite site, Function<String, DateFormat> dialect) {
        return reader(site, dialect, false);
    }

    private static Kernel reader(CallSite site, Function<String, DateFormat> dialect, boolean lenient) {
        List<DateFormat.Element> constant = site.constant(1) instanceof String pattern
                ? dialect.apply(pattern).elements()
                : null;
        boolean isDate = site.result().equals(DATE);
        return arguments -> {
            BytesVector strings = arguments.bytes(0);
            BytesVector patterns = arguments.bytes(1);
            boolean[] nulls = arguments.scratch().booleans(arguments.count());
            long[] results = arguments.newLongs();
            for (int row = 0; row < arguments.count(); row++) {
                long timestamp = arguments.isNull(row)
                        ? 0
                        : DatePatternParser.read(
                                strings.string(row),
                                constant != null
                                        ? constant
                                        : dialect.apply(patterns.string(row)).elements());
                nulls[row] = arguments.isNull(row) || timestamp == DatePatternParser.INVALID;
                if (timestamp == DatePatternParser.INVALID && !lenient) {
                    throw new TenonException(
                            ErrorCode.INVALID_ARGUMENT,
                            ValueText.quoted(strings.string(row)) + " is not a real date in the form "
                                    + ValueText.quoted(patterns.string(row)));
                }
                results[row] = nulls[row] ? 0 : isDate ? Calendar.dayOf(timestamp) : timestamp;
            }
            return lenient ? new LongVector(arguments.count(), results, nulls) : arguments.result(results);
        };
    }

    private interface Shift {
        long apply(ZoneConverter zone, long micros);
    }

    private static Kernel inZone(CallSite site, Shift shift) {
        Map<String, ZoneConverter> zones = new HashMap<>();
        String constant = (String) site.constant(0);
        return arguments -> {
            BytesVector names = arguments.bytes(0);
            long[] times = arguments.longs(1);
            long[] results = arguments.newLongs();
            for (int row = 0; row < arguments.count(); row++) {
                results[row] = arguments.isNull(row)
                        ? 0
                        : shift.apply(
                                zones.computeIfAbsent(
                                        constant == null ? names.string(row) : constant, DateConversions::zone),
                                times[row]);
            }
            return arguments.result(results);
        };
    }

    private static ZoneConverter zone(String name) {
        return ZoneConverter.named(name)
                .or(() -> Optional.of(name)
                        .filter(offset -> offset.matches("[-+](0\\d|1[0-7])(:[0-5]\\d)?"))
                        .map(offset -> new ZoneConverter(ZoneOffset.of(offset))))
                .orElseThrow(() -> new TenonException(
                        ErrorCode.INVALID_ARGUMENT,
                        "There is no time zone " + ValueText.quoted(name)
                                + "; write one such as 'UTC', 'Europe/Paris' or '+02:00'"));
    }

    private static Vector instants(Arguments arguments) {
        double[] seconds = arguments.doubles(0);
        long[] results = arguments.newLongs();
        for (int row = 0; row < arguments.count(); row++) {
            double micros = arguments.isNull(row) ? 0 : Math.rint(seconds[row] * Calendar.MICROS_PER_SECOND);
            if (Double.isNaN(micros) || Math.abs(micros) >= (double) Calendar.midnight(Calendar.MAX_DAY - 1)) {
                throw TemporalArithmetic.outOfRange(TIMESTAMP);
            }
            results[row] = (long) micros;
        }
        return arguments.result(results);
    }

    private static Vector seconds(Arguments arguments) {
        long[] instants = arguments.longs(0);
        long[] results = arguments.newLongs();
        for (int row = 0; row < arguments.count(); row++) {
            results[row] = Math.floorDiv(instants[row], Calendar.MICROS_PER_SECOND);
        }
        return arguments.result(results);
    }
}
