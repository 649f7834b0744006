package dev.tenon.function.arithmetic;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.AggregateFunction;
import dev.tenon.function.Arguments;
import dev.tenon.function.Environment;
import dev.tenon.function.Kernel;
import dev.tenon.function.ScalarFunction;
import dev.tenon.type.ExactRange;
import dev.tenon.type.Int128;
import dev.tenon.type.Type;
import dev.tenon.vector.DoubleVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Vector;
import dev.tenon.vector.WideVector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Internal: arithmetic on the results of {@link AggregateFunction#PARTIAL_SUM}, which are exact numbers of 128 bits.
 *
 * <p>A partial sum may belong to rows that a later join drops, so its overflow is no error yet. It becomes the overflow
 * marker, the least 128-bit number, which stays through sums and products as NaN does. Only a final result raises the error.
 */
public record PartialSumArithmetic(Operation operation, Type resultType, int scale) implements ScalarFunction {
    /** The high word of the overflow marker. Its low word is 0. */
    public static final long OVERFLOW = Long.MIN_VALUE;

    /** The functions, with their names in a plan. */
    public enum Operation {
        PRODUCT("*"),
        ADD("add_sums"),
        CHECK_RANGE("check_range"),
        AVERAGE("average");

        private final String label;

        Operation(String label) {
            this.label = label;
        }
    }

    /** The product of two exact numbers. */
    public static PartialSumArithmetic product(Type left, Type right) {
        int scale = left.scale() + right.scale();
        boolean isDecimal = left.isDecimal() || right.isDecimal();
        return new PartialSumArithmetic(
                Operation.PRODUCT, isDecimal ? Type.decimal(Type.MAX_PRECISION, scale) : Type.HUGEINT, scale);
    }

    /** The sum of two exact numbers with the scale of this type. As in SUM, a NULL is skipped. */
    public static PartialSumArithmetic add(Type type) {
        return new PartialSumArithmetic(Operation.ADD, AggregateFunction.SUM.resultType(List.of(type)), type.scale());
    }

    /** A final sum or count as this type, which has its scale. An overflow is an error. */
    public static PartialSumArithmetic checkRange(Type type) {
        return new PartialSumArithmetic(Operation.CHECK_RANGE, type, type.scale());
    }

    /** A final sum of this type, exact or not, over a count. An overflow of either is an error. */
    public static PartialSumArithmetic average(Type sum) {
        return new PartialSumArithmetic(Operation.AVERAGE, Type.DOUBLE, sum.scale());
    }

    public static TenonException sumOverflow() {
        return new TenonException(ErrorCode.OUT_OF_RANGE, "Overflow in sum: the total has more than 38 digits");
    }

    /** The average of one group. {@code unit} is the stored form of 1 in the sums. */
    public static double average(Vector sums, Vector counts, int row, double unit) {
        return toDouble(sums, row) / (toDouble(counts, row) * unit);
    }

    @Override
    public String name() {
        return operation.label;
    }

    @Override
    public boolean isDeterministic() {
        return true;
    }

    @Override
    public boolean canFail() {
        return operation == Operation.CHECK_RANGE || operation == Operation.AVERAGE;
    }

    @Override
    public boolean propagatesNull() {
        return operation != Operation.ADD;
    }

    @Override
    public Kernel newKernel(List<@Nullable Object> constants, Environment environment) {
        return switch (operation) {
            case PRODUCT -> PartialSumArithmetic::products;
            case ADD -> PartialSumArithmetic::sums;
            case CHECK_RANGE -> this::checked;
            case AVERAGE -> this::averages;
        };
    }

    /** The marker needs no case of its own: times 0 it is 0, times 1 itself, and any other product overflows. */
    private static Vector products(Arguments arguments) {
        int count = arguments.count();
        if (arguments.vector(0) instanceof LongVector left && arguments.vector(1) instanceof LongVector right) {
            long[] results = arguments.newLongs();
            if (ExactArithmetic.multiply(left.values(), right.values(), count, results, Long.MAX_VALUE)) {
                return arguments.result(results);
            }
        }
        boolean[] overflows = arguments.scratch().booleans(count, false);
        WideVector results = WideVector.of(
                new WideArithmetic(ArithmeticOperator.MULTIPLY, Type.HUGEINT)
                        .apply(arguments, row -> overflows[row] = true),
                arguments.scratch());
        for (int row = 0; row < count; row++) {
            results.high()[row] = overflows[row] ? OVERFLOW : results.high()[row];
        }
        return results.narrowed();
    }

    private static Vector sums(Arguments arguments) {
        WideVector left = arguments.wide(0);
        WideVector right = arguments.wide(1);
        long[] highs = arguments.newLongs();
        long[] lows = arguments.newLongs();
        boolean[] nulls = arguments.scratch().booleans(arguments.count());
        for (int row = 0; row < arguments.count(); row++) {
            long leftHigh = left.isNull(row) ? 0 : left.high()[row];
            long leftLow = left.isNull(row) ? 0 : left.low()[row];
            long rightHigh = right.isNull(row) ? 0 : right.high()[row];
            long rightLow = right.isNull(row) ? 0 : right.low()[row];
            long high = leftHigh + rightHigh + Int128.carry(leftLow, rightLow);
            boolean overflows =
                    leftHigh == OVERFLOW || rightHigh == OVERFLOW || ((leftHigh ^ high) & (rightHigh ^ high)) < 0;
            highs[row] = overflows ? OVERFLOW : high;
            lows[row] = overflows ? 0 : leftLow + rightLow;
            nulls[row] = left.isNull(row) && right.isNull(row);
        }
        return new WideVector(arguments.count(), highs, lows, nulls).narrowed();
    }

    private Vector checked(Arguments arguments) {
        if (!(arguments.vector(0) instanceof WideVector totals)) {
            return arguments.vector(0);
        }
        ExactRange range = ExactRange.of(resultType);
        for (int row = 0; row < totals.size(); row++) {
            if (!totals.isNull(row)
                    && (isMarker(totals, row) || !range.contains(totals.high()[row], totals.low()[row]))) {
                throw resultType.equals(Type.BIGINT)
                        ? new TenonException(
                                ErrorCode.OUT_OF_RANGE, "Overflow in count: the total is out of range for BIGINT")
                        : sumOverflow();
            }
        }
        return totals.narrowed();
    }

    private Vector averages(Arguments arguments) {
        Vector sums = arguments.vector(0);
        Vector counts = arguments.vector(1);
        double unit = Math.pow(10, scale);
        double[] results = arguments.newDoubles();
        for (int row = 0; row < arguments.count(); row++) {
            if (!arguments.isNull(row) && (isMarker(sums, row) || isMarker(counts, row))) {
                throw sumOverflow();
            }
            results[row] = average(sums, counts, row, unit);
        }
        return arguments.result(results);
    }

    private static boolean isMarker(Vector sums, int row) {
        return sums instanceof WideVector wide && wide.high()[row] == OVERFLOW;
    }

    private static double toDouble(Vector sums, int row) {
        if (sums instanceof WideVector wide) {
            return Int128.toDouble(wide.high()[row], wide.low()[row]);
        }
        return sums instanceof LongVector longs ? (double) longs.values()[row] : ((DoubleVector) sums).values()[row];
    }
}
