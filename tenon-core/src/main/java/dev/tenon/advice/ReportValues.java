package dev.tenon.advice;

import dev.tenon.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** The types and rounding of times and ratios in the results of ADVISE and COMPARE JOINS. */
final class ReportValues {
    static final Type MILLISECONDS = Type.decimal(18, 1);
    static final Type RATIO = Type.decimal(18, 2);

    private ReportValues() {}

    static BigDecimal milliseconds(long nanoseconds) {
        return BigDecimal.valueOf(nanoseconds, 6).setScale(MILLISECONDS.scale(), RoundingMode.HALF_UP);
    }

    static BigDecimal ratio(double value) {
        return BigDecimal.valueOf(value).setScale(RATIO.scale(), RoundingMode.HALF_UP);
    }
}
