package dev.tenon.function.scalar;

import static dev.tenon.function.FunctionDefinition.define;
import static dev.tenon.type.Type.BIGINT;
import static dev.tenon.type.Type.DOUBLE;

import dev.tenon.function.Arguments;
import dev.tenon.function.CallSite;
import dev.tenon.function.FunctionDefinition;
import dev.tenon.function.Kernel;
import dev.tenon.function.Operand;
import dev.tenon.function.Signature;
import dev.tenon.type.Type;
import dev.tenon.vector.Keys;
import dev.tenon.vector.Vector;
import java.util.List;
import java.util.stream.IntStream;

/** The internal functions in which the optimizer writes the bounds that a join condition implies. None of them can fail. */
public final class BoundFunctions {
    /**
     * A DOUBLE that is above the sum of its FLOAT and DOUBLE arguments by more than rounding can lose, in any order of
     * {@link #MAX_TERMS} additions in their narrowest type. If no finite bound is certain it is NaN, the greatest DOUBLE.
     */
    public static final String SUM_ROUNDED_UP = "sum_rounded_up";

    /** The counterpart of {@link #SUM_ROUNDED_UP}, which is negative infinity if no finite bound is certain. */
    public static final String SUM_ROUNDED_DOWN = "sum_rounded_down";

    /** The days from 1970 to a date. */
    public static final String DAYS = "days_of";

    /** The microseconds from 1970 to a timestamp, from midnight to a time, or in an interval as comparisons count them. */
    public static final String MICROS = "micros_of";

    public static final int MAX_TERMS = 8;

    /** Each term may be rounded when it is converted, when the query adds it, and when the bound does. */
    private static final int ULPS = 4 * MAX_TERMS;

    /** Adding a number below these to any other cannot overflow a FLOAT, or a DOUBLE. */
    private static final double HUGE_FLOAT = 0x1p96;

    private static final double HUGE_DOUBLE = 0x1p960;

    /** Holds the microseconds of the longest interval. */
    private static final Type INTERVAL_LENGTH = Type.decimal(22, 0);

    private BoundFunctions() {}

    public static List<FunctionDefinition> definitions() {
        Kernel stored = arguments -> arguments.vector(0);
        return List.of(
                roundedSum(SUM_ROUNDED_UP, 1),
                roundedSum(SUM_ROUNDED_DOWN, -1),
                define(DAYS + "(date)", "").overload(Signature.of(Type.INTEGER, Type.DATE), stored),
                define(MICROS + "(x)", "")
                        .overload(Signature.of(BIGINT, Type.TIMESTAMP), stored)
                        .overload(Signature.of(BIGINT, Type.TIMESTAMP_TZ), stored)
                        .overload(Signature.of(BIGINT, Type.TIME), stored)
                        .overload(
                                Signature.of(INTERVAL_LENGTH, Type.INTERVAL),
                                arguments -> Keys.canonical(Type.INTERVAL, arguments.vector(0), arguments.scratch())));
    }

    private static FunctionDefinition roundedSum(String name, int direction) {
        return define(name + "(term, ...)", "")
                .generic(
                        operands -> new Signature(
                                operands.stream()
                                        .map(Operand::type)
                                        .map(type -> type.isFloatingPoint() ? type : DOUBLE)
                                        .toList(),
                                DOUBLE,
                                false),
                        site -> arguments -> roundedSums(site, arguments, direction));
    }

    /** Rounds up the sum of the terms times {@code direction}, and multiplies the result by it again. */
    private static Vector roundedSums(CallSite site, Arguments arguments, int direction) {
        boolean isFloat = site.signature().parameters().contains(Type.FLOAT);
        double relativeError = ULPS * (isFloat ? Math.ulp(1f) : Math.ulp(1d));
        double underflow = isFloat ? Float.MIN_NORMAL : Double.MIN_NORMAL;
        double huge = isFloat ? HUGE_FLOAT : HUGE_DOUBLE;
        double unbounded = direction > 0 ? Double.NaN : Double.NEGATIVE_INFINITY;
        double[][] terms =
                IntStream.range(0, site.arity()).mapToObj(arguments::doubles).toArray(double[][]::new);
        double[] results = arguments.newDoubles();
        for (int row = 0; row < arguments.count(); row++) {
            double sum = 0;
            double magnitude = 0;
            for (double[] term : terms) {
                sum += direction * term[row];
                magnitude += Double.isFinite(term[row]) ? Math.abs(term[row]) : 0;
            }
            // A sum of negative infinity is raised too, since a finite value can overflow to it.
            double bound = Math.max(sum + (magnitude * relativeError + underflow), -huge);
            results[row] = magnitude < huge && Double.isFinite(bound) ? direction * bound : unbounded;
        }
        return arguments.result(results);
    }
}
