package dev.tenon.function.arithmetic;

import static dev.tenon.type.Type.BIGINT;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.Arguments;
import dev.tenon.function.CallSite;
import dev.tenon.function.Kernel;
import dev.tenon.function.ValueText;
import dev.tenon.type.ExactRange;
import dev.tenon.type.Storage;
import dev.tenon.type.Values;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The kernel of integer and decimal arithmetic. Decimal operands already have the scales that the result needs, so only
 * their unscaled integers are combined. A batch is first computed in 64 bits, and recomputed by {@link WideArithmetic}
 * if it may have overflowed.
 */
public final class ExactArithmetic implements Kernel {
    /** A 64-bit loop over a batch. It returns false if a result may have overflowed or a divisor is zero. */
    @FunctionalInterface
    private interface Loop {
        boolean run(long[] left, long[] right, int count, long[] results);
    }

    private final CallSite site;
    private final ExactRange range;
    private final Loop loop;
    private final WideArithmetic wide;

    public ExactArithmetic(ArithmeticOperator operation, CallSite site) {
        this.site = site;
        range = ExactRange.of(site.result());
        loop = chooseLoop(operation);
        wide = new WideArithmetic(operation, site.result());
    }

    /** {@code -x}, as {@code 0 - x}. */
    public static Kernel negation(CallSite site) {
        WideArithmetic subtraction = new WideArithmetic(ArithmeticOperator.SUBTRACT, site.result());
        LinearMap negate = new LinearMap(-1, 0, ExactRange.of(site.result()));
        return arguments -> {
            long[] results = arguments.newLongs();
            Vector operand = arguments.vector(0);
            if (operand instanceof LongVector longs && negate.apply(longs.values(), longs.size(), results)) {
                return arguments.result(results);
            }
            Vector zeros = Vectors.repeat(BIGINT, 0L, arguments.count(), arguments.scratch());
            return subtraction.apply(
                    Arguments.propagatingNulls(arguments.count(), arguments.scratch(), zeros, operand), row -> {
                        throw overflow(site, arguments, row);
                    });
        };
    }

    /** The error for a row whose result overflows its type. */
    public static TenonException overflow(CallSite site, Arguments arguments, int row) {
        List<String> operands = IntStream.range(0, site.arity())
                .mapToObj(index -> ValueText.describe(site.parameter(index), arguments.vector(index), row))
                .toList();
        String call = site.arity() == 2 && !Character.isLetter(site.name().charAt(0))
                ? String.join(" " + site.name() + " ", operands)
                : site.name() + "(" + String.join(", ", operands) + ")";
        return new TenonException(
                ErrorCode.OUT_OF_RANGE, "Overflow: " + call + " is out of range for " + site.result());
    }

    @Override
    public Vector apply(Arguments arguments) {
        if (arguments.vector(0) instanceof LongVector left && arguments.vector(1) instanceof LongVector right) {
            long[] results = arguments.newLongs();
            if (loop.run(left.values(), right.values(), arguments.count(), results)
                    || succeedsWithoutNulls(arguments, results)) {
                return arguments.result(results);
            }
        }
        return wide.apply(arguments, row -> {
            throw overflow(site, arguments, row);
        });
    }

    /**
     * Retries with the NULL rows set to 1, so that their arbitrary values, such as a zero divisor, do not force the
     * slow path.
     */
    private boolean succeedsWithoutNulls(Arguments arguments, long[] results) {
        boolean[] nulls = arguments.nulls();
        return nulls != null
                && loop.run(onesAt(nulls, arguments, 0), onesAt(nulls, arguments, 1), arguments.count(), results);
    }

    private static long[] onesAt(boolean[] nulls, Arguments arguments, int index) {
        long[] values = arguments.longs(index);
        long[] cleaned = arguments.newLongs();
        for (int row = 0; row < arguments.count(); row++) {
            cleaned[row] = nulls[row] ? 1 : values[row];
        }
        return cleaned;
    }

    private Loop chooseLoop(ArithmeticOperator operation) {
        boolean alwaysFitsWord = !site.signature().canFail() && site.result().storage() == Storage.LONG;
        if (alwaysFitsWord && (operation == ArithmeticOperator.ADD || operation == ArithmeticOperator.SUBTRACT)) {
            return operation == ArithmeticOperator.ADD
                    ? ExactArithmetic::addUnchecked
                    : ExactArithmetic::subtractUnchecked;
        }
        Long left = smallConstant(0);
        Long right = smallConstant(1);
        return switch (operation) {
            case ADD -> right != null ? ofLeft(1, right) : left != null ? ofRight(1, left) : this::add;
            case SUBTRACT -> right != null ? ofLeft(1, -right) : left != null ? ofRight(-1, left) : this::subtract;
            case MULTIPLY -> right != null ? ofLeft(right, 0) : left != null ? ofRight(left, 0) : this::multiply;
            case REMAINDER ->
                right != null && right > 0 ? remaindersBy(new Divisor(right)) : ExactArithmetic::remainders;
            case DIVIDE, QUOTIENT -> right != null && right > 0 ? quotientsBy(new Divisor(right)) : this::quotients;
        };
    }

    /** The stored form of a constant operand, if it and its negation fit a {@code long}; otherwise null. */
    private @Nullable Long smallConstant(int index) {
        Object constant = site.constant(index);
        if (constant == null) {
            return null;
        }
        BigInteger stored = constant instanceof Long value
                ? BigInteger.valueOf(value)
                : Values.unscaled(site.parameter(index), constant);
        return stored.abs().bitLength() < Long.SIZE ? stored.longValue() : null;
    }

    private Loop ofLeft(long factor, long offset) {
        LinearMap map = new LinearMap(factor, offset, range);
        return (left, right, count, results) -> map.apply(left, count, results);
    }

    private Loop ofRight(long factor, long offset) {
        LinearMap map = new LinearMap(factor, offset, range);
        return (left, right, count, results) -> map.apply(right, count, results);
    }

    private static boolean addUnchecked(long[] left, long[] right, int count, long[] results) {
        for (int row = 0; row < count; row++) {
            results[row] = left[row] + right[row];
        }
        return true;
    }

    private static boolean subtractUnchecked(long[] left, long[] right, int count, long[] results) {
        for (int row = 0; row < count; row++) {
            results[row] = left[row] - right[row];
        }
        return true;
    }

    private boolean add(long[] left, long[] right, int count, long[] results) {
        long seen = 0;
        for (int row = 0; row < count; row++) {
            results[row] = left[row] + right[row];
            seen |= MagnitudeBound.of(left[row]) | MagnitudeBound.of(right[row]);
        }
        return MagnitudeBound.within(seen, range.maxLong() / 2);
    }

    private boolean subtract(long[] left, long[] right, int count, long[] results) {
        long seen = 0;
        for (int row = 0; row < count; row++) {
            results[row] = left[row] - right[row];
            seen |= MagnitudeBound.of(left[row]) | MagnitudeBound.of(right[row]);
        }
        return MagnitudeBound.within(seen, range.maxLong() / 2);
    }

    private boolean multiply(long[] left, long[] right, int count, long[] results) {
        return multiply(left, right, count, results, range.maxLong());
    }

    /** Returns false if the absolute value of a product may exceed {@code limit}. */
    static boolean multiply(long[] left, long[] right, int count, long[] results, long limit) {
        long seenLeft = 0;
        long seenRight = 0;
        for (int row = 0; row < count; row++) {
            long one = left[row];
            long other = right[row];
            results[row] = one * other;
            seenLeft |= MagnitudeBound.of(one);
            seenRight |= MagnitudeBound.of(other);
        }
        return MagnitudeBound.productsWithin(seenLeft, seenRight, limit);
    }

    private boolean quotients(long[] left, long[] right, int count, long[] results) {
        long smallest = -range.maxLong() - 1;
        for (int row = 0; row < count; row++) {
            if (right[row] == 0 || left[row] == smallest) {
                return false;
            }
            results[row] = left[row] / right[row];
        }
        return true;
    }

    private static boolean remainders(long[] left, long[] right, int count, long[] results) {
        for (int row = 0; row < count; row++) {
            if (right[row] == 0) {
                return false;
            }
            results[row] = left[row] % right[row];
        }
        return true;
    }

    private static Loop quotientsBy(Divisor divisor) {
        return (left, right, count, results) -> {
            for (int row = 0; row < count; row++) {
                results[row] = divisor.quotient(left[row]);
            }
            return true;
        };
    }

    private static Loop remaindersBy(Divisor divisor) {
        return (left, right, count, results) -> {
            for (int row = 0; row < count; row++) {
                results[row] = divisor.remainder(left[row]);
            }
            return true;
        };
    }
}
