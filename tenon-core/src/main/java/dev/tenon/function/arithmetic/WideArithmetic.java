package dev.tenon.function.arithmetic;

import dev.tenon.function.Arguments;
import dev.tenon.type.Int128;
import dev.tenon.type.Type;
import dev.tenon.vector.Vector;
import dev.tenon.vector.WideVector;
import java.math.BigInteger;
import java.util.function.IntConsumer;

/** Exact arithmetic on two words, row by row: where a batch goes when one word may not be enough. */
public final class WideArithmetic {
    /** Operands with at most this many bits between them, signs apart, cannot overflow two words when multiplied. */
    private static final int SAFE_PRODUCT_BITS = 126;

    private final ArithmeticOperator operation;
    private final ExactRange range;
    private long high;
    private long low;

    public WideArithmetic(ArithmeticOperator operation, Type result) {
        this.operation = operation;
        range = ExactRange.of(result);
    }

    /** Reports each row whose result is out of range, which is then zero. The result is narrow if it can be. */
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

    /** Leaves the result in the two fields; false if it does not fit them. */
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
