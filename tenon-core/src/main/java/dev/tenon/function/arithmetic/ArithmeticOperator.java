package dev.tenon.function.arithmetic;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;

/** The binary arithmetic operators. */
public enum ArithmeticOperator {
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    /** The {@code //} operator: division that truncates integers, and fails on a zero divisor. */
    QUOTIENT,
    REMAINDER;

    public static TenonException divisionByZero() {
        return new TenonException(
                ErrorCode.DIVISION_BY_ZERO, "Division by zero; NULLIF(divisor, 0) gives NULL instead");
    }
}
