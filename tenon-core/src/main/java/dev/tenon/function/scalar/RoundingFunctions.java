package dev.tenon.function.scalar;

import static dev.tenon.function.FunctionDefinition.define;
import static dev.tenon.type.Type.BIGINT;
import static dev.tenon.type.Type.DOUBLE;
import static dev.tenon.type.Type.TINYINT;
import static java.util.Objects.requireNonNull;

import dev.tenon.function.Arguments;
import dev.tenon.function.CallSite;
import dev.tenon.function.Comparisons;
import dev.tenon.function.FunctionDefinition;
import dev.tenon.function.Kernel;
import dev.tenon.function.Operand;
import dev.tenon.function.Signature;
import dev.tenon.function.arithmetic.ArithmeticOperator;
import dev.tenon.function.arithmetic.ExactArithmetic;
import dev.tenon.function.arithmetic.FloatingArithmetic;
import dev.tenon.function.arithmetic.MagnitudeBound;
import dev.tenon.function.arithmetic.Rescaling;
import dev.tenon.function.arithmetic.WideArithmetic;
import dev.tenon.function.cast.Coercions;
import dev.tenon.function.cast.NumericCasts;
import dev.tenon.type.ExactRange;
import dev.tenon.type.Type;
import dev.tenon.vector.DoubleVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Vector;
import dev.tenon.vector.WideVector;
import java.math.RoundingMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rounding functions, {@code abs} and {@code sign}. They compute on decimals and integers without converting to
 * double.
 */
public final class RoundingFunctions {
    /** Ten to this power exceeds every double, so more places change nothing. */
    private static final int MAX_PLACES = 400;

    private RoundingFunctions() {}

    public static List<FunctionDefinition> definitions() {
        return List.of(
                define("abs(x)", "The number without its sign.")
                        .generic(operands -> Operators.unary(operands, true), RoundingFunctions::absolute),
                define("sign(x)", "-1, 0 or 1.")
                        .generic(
                                RoundingFunctions::signSignature,
                                site -> arguments -> arguments.result(signs(arguments))),
                define(
                                "round(x [, places])",
                                "Rounded, halves away from zero. Negative places round to tens, hundreds and so on.")
                        .generic(RoundingFunctions::toPlaces, site -> rounding(site, RoundingMode.HALF_UP)),
                define("trunc(x [, places])", "Rounded toward zero.")
                        .alias("truncate")
                        .generic(RoundingFunctions::toPlaces, site -> rounding(site, RoundingMode.DOWN)),
                define("floor(x)", "The nearest whole number that is not larger.")
                        .generic(RoundingFunctions::toWhole, site -> rounding(site, RoundingMode.FLOOR)),
                define("ceil(x)", "The nearest whole number that is not smaller.")
                        .alias("ceiling")
                        .generic(RoundingFunctions::toWhole, site -> rounding(site, RoundingMode.CEILING)));
    }

    private static @Nullable Signature signSignature(List<Operand> operands) {
        Signature same = Operators.unary(operands, false);
        return same == null ? null : Signature.of(TINYINT, same.result());
    }

    private static @Nullable Signature toWhole(List<Operand> operands) {
        Signature signature = operands.size() == 1 ? toPlaces(operands) : null;
        return signature != null && signature.result().isInteger() ? Signature.of(DOUBLE, DOUBLE) : signature;
    }

    /**
     * The number of places determines a decimal result's scale. If it is not constant, the value is therefore rounded
     * as a double.
     */
    private static @Nullable Signature toPlaces(List<Operand> operands) {
        boolean hasPlaces = operands.size() == 2 && Coercions.isImplicit(operands.get(1), BIGINT);
        Type type = hasPlaces || operands.size() == 1 ? Coercions.numericType(operands.subList(0, 1)) : null;
        if (type == null) {
            return null;
        }
        if (!hasPlaces) {
            return Signature.of(withPlaces(type, 0), type);
        }
        if (ExactRange.isExact(type) && operands.get(1).constant() instanceof Long places) {
            return Signature.of(withPlaces(type, places), type, BIGINT).failingIf(places < 0);
        }
        Type floating = type.isFloatingPoint() ? type : DOUBLE;
        return Signature.of(floating, floating, BIGINT);
    }

    private static Type withPlaces(Type type, long places) {
        return type.isDecimal()
                ? Type.decimal(type.precision(), (int) Math.max(0, Math.min(type.scale(), places)))
                : type;
    }

    private static Kernel rounding(CallSite site, RoundingMode mode) {
        if (site.result().isFloatingPoint()) {
            return arguments -> roundFloating(arguments, site.result(), mode);
        }
        int places = site.arity() == 1 ? 0 : limited((Long) requireNonNull(site.constant(1)));
        int dropped = Math.max(0, site.parameter(0).scale() - places);
        return arguments -> {
            Vector rounded = Rescaling.down(arguments.vector(0), dropped, mode, arguments.scratch());
            if (places >= 0) {
                return rounded;
            }
            return Rescaling.up(
                    rounded, Math.min(-places, Type.MAX_PRECISION), site.result(), arguments.scratch(), row -> {
                        throw ExactArithmetic.overflow(site, arguments, row);
                    });
        };
    }

    private static Vector roundFloating(Arguments arguments, Type type, RoundingMode mode) {
        double[] values = arguments.doubles(0);
        long[] allPlaces = arguments.arity() == 1 ? null : arguments.longs(1);
        double[] results = arguments.newDoubles();
        for (int row = 0; row < arguments.count(); row++) {
            int places = allPlaces == null ? 0 : limited(allPlaces[row]);
            double power = NumericCasts.powerOfTen(Math.abs(places));
            double rounded =
                    places >= 0 ? whole(values[row] * power, mode) / power : whole(values[row] / power, mode) * power;
            boolean isUnchanged = places >= 0 || !Double.isFinite(values[row]);
            results[row] = Double.isFinite(rounded) ? rounded : isUnchanged ? values[row] : 0;
        }
        return arguments.result(FloatingArithmetic.roundTo(type, results, arguments.count()));
    }

    private static double whole(double value, RoundingMode mode) {
        return switch (mode) {
            case FLOOR -> Math.floor(value);
            case CEILING -> Math.ceil(value);
            case DOWN -> Math.copySign(Math.floor(Math.abs(value)), value);
            default -> NumericCasts.roundHalfAway(value);
        };
    }

    private static int limited(long places) {
        return (int) Math.max(-MAX_PLACES, Math.min(MAX_PLACES, places));
    }

    private static Kernel absolute(CallSite site) {
        if (site.result().isFloatingPoint()) {
            return RoundingFunctions::absoluteFloating;
        }
        long limit = ExactRange.of(site.result()).maxLong();
        WideArithmetic product = new WideArithmetic(ArithmeticOperator.MULTIPLY, site.result());
        return arguments -> {
            long[] results = arguments.newLongs();
            if (arguments.vector(0) instanceof LongVector longs && absoluteLongs(longs, limit, results)) {
                return arguments.result(results);
            }
            Arguments timesSign = Arguments.propagatingNulls(
                    arguments.count(), arguments.scratch(), arguments.vector(0), arguments.result(signs(arguments)));
            return product.apply(timesSign, row -> {
                throw ExactArithmetic.overflow(site, arguments, row);
            });
        };
    }

    private static boolean absoluteLongs(LongVector longs, long limit, long[] results) {
        long[] values = longs.values();
        long seen = 0;
        for (int row = 0; row < longs.size(); row++) {
            results[row] = Math.abs(values[row]);
            seen |= MagnitudeBound.of(values[row]);
        }
        return MagnitudeBound.within(seen, limit);
    }

    private static Vector absoluteFloating(Arguments arguments) {
        double[] values = arguments.doubles(0);
        double[] results = arguments.newDoubles();
        for (int row = 0; row < arguments.count(); row++) {
            results[row] = Math.abs(values[row]);
        }
        return arguments.result(results);
    }

    private static long[] signs(Arguments arguments) {
        long[] signs = arguments.newLongs();
        if (arguments.vector(0) instanceof DoubleVector doubles) {
            for (int row = 0; row < doubles.size(); row++) {
                signs[row] = (long) Math.signum(doubles.values()[row]);
            }
            return signs;
        }
        WideVector wide = arguments.wide(0);
        for (int row = 0; row < wide.size(); row++) {
            signs[row] = (wide.high()[row] >> 63) | Comparisons.isNotZero(wide.high()[row] | wide.low()[row]);
        }
        return signs;
    }
}
