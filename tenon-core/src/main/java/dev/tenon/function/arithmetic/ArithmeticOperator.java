package dev.tenon.function.arithmetic;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;

/** The binary operations of arithmetic. */
public enum ArithmeticOperator {
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    /** Division that drops an integer's fraction, and for which a zero divisor is an error. */
    QUOTIENT,
    REMAINDER;

    public static TenonException divisionByZero() {
        return new TenonException(
                ErrorCode.DIVISION_BY_ZERO, "Division by zero; NULLIF(divisor, 0) gives NULL instead");
    }
}
