package dev.tenon.function.scalar;

import static dev.tenon.function.FunctionDefinition.define;
import static dev.tenon.type.Type.BIGINT;
import static dev.tenon.type.Type.DATE;
import static dev.tenon.type.Type.DOUBLE;
import static dev.tenon.type.Type.INTERVAL;
import static dev.tenon.type.Type.TIME;
import static dev.tenon.type.Type.TIMESTAMP;
import static dev.tenon.type.Type.TIMESTAMP_TZ;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.CallSite;
import dev.tenon.function.FunctionDefinition;
import dev.tenon.function.Kernel;
import dev.tenon.function.Operand;
import dev.tenon.function.Signature;
import dev.tenon.function.arithmetic.ArithmeticOperator;
import dev.tenon.function.arithmetic.ExactArithmetic;
import dev.tenon.function.arithmetic.FloatingArithmetic;
import dev.tenon.function.arithmetic.RescaledProduct;
import dev.tenon.function.cast.Coercions;
import dev.tenon.function.datetime.IntervalArithmetic;
import dev.tenon.function.datetime.Nanoseconds;
import dev.tenon.function.datetime.TemporalArithmetic;
import dev.tenon.type.ExactRange;
import dev.tenon.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The arithmetic operators and their result types. */
public final class Operators {
    /**
     * The largest scale of a wide decimal product. More would leave too few digits before the point for everyday
     * values.
     */
    private static final int MAX_PRODUCT_SCALE = 30;

    /** A product whose scale is reduced keeps at least this one. */
    private static final int MIN_PRODUCT_SCALE = 18;

    private Operators() {}

    public static List<FunctionDefinition> definitions() {
        return List.of(
                plus().onFiniteDates(),
                minus().onFiniteDates(),
                numeric("a * b", "Product of numbers, or of an interval and a number.", ArithmeticOperator.MULTIPLY)
                        .overload(Signature.of(INTERVAL, INTERVAL, BIGINT).failing(), IntervalArithmetic::multiply)
                        .overload(
                                Signature.of(INTERVAL, BIGINT, INTERVAL).failing(),
                                swapped(IntervalArithmetic::multiply))
                        .overload(Signature.of(INTERVAL, INTERVAL, DOUBLE).failing(), IntervalArithmetic::scale)
                        .overload(
                                Signature.of(INTERVAL, DOUBLE, INTERVAL).failing(), swapped(IntervalArithmetic::scale)),
                numeric(
                                "a / b",
                                "Floating-point division, of integers too; or an interval over a number.",
                                ArithmeticOperator.DIVIDE)
                        .overload(Signature.of(INTERVAL, INTERVAL, DOUBLE).failing(), IntervalArithmetic::divide),
                numeric(
                        "a // b",
                        "Division that drops the fraction when both are integers.",
                        ArithmeticOperator.QUOTIENT),
                numeric("a % b", "Remainder, with the sign of `a`.", ArithmeticOperator.REMAINDER)
                        .alias("mod"));
    }

    private static FunctionDefinition plus() {
        FunctionDefinition plus = numeric(
                        "a + b",
                        "Sum of numbers or intervals; a date plus days or a time; a date, time or timestamp plus an interval.",
                        ArithmeticOperator.ADD)
                .generic(operands -> unary(operands, false), site -> arguments -> arguments.vector(0))
                .overload(Signature.of(INTERVAL, INTERVAL, INTERVAL).failing(), IntervalArithmetic.sum(1))
                .overload(Signature.of(DATE, BIGINT, DATE).failing(), swapped(TemporalArithmetic.addDays(1)));
        addShiftOverloads(plus, 1);
        Nanoseconds.addOverloads(plus, Signature.of(TIMESTAMP, DATE, TIME), 1, site -> TemporalArithmetic::combine);
        Nanoseconds.addOverloads(
                plus, Signature.of(TIMESTAMP, TIME, DATE), 0, site -> swapped(TemporalArithmetic::combine));
        for (Type type : List.of(TIMESTAMP, TIMESTAMP_TZ, TIME)) {
            Nanoseconds.addOverloads(
                    plus,
                    Signature.of(type, INTERVAL, type).failing(),
                    1,
                    site -> swapped(TemporalArithmetic.addInterval(site, 1)));
        }
        return plus;
    }

    private static FunctionDefinition minus() {
        FunctionDefinition minus = numeric(
                        "a - b",
                        "Difference, the inverse of `+`. Two dates give days, and two timestamps an interval.",
                        ArithmeticOperator.SUBTRACT)
                .generic(
                        operands -> unary(operands, true),
                        site -> site.result().isFloatingPoint()
                                ? FloatingArithmetic::negate
                                : ExactArithmetic.negation(site))
                .overload(Signature.of(INTERVAL, INTERVAL).failing(), IntervalArithmetic::negate)
                .overload(Signature.of(INTERVAL, INTERVAL, INTERVAL).failing(), IntervalArithmetic.sum(-1));
        return addShiftOverloads(minus, -1)
                .overload(Signature.of(BIGINT, DATE, DATE), TemporalArithmetic::daysBetween)
                .generic(Operators::nanosecondDifference, TemporalArithmetic::nanosecondDifference)
                .specialized(Signature.of(INTERVAL, TIMESTAMP, TIMESTAMP).failing(), TemporalArithmetic::difference)
                .specialized(
                        Signature.of(INTERVAL, TIMESTAMP_TZ, TIMESTAMP_TZ).failing(), TemporalArithmetic::difference);
    }

    private static @Nullable Signature nanosecondDifference(List<Operand> operands) {
        Type type = operands.stream().anyMatch(operand -> operand.type().hasTimeZone())
                ? Type.TIMESTAMP_NS_TZ
                : Type.TIMESTAMP_NS;
        return Nanoseconds.anyHasNanoseconds(operands)
                ? Signature.of(INTERVAL, type, type).failing().match(operands)
                : null;
    }

    /** Adds the overloads that add days or an interval to a date or time or, with a direction of -1, subtract them. */
    static FunctionDefinition addShiftOverloads(FunctionDefinition function, int direction) {
        function.overload(Signature.of(DATE, DATE, BIGINT).failing(), TemporalArithmetic.addDays(direction));
        for (Type type : List.of(TIMESTAMP, TIMESTAMP_TZ, TIME)) {
            Nanoseconds.addOverloads(
                    function,
                    Signature.of(type, type, INTERVAL).failing(),
                    0,
                    site -> TemporalArithmetic.addInterval(site, direction));
        }
        return function;
    }

    /** The kernel with its first two arguments exchanged. */
    static Kernel swapped(Kernel kernel) {
        return arguments -> kernel.apply(arguments.with(0, arguments.vector(1)).with(1, arguments.vector(0)));
    }

    /**
     * The signature of a function from a number to the same type. With {@code negates}, the smallest integer overflows.
     */
    static @Nullable Signature unary(List<Operand> operands, boolean negates) {
        Type type = operands.size() == 1 ? Coercions.numericType(operands) : null;
        return type == null ? null : Signature.of(type, type).failingIf(negates && type.isInteger());
    }

    private static FunctionDefinition numeric(String usage, String description, ArithmeticOperator operation) {
        return define(usage, description)
                .generic(
                        operands -> binary(operation, operands),
                        site -> site.result().isFloatingPoint()
                                ? new FloatingArithmetic(operation, site.result())
                                : exact(operation, site));
    }

    private static Kernel exact(ArithmeticOperator operation, CallSite site) {
        int droppedPlaces = site.parameter(0).scale()
                + site.parameter(1).scale()
                - site.result().scale();
        return operation == ArithmeticOperator.MULTIPLY && droppedPlaces > 0
                ? new RescaledProduct(site, droppedPlaces)
                : new ExactArithmetic(operation, site);
    }

    private static @Nullable Signature binary(ArithmeticOperator operation, List<Operand> operands) {
        if (operands.size() == 2 && operands.stream().allMatch(Operand::isTextLiteral)) {
            throw new TenonException(
                    ErrorCode.TYPE_MISMATCH,
                    "Cannot do arithmetic on two strings; cast one to a number, date or interval, or join them with ||");
        }
        Type common = operands.size() == 2 ? Coercions.numericType(operands) : null;
        if (common == null) {
            return null;
        }
        boolean safeDivisor = operands.get(1).constant() instanceof Number divisor && divisor.doubleValue() > 0;
        if (common.isFloatingPoint()
                || operation == ArithmeticOperator.DIVIDE
                || (operation == ArithmeticOperator.QUOTIENT && common.isDecimal())) {
            Type type = common.isFloatingPoint() ? common : DOUBLE;
            return Signature.of(type, type, type).failingIf(operation == ArithmeticOperator.QUOTIENT && !safeDivisor);
        }
        if (common.isInteger()) {
            boolean divides = operation == ArithmeticOperator.QUOTIENT || operation == ArithmeticOperator.REMAINDER;
            return Signature.of(common, common, common).failingIf(!divides || !safeDivisor);
        }
        Type left = operands.get(0).type().isNumeric() ? operands.get(0).type() : common;
        Type right = operands.get(1).type().isNumeric() ? operands.get(1).type() : common;
        return switch (operation) {
            case MULTIPLY -> decimalProduct(left, right);
            case REMAINDER -> aligned(left, right, 0).failingIf(!safeDivisor);
            default -> aligned(left, right, 1);
        };
    }

    /** The signature that casts both operands to the larger scale, with {@code carry} more digits in the result. */
    private static Signature aligned(Type left, Type right, int carry) {
        int scale = Math.max(left.scale(), right.scale());
        int precision = Math.max(ExactRange.wholeDigits(left), ExactRange.wholeDigits(right)) + scale + carry;
        Type result = Type.decimal(Math.min(precision, Type.MAX_PRECISION), scale);
        return Signature.of(result, left.scale() == scale ? left : result, right.scale() == scale ? right : result)
                .failingIf(precision > Type.MAX_PRECISION);
    }

    /**
     * The precision of a product is the sum of the operands' precisions. DuckDB caps it at 18 if neither operand has
     * more, and fails on a larger product. Here a wide type costs nothing while its values fit 64 bits, so there is no
     * such cap.
     */
    private static Signature decimalProduct(Type left, Type right) {
        int scale = left.scale() + right.scale();
        int precision = ExactRange.digits(left) + ExactRange.digits(right);
        if (precision > Type.MAX_PRECISION && scale > MAX_PRODUCT_SCALE) {
            int spare = Type.MAX_PRECISION - (precision - scale);
            scale = Math.max(Math.max(MIN_PRODUCT_SCALE, spare), Math.max(left.scale(), right.scale()));
        }
        return Signature.of(Type.decimal(Math.min(precision, Type.MAX_PRECISION), scale), left, right)
                .failingIf(precision > Type.MAX_PRECISION);
    }
}
