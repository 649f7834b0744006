package dev.tenon.function.arithmetic;

import dev.tenon.function.Arguments;
import dev.tenon.type.ExactRange;
import dev.tenon.type.Int128;
import dev.tenon.type.Type;
import dev.tenon.vector.Vector;
import dev.tenon.vector.WideVector;
import java.math.BigInteger;
import java.util.function.IntConsumer;

/**
 * Integer and decimal arithmetic in 128 bits with exact overflow checks: the slow path for a batch that may not fit 64
 * bits. Not thread-safe.
 */
public final class WideArithmetic {
    /** A product fits 128 bits if its operands have at most this many bits in total, not counting signs. */
    private static final int SAFE_PRODUCT_BITS = 126;

    private final ArithmeticOperator operation;
    private final ExactRange range;
    private long high;
    private long low;

    public WideArithmetic(ArithmeticOperator operation, Type result) {
        this.operation = operation;
        range = ExactRange.of(result);
    }

    /**
     * Reports each row that overflows, and sets its result to zero. The result is narrowed to 64 bits if all values
     * fit.
     */
    public Vector apply(Arguments arguments, IntConsumer overflow) {
        WideVector left = arguments.wide(0);
        WideVector right = arguments.wide(1);
        long[] highs = arguments.newLongs();
        long[] lows = arguments.newLongs();
        for (int row = 0; row < arguments.count(); row++) {
            boolean isNull = arguments.isNull(row);
            boolean fits = !isNull
                    && compute(left.high()[row], left.low()[row], right.high()[row], right.low()[row])
                    && range.contains(high, low);
            if (!fits && !isNull) {
                overflow.accept(row);
            }
            highs[row] = fits ? high : 0;
            lows[row] = fits ? low : 0;
        }
        return arguments.result(highs, lows).narrowed();
    }

    /** Computes one row into {@link #high} and {@link #low}. Returns false if the result does not fit 128 bits. */
    private boolean compute(long leftHigh, long leftLow, long rightHigh, long rightLow) {
        return switch (operation) {
            case ADD -> {
                low = leftLow + rightLow;
                high = leftHigh + rightHigh + Int128.carry(leftLow, rightLow);
                yield ((leftHigh ^ high) & (rightHigh ^ high)) >= 0;
            }
            case SUBTRACT -> {
                low = leftLow - rightLow;
                high = leftHigh - rightHigh - Int128.carry(low, rightLow);
                yield ((leftHigh ^ rightHigh) & (leftHigh ^ high)) >= 0;
            }
            case MULTIPLY -> multiply(leftHigh, leftLow, rightHigh, rightLow);
            case DIVIDE, QUOTIENT, REMAINDER ->
                divide(Int128.toBigInteger(leftHigh, leftLow), Int128.toBigInteger(rightHigh, rightLow));
        };
    }

    private boolean multiply(long leftHigh, long leftLow, long rightHigh, long rightLow) {
        if (bits(leftHigh, leftLow) + bits(rightHigh, rightLow) > SAFE_PRODUCT_BITS) {
            return store(Int128.toBigInteger(leftHigh, leftLow).multiply(Int128.toBigInteger(rightHigh, rightLow)));
        }
        long unsignedHigh =
                Math.multiplyHigh(leftLow, rightLow) + ((leftLow >> 63) & rightLow) + ((rightLow >> 63) & leftLow);
        high = unsignedHigh + leftHigh * rightLow + leftLow * rightHigh;
        low = leftLow * rightLow;
        return true;
    }

    private boolean divide(BigInteger dividend, BigInteger divisor) {
        if (divisor.signum() == 0) {
            throw ArithmeticOperator.divisionByZero();
        }
        return store(
                operation == ArithmeticOperator.REMAINDER ? dividend.remainder(divisor) : dividend.divide(divisor));
    }

    private boolean store(BigInteger value) {
        high = Int128.highWord(value);
        low = value.longValue();
        return value.bitLength() < 2 * Long.SIZE;
    }

    private static int bits(long highWord, long lowWord) {
        long sign = highWord >> 63;
        return highWord == sign
                ? Long.SIZE - Long.numberOfLeadingZeros(lowWord ^ sign)
                : 2 * Long.SIZE - Long.numberOfLeadingZeros(highWord ^ sign);
    }
}
