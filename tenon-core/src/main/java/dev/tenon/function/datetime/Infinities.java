package dev.tenon.function.datetime;

import static dev.tenon.type.Type.DATE;
import static dev.tenon.type.Type.TIMESTAMP;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.Arguments;
import dev.tenon.function.CallSite;
import dev.tenon.function.Kernel;
import dev.tenon.function.VectorAssembler;
import dev.tenon.function.cast.Casts;
import dev.tenon.type.Type;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.VectorBuilder;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The dates and timestamps {@code infinity} and {@code -infinity}. They are stored as the greatest number of Parquet's type and its
 * negation, as DuckDB stores them, so they compare like any other value.
 */
public final class Infinities {
    public static final long DATE = Integer.MAX_VALUE;
    public static final long TIMESTAMP = Long.MAX_VALUE;

    private Infinities() {}

    public static boolean isInfiniteDate(long day) {
        return Math.abs(day) == DATE;
    }

    public static boolean isInfiniteTimestamp(long micros) {
        return Math.abs(micros) == TIMESTAMP;
    }

    public static String text(long value) {
        return value < 0 ? "-infinity" : "infinity";
    }

    public static TenonException inSeries() {
        return new TenonException(ErrorCode.INVALID_ARGUMENT, "A series cannot start or stop at infinity");
    }

    /** For each row, 1 for infinity, -1 for -infinity and otherwise 0; null if no row is infinite. */
    public static int @Nullable [] signs(Type type, Vector values, Scratch scratch) {
        long[] stored = (type.hasNanoseconds() ? Nanoseconds.micros(values, scratch) : (LongVector) values).values();
        long infinity = type.equals(Type.DATE) ? DATE : TIMESTAMP;
        int first = 0;
        while (first < values.size() && Math.abs(stored[first]) != infinity) {
            first++;
        }
        if (first == values.size()) {
            return null;
        }
        int[] signs = scratch.ints(values.size());
        for (int row = 0; row < values.size(); row++) {
            signs[row] = Math.abs(stored[row]) == infinity && !values.isNull(row) ? Long.signum(stored[row]) : 0;
        }
        return signs;
    }

    /** The kernel that tests whether values are infinite, or whether they are finite. */
    public static Kernel test(CallSite site, boolean infinite) {
        return arguments -> {
            int[] signs = signs(site.parameter(0), arguments.vector(0), arguments.scratch());
            long[] truths = arguments.newLongs();
            for (int row = 0; row < arguments.count(); row++) {
                truths[row] = (signs != null && signs[row] != 0) == infinite ? 1 : 0;
            }
            return arguments.result(truths);
        };
    }
    /**
     * Adapts the kernel of a date function, which sees infinite arguments as NULL. A date or timestamp that is computed from one is the same
     * infinity, and so is its formatted text. An interval is an error, and any other result is NULL.
     */
    public static Kernel guard(CallSite site, Kernel kernel) {
        int[] dates = IntStream.range(0, site.arity())
                .filter(index -> site.parameter(index).isDateOrTimestamp())
                .toArray();
        if (dates.length == 0 || countsStoredUnits(site)) {
            return kernel;
        }
        return arguments -> {
            int[] signs = null;
            for (int index : dates) {
                int[] more = signs(site.parameter(index), arguments.vector(index), arguments.scratch());
                for (int row = 0; more != null && signs != null && row < arguments.count(); row++) {
                    more[row] |= signs[row];
                }
                signs = more == null ? signs : more;
            }
            return signs == null ? kernel.apply(arguments) : withInfinities(site, kernel, arguments, signs);
        };
    }

    /** Whether it is a plain difference of stored numbers. Infinity is then just far away, and the optimizer can solve for either operand. */
    private static boolean countsStoredUnits(CallSite site) {
        return site.result().equals(Type.BIGINT)
                && (site.signature().parameters().equals(List.of(Type.DATE, Type.DATE))
                        || (site.arity() == 3
                                && DatePart.find(String.valueOf(site.constant(0))) == DatePart.MICROSECOND));
    }

    private static Vector withInfinities(CallSite site, Kernel kernel, Arguments arguments, int[] signs) {
        Scratch scratch = arguments.scratch();
        Type type = site.result();
        boolean[] skipped = scratch.booleans(arguments.count());
        int[] rows = scratch.ints(arguments.count());
        VectorBuilder texts = VectorBuilder.of(Type.VARCHAR, 0);
        for (int row = 0; row < arguments.count(); row++) {
            skipped[row] = arguments.isNull(row) || signs[row] != 0;
            if (skipped[row] && !arguments.isNull(row)) {
                rows[texts.size()] = row;
                texts.add(text(signs[row]));
            }
        }
        if (type.equals(Type.INTERVAL) && texts.size() > 0) {
            throw new TenonException(ErrorCode.OUT_OF_RANGE, "There is no interval to or from infinity");
        }
        Vector finite = kernel.apply(arguments.withNulls(skipped)).withNulls(skipped);
        if (!type.isDateOrTimestamp() && !(type.equals(Type.VARCHAR) && site.arity() > 1)) {
            return finite;
        }
        VectorAssembler results = new VectorAssembler(type, arguments.count(), scratch);
        results.add(finite, Rows.ascending(arguments.count()));
        results.add(Casts.apply(texts.build(), Type.VARCHAR, type, false, site.environment(), scratch), rows);
        return results.build();
    }
}
