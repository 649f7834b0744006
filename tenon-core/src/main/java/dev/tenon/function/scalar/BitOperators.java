package dev.tenon.function.scalar;

import static dev.tenon.function.FunctionDefinition.define;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.FunctionDefinition;
import dev.tenon.function.Kernel;
import dev.tenon.function.Operand;
import dev.tenon.function.Signature;
import dev.tenon.function.cast.Coercions;
import dev.tenon.type.ExactRange;
import dev.tenon.type.Storage;
import dev.tenon.type.Type;
import java.util.List;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** The bitwise operators on integers up to BIGINT, in two's complement. */
public final class BitOperators {
    private BitOperators() {}

    public static List<FunctionDefinition> definitions() {
        return List.of(
                bitwise("a & b", "Bitwise AND.", (a, b) -> a & b),
                bitwise("a | b", "Bitwise OR.", (a, b) -> a | b),
                bitwise("xor(a, b)", "Bitwise exclusive OR.", (a, b) -> a ^ b),
                define("a << n", "Shifts left by `n` bits. Neither operand may be negative.")
                        .generic(
                                operands -> signature(operands, true),
                                site -> kernel((value, places) -> shiftUp(value, places, site.result()))),
                bitwise("a >> n", "Shifts right by `n` bits.", (a, n) -> n < 0 || n >= Long.SIZE ? 0 : a >> n));
    }

    private static FunctionDefinition bitwise(String usage, String description, LongBinaryOperator operator) {
        return define(usage, description).generic(operands -> signature(operands, false), site -> kernel(operator));
    }

    private static @Nullable Signature signature(List<Operand> operands, boolean canFail) {
        Type type = operands.size() == 2 ? Coercions.numericType(operands) : null;
        return type != null && type.isInteger() && type.storage() == Storage.LONG
                ? Signature.of(type, type, type).failingIf(canFail)
                : null;
    }

    private static Kernel kernel(LongBinaryOperator operator) {
        return arguments -> {
            long[] lefts = arguments.longs(0);
            long[] rights = arguments.longs(1);
            long[] results = arguments.newLongs();
            for (int row = 0; row < arguments.count(); row++) {
                results[row] = arguments.isNull(row) ? 0 : operator.applyAsLong(lefts[row], rights[row]);
            }
            return arguments.result(results);
        };
    }

    private static long shiftUp(long value, long places, Type type) {
        boolean fitsWord = value == 0 || places < Long.numberOfLeadingZeros(value);
        if (value < 0 || places < 0 || !fitsWord || !ExactRange.of(type).contains(value << places)) {
            throw new TenonException(ErrorCode.OUT_OF_RANGE, value + " << " + places + " is out of range for " + type);
        }
        return value << places;
    }
}
