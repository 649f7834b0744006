package dev.tenon.function.arithmetic;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.Arguments;
import dev.tenon.function.CallSite;
import dev.tenon.function.Kernel;
import dev.tenon.function.ValueText;
import dev.tenon.type.ExactRange;
import dev.tenon.type.Int128;
import dev.tenon.vector.Vector;
import dev.tenon.vector.WideVector;
import java.math.BigInteger;

/**
 * Multiplies decimals when the result's scale is less than the sum of the factors' scales, as for two {@code
 * DECIMAL(38,18)}. Only trailing zeros are dropped: a product that would need rounding is an error, as is an overflow.
 */
public final class RescaledProduct implements Kernel {
    private final CallSite site;
    private final BigInteger divisor;
    private final ExactRange range;

    public RescaledProduct(CallSite site, int droppedPlaces) {
        this.site = site;
        this.divisor = BigInteger.TEN.pow(droppedPlaces);
        this.range = ExactRange.of(site.result());
    }

    @Override
    public Vector apply(Arguments arguments) {
        WideVector left = arguments.wide(0);
        WideVector right = arguments.wide(1);
        long[] high = arguments.newLongs();
        long[] low = arguments.newLongs();
        for (int row = 0; row < arguments.count(); row++) {
            if (arguments.isNull(row)) {
                continue;
            }
            BigInteger[] parts = Int128.toBigInteger(left.high()[row], left.low()[row])
                    .multiply(Int128.toBigInteger(right.high()[row], right.low()[row]))
                    .divideAndRemainder(divisor);
            if (!range.contains(parts[0])) {
                throw ExactArithmetic.overflow(site, arguments, row);
            }
            if (parts[1].signum() != 0) {
                throw new TenonException(
                        ErrorCode.OUT_OF_RANGE,
                        "%s * %s has more decimal places than %s; round a factor first, or cast one to DOUBLE"
                                .formatted(
                                        ValueText.describe(site.parameter(0), left, row),
                                        ValueText.describe(site.parameter(1), right, row),
                                        site.result()));
            }
            high[row] = Int128.highWord(parts[0]);
            low[row] = parts[0].longValue();
        }
        return arguments.result(high, low).narrowed();
    }
}
