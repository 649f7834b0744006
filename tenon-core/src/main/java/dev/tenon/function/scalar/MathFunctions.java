package dev.tenon.function.scalar;

import static dev.tenon.function.FunctionDefinition.define;
import static dev.tenon.type.Type.BOOLEAN;
import static dev.tenon.type.Type.DOUBLE;

import dev.tenon.function.Arguments;
import dev.tenon.function.FunctionDefinition;
import dev.tenon.function.Kernel;
import dev.tenon.function.Operand;
import dev.tenon.function.PredicateKernel;
import dev.tenon.function.Signature;
import dev.tenon.function.datetime.Infinities;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The mathematical functions of doubles. They never fail: outside its domain a function returns NaN or an infinity, as
 * in IEEE 754.
 */
public final class MathFunctions {
    private static final Signature UNARY = Signature.of(DOUBLE, DOUBLE);
    private static final Signature BINARY = Signature.of(DOUBLE, DOUBLE, DOUBLE);
    private static final Signature TEST = Signature.of(BOOLEAN, DOUBLE);
    private static final double LN_2 = Math.log(2);

    /**
     * The functions share one loop with a switch: that is a predictable jump per row, where a lambda would be a
     * megamorphic call.
     */
    private enum Formula implements Kernel {
        SQRT,
        CBRT,
        EXP,
        LN,
        LOG2,
        LOG10,
        SIN,
        COS,
        TAN,
        COT,
        ASIN,
        ACOS,
        ATAN,
        SINH,
        COSH,
        TANH,
        DEGREES,
        RADIANS,
        POWER,
        LOG,
        ATAN2;

        @Override
        public Vector apply(Arguments arguments) {
            double[] firsts = arguments.doubles(0);
            double[] lasts = arguments.doubles(arguments.arity() - 1);
            double[] results = arguments.newDoubles();
            for (int row = 0; row < arguments.count(); row++) {
                results[row] = compute(firsts[row], lasts[row]);
            }
            return arguments.result(results);
        }

        private double compute(double x, double y) {
            return switch (this) {
                case SINH -> Math.sinh(x);
                case COSH -> Math.cosh(x);
                case TANH -> Math.tanh(x);
                case SQRT -> Math.sqrt(x);
                case CBRT -> Math.cbrt(x);
                case EXP -> Math.exp(x);
                case LN -> Math.log(x);
                case LOG2 ->
                    x == Math.scalb(1.0, Math.getExponent(x)) && Double.isFinite(x)
                            ? Math.getExponent(x)
                            : Math.log(x) / LN_2;
                case LOG10 -> Math.log10(x);
                case SIN -> Math.sin(x);
                case COS -> Math.cos(x);
                case TAN -> Math.tan(x);
                case COT -> 1 / Math.tan(x);
                case ASIN -> Math.asin(x);
                case ACOS -> Math.acos(x);
                case ATAN -> Math.atan(x);
                case DEGREES -> Math.toDegrees(x);
                case RADIANS -> Math.toRadians(x);
                case POWER -> Math.pow(x, y);
                case LOG -> Math.log10(y) / Math.log10(x);
                case ATAN2 -> Math.atan2(x, y);
            };
        }
    }

    private MathFunctions() {}

    public static List<FunctionDefinition> definitions() {
        return List.of(
                define("power(x, y)", "`x` to the power `y`.").alias("pow").overload(BINARY, Formula.POWER),
                define("sqrt(x)", "Square root.").overload(UNARY, Formula.SQRT),
                define("cbrt(x)", "Cube root.").overload(UNARY, Formula.CBRT),
                define("exp(x)", "e to the power `x`.").overload(UNARY, Formula.EXP),
                define("ln(x)", "Natural logarithm.").overload(UNARY, Formula.LN),
                define("log([base,] x)", "Logarithm, to base 10 unless one is given.")
                        .overload(UNARY, Formula.LOG10)
                        .overload(BINARY, Formula.LOG),
                define("log2(x)", "Logarithm to base 2.").overload(UNARY, Formula.LOG2),
                define("log10(x)", "Logarithm to base 10.").overload(UNARY, Formula.LOG10),
                define("pi()", "The number pi.")
                        .overload(
                                Signature.of(DOUBLE),
                                arguments -> Vectors.repeat(DOUBLE, Math.PI, arguments.count(), arguments.scratch())),
                define("sin(x)", "Sine of an angle in radians.").overload(UNARY, Formula.SIN),
                define("cos(x)", "Cosine.").overload(UNARY, Formula.COS),
                define("tan(x)", "Tangent.").overload(UNARY, Formula.TAN),
                define("cot(x)", "Cotangent.").overload(UNARY, Formula.COT),
                define("asin(x)", "Inverse sine.").overload(UNARY, Formula.ASIN),
                define("acos(x)", "Inverse cosine.").overload(UNARY, Formula.ACOS),
                define("atan(x)", "Inverse tangent.").overload(UNARY, Formula.ATAN),
                define("atan2(y, x)", "The angle of the point (`x`, `y`).").overload(BINARY, Formula.ATAN2),
                define("degrees(x)", "Radians as degrees.").overload(UNARY, Formula.DEGREES),
                define("radians(x)", "Degrees as radians.").overload(UNARY, Formula.RADIANS),
                define("sinh(x)", "The hyperbolic sine.").overload(UNARY, Formula.SINH),
                define("cosh(x)", "The hyperbolic cosine.").overload(UNARY, Formula.COSH),
                define("tanh(x)", "The hyperbolic tangent.").overload(UNARY, Formula.TANH),
                define("isnan(x)", "Whether the value is NaN.").overload(TEST, classTest(true, false, false)),
                define("isinf(x)", "Whether a number, date or timestamp is infinite.")
                        .overload(TEST, classTest(false, true, false))
                        .generic(MathFunctions::onDate, site -> Infinities.test(site, true)),
                define("isfinite(x)", "Whether the value is neither infinite nor NaN.")
                        .overload(TEST, classTest(false, false, true))
                        .generic(MathFunctions::onDate, site -> Infinities.test(site, false)),
                define("random()", "A new number for each row, from 0 to below 1.")
                        .alias("rand")
                        .nondeterministic()
                        .specialized(Signature.of(DOUBLE), site -> new RandomKernel()));
    }

    private static PredicateKernel classTest(boolean nanPasses, boolean infinitePasses, boolean finitePasses) {
        return (arguments, selected) -> {
            double[] values = arguments.doubles(0);
            int found = 0;
            for (int row = 0; row < arguments.count(); row++) {
                boolean passes = Double.isFinite(values[row])
                        ? finitePasses
                        : Double.isNaN(values[row]) ? nanPasses : infinitePasses;
                selected[found] = row;
                found += passes ? 1 : 0;
            }
            return found;
        };
    }

    private static @Nullable Signature onDate(List<Operand> operands) {
        return operands.size() == 1 && operands.get(0).type().isDateOrTimestamp()
                ? Signature.of(BOOLEAN, operands.get(0).type())
                : null;
    }
}
