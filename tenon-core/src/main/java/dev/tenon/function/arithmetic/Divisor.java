package dev.tenon.function.arithmetic;

import java.math.BigInteger;

/**
 * Division by a positive constant as a multiplication and a shift, several times faster than the division instruction
 * (Granlund and Montgomery, "Division by Invariant Integers using Multiplication").
 */
final class Divisor {
    private final long value;
    private final long multiplier;
    private final int shift;

    Divisor(long value) {
        this.value = value;
        int bits = Math.max(1, Long.SIZE - Long.numberOfLeadingZeros(value - 1));
        multiplier = BigInteger.ONE
                        .shiftLeft(63 + bits)
                        .divide(BigInteger.valueOf(value))
                        .longValue()
                + 1;
        shift = bits - 1;
    }

    /** As {@code dividend / value}. */
    long quotient(long dividend) {
        return ((Math.multiplyHigh(multiplier, dividend) + dividend) >> shift) - (dividend >> 63);
    }

    /** As {@code dividend % value}. */
    long remainder(long dividend) {
        return dividend - quotient(dividend) * value;
    }
}
