package dev.tenon.function.cast;

import static dev.tenon.type.Type.BOOLEAN;
import static dev.tenon.type.Type.DATE;
import static dev.tenon.type.Type.DECFLOAT;
import static dev.tenon.type.Type.DOUBLE;
import static dev.tenon.type.Type.JSON;
import static dev.tenon.type.Type.TIME;
import static dev.tenon.type.Type.TIMESTAMP;
import static dev.tenon.type.Type.TIMESTAMP_TZ;
import static dev.tenon.type.Type.VARCHAR;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.Environment;
import dev.tenon.function.ValueText;
import dev.tenon.function.datetime.DateParts;
import dev.tenon.function.datetime.Nanoseconds;
import dev.tenon.function.datetime.ZoneConverter;
import dev.tenon.function.json.JsonWriter;
import dev.tenon.type.ExactRange;
import dev.tenon.type.Type;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The entry point for casts: which ones exist, their properties for the optimizer, and their evaluation. */
public final class Casts {
    /** The environment for work that depends on neither the time zone nor the clock. */
    public static final Environment UTC_ENVIRONMENT = new Environment(ZoneOffset.UTC, Instant.EPOCH);

    private Casts() {}

    public static boolean exists(Type from, Type to) {
        if (from.equals(to) || from.equals(Type.NULL) || to.equals(VARCHAR) || to.equals(JSON)) {
            return true;
        }
        if (from.equals(DECFLOAT) || to.equals(DECFLOAT)) {
            return from.equals(VARCHAR) || from.equals(JSON) || isNumberOrBoolean(from) || to.isNumeric();
        }
        return switch (from.kind()) {
            case VARCHAR, JSON -> !to.equals(Type.NULL);
            case LIST, STRUCT, MAP -> NestedCasts.allMembers(from, to, Casts::exists);
            case DATE -> to.isTimestamp();
            case TIME, TIME_NS -> to.isTime();
            case TIMESTAMP, TIMESTAMP_TZ, TIMESTAMP_NS, TIMESTAMP_NS_TZ -> to.isDateOrTimestamp() || to.isTime();
            case BOOLEAN, TINYINT, SMALLINT, INTEGER, BIGINT, HUGEINT, DECIMAL, FLOAT, DOUBLE -> isNumberOrBoolean(to);
            case NULL, DECFLOAT, BLOB, UUID, INTERVAL -> false;
        };
    }

    /** Whether the cast fails for some value. */
    public static boolean canFail(Type from, Type to) {
        if (from.equals(to) || from.equals(Type.NULL)) {
            return false;
        }
        if (from.isNested()) {
            return to.isNested()
                    && (NestedCasts.changesKeys(from, to)
                            || !NestedCasts.allMembers(from, to, (one, other) -> !canFail(one, other)));
        }
        if (from.equals(JSON)) {
            return !to.equals(VARCHAR);
        }
        if (from.isFloatingPoint()) {
            return to.isNumeric() && !to.equals(DOUBLE);
        }
        if (from.equals(DECFLOAT)) {
            return to.isNumeric();
        }
        return from.equals(VARCHAR) || (ExactRange.isExact(to) && !NumericCasts.alwaysFits(from, to));
    }

    /**
     * Whether the cast is monotonic: no value fails or becomes NULL, and a larger value never gives a smaller result.
     */
    public static boolean isMonotonic(Type from, Type to) {
        if (from.isNumeric() && to.isNumeric()) {
            return !canFail(from, to);
        }
        return from.equals(to)
                || isLossless(from, to)
                || (from.equals(DATE) && to.isTimestamp())
                || (from.isTimestamp() && !from.hasTimeZone() && to.equals(DATE))
                || from.withoutNanoseconds().equals(to);
    }

    /** Whether every value converts, in any time zone, to one that equals it. */
    public static boolean isLossless(Type from, Type to) {
        if (ExactRange.isExact(from) && ExactRange.isExact(to)) {
            return to.scale() >= from.scale() && !canFail(from, to);
        }
        return (from.isNumeric() && to.equals(DECFLOAT))
                || (from.equals(DATE) && to.equals(TIMESTAMP))
                || (to.hasNanoseconds() && from.withNanoseconds().equals(to));
    }

    /**
     * Casts a vector. With {@code orNull}, a value that does not convert gives NULL instead of an error. The result may
     * borrow from the input.
     */
    public static Vector apply(
            Vector input, Type from, Type to, boolean orNull, Environment environment, Scratch scratch) {
        if (from.equals(to)) {
            return input;
        }
        requireExists(from, to);
        if (from.equals(Type.NULL)) {
            return Vectors.repeat(to, null, input.size(), scratch);
        }
        if (to.equals(VARCHAR)) {
            return from.equals(Type.UUID) || from.equals(JSON)
                    ? input
                    : ValueText.format(from, input, environment.timeZone(), scratch);
        }
        CastContext cast = new CastContext(input, from, to, orNull, scratch);
        if (to.equals(JSON)) {
            return from.equals(VARCHAR)
                    ? NestedParser.validate(cast)
                    : new JsonWriter(environment.timeZone(), scratch).format(from, input);
        }
        if (from.isNested()) {
            return NestedCasts.convert(cast, environment);
        }
        if (from.equals(JSON) || to.isNested()) {
            return NestedParser.parse(cast, environment);
        }
        if (to.equals(DECFLOAT)) {
            return DecFloatCasts.widen(cast);
        }
        if (from.equals(DECFLOAT)) {
            return DecFloatCasts.narrow(cast);
        }
        if (from.equals(VARCHAR)) {
            return TextCasts.parse(cast, environment.timeZone());
        }
        return isNumberOrBoolean(from) ? NumericCasts.convert(cast) : convertTemporal(cast, environment);
    }

    /** Casts one value in UTC. Returns null if it does not convert. */
    public static @Nullable Object tryValue(Object value, Type from, Type to) {
        return tryValue(value, from, to, UTC_ENVIRONMENT);
    }

    public static @Nullable Object tryValue(Object value, Type from, Type to, Environment environment) {
        return Vectors.get(to, apply(Vectors.of(from, List.of(value)), from, to, true, environment, Scratch.HEAP), 0);
    }

    /** Whether a cast to {@code to} keeps all that a cast to the wider type {@code finest} does, or else both casts fail. */
    public static boolean isLossless(Object value, Type from, Type to, Type finest, Environment environment) {
        Object converted = tryValue(value, from, to, environment);
        Object exact = tryValue(value, from, finest, environment);
        return converted == null
                ? exact == null
                : exact != null && exact.equals(tryValue(converted, to, finest, environment));
    }

    public static void requireExists(Type from, Type to) {
        if (!exists(from, to)) {
            throw new TenonException(
                    ErrorCode.TYPE_MISMATCH,
                    "Cannot cast " + from + " to " + to
                            + (from.isStruct() && to.isStruct() ? "; each field needs one to go to" : ""));
        }
    }

    /**
     * Casts between date and time types. Nanoseconds are kept if both types have them, and are otherwise truncated or
     * zero.
     */
    private static Vector convertTemporal(CastContext cast, Environment environment) {
        Scratch scratch = cast.scratch();
        Vector input = cast.input();
        boolean fromNanos = cast.from().hasNanoseconds();
        LongVector micros = fromNanos ? Nanoseconds.micros(input, scratch) : (LongVector) input;
        Type from = cast.from().withoutNanoseconds();
        Type to = cast.to().withoutNanoseconds();
        LongVector converted = from.equals(to)
                ? micros
                : convertMicros(micros, from, to, new ZoneConverter(environment.timeZone()), scratch);
        return cast.to().hasNanoseconds()
                ? Nanoseconds.of(converted, fromNanos ? Nanoseconds.remainders(input, micros, scratch) : null, scratch)
                : converted;
    }

    /** Casts between microsecond types by way of the local date and time. */
    private static LongVector convertMicros(LongVector input, Type from, Type to, ZoneConverter zone, Scratch scratch) {
        LongVector wallClocks = switch (from.kind()) {
            case DATE -> DateParts.midnights(input, scratch);
            case TIMESTAMP_TZ -> zone.toWallClock(input, scratch);
            case TIMESTAMP -> input;
            default -> throw from.unexpectedIn("a temporal cast");
        };
        return switch (to.kind()) {
            case TIMESTAMP -> wallClocks;
            case TIMESTAMP_TZ -> zone.toInstants(wallClocks, scratch);
            case DATE, TIME -> DateParts.datesOrTimes(wallClocks, to.equals(DATE), scratch);
            default -> throw to.unexpectedIn("a temporal cast");
        };
    }

    private static boolean isNumberOrBoolean(Type type) {
        return type.isNumeric() || type.equals(BOOLEAN);
    }
}
