package dev.tenon.function.cast;

import static java.util.Objects.requireNonNull;

import dev.tenon.function.DecFloat;
import dev.tenon.function.arithmetic.MagnitudeBound;
import dev.tenon.function.text.FloatingText;
import dev.tenon.function.text.NumberParser;
import dev.tenon.function.text.TextBuilder;
import dev.tenon.type.Int128;
import dev.tenon.type.Type;
import dev.tenon.type.Values;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.DictionaryVector;
import dev.tenon.vector.DoubleVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Vector;
import dev.tenon.vector.WideVector;
import java.math.BigDecimal;

/**
 * Casts to and from {@link DecFloat}. They never round: a value that the target type cannot hold exactly is rejected.
 */
final class DecFloatCasts {
    private DecFloatCasts() {}

    /** Casts a number or text to DECFLOAT. */
    static Vector widen(CastContext cast) {
        Type from = cast.from();
        Vector input = cast.input();
        if (!from.equals(Type.DOUBLE)
                && !(from.isInteger() && input instanceof LongVector longs && areDoubles(longs))) {
            return widenEach(cast);
        }
        Vector doubles = Casts.apply(input, from, Type.DOUBLE, false, Casts.UTC_ENVIRONMENT, cast.scratch());
        return DecFloat.ofDoubles((DoubleVector) doubles, cast.scratch());
    }

    /** Whether every integer is certain to convert to a double without rounding. */
    private static boolean areDoubles(LongVector integers) {
        long seen = 0;
        for (int row = 0; row < integers.size(); row++) {
            seen |= MagnitudeBound.of(integers.values()[row]);
        }
        return MagnitudeBound.within(seen, NumericCasts.MAX_EXACT_DOUBLE);
    }

    private static Vector widenEach(CastContext cast) {
        Vector input =
                cast.input() instanceof DictionaryVector coded ? BytesVector.of(coded, cast.scratch()) : cast.input();
        boolean isFloat = cast.from().equals(Type.FLOAT);
        int scale = cast.from().scale();
        TextBuilder results = new TextBuilder(input.size(), cast.scratch());
        for (int row = 0; row < input.size(); row++) {
            if (input.isNull(row)) {
                DecFloat.append(0, 0, results);
            } else if (input instanceof LongVector longs) {
                DecFloat.append(longs.values()[row], scale, results);
            } else if (input instanceof DoubleVector doubles) {
                DecFloat.append(doubles.values()[row], isFloat, results);
            } else if (input instanceof WideVector wide) {
                DecFloat.append(new BigDecimal(Int128.toBigInteger(wide.high()[row], wide.low()[row]), scale), results);
            } else if (!appendPlain((BytesVector) input, row, results)
                    && !appendAnySpelling(((BytesVector) input).string(row), results)) {
                cast.reject(row);
            }
            results.endRow();
        }
        return results.build(cast.nulls());
    }

    /** Casts a DECFLOAT to any numeric type. */
    static Vector narrow(CastContext cast) {
        BytesVector values = BytesVector.of(cast.input(), cast.scratch());
        return cast.to().isFloatingPoint() ? toFloating(values, cast) : toExact(values, cast);
    }

    private static boolean appendPlain(BytesVector text, int row, TextBuilder results) {
        int start = text.starts()[row];
        int end = text.ends()[row];
        int places = NumberParser.places(text.data(), start, end);
        long digits = NumberParser.plain(text.data(), start, end, places);
        if (digits == NumberParser.NOT_PLAIN || places > Type.MAX_PRECISION) {
            return false;
        }
        DecFloat.append(digits, places, results);
        return true;
    }

    private static boolean appendAnySpelling(String text, TextBuilder results) {
        BigDecimal number = NumberParser.number(text, true);
        if (number == null) {
            Double nanOrInfinity = NumberParser.floating(text);
            if (nanOrInfinity != null) {
                DecFloat.append(nanOrInfinity, false, results);
            }
            return nanOrInfinity != null;
        }
        double nearest = number.doubleValue();
        if (Double.isInfinite(nearest) || (nearest == 0 && number.signum() != 0)) {
            return false;
        }
        // A large double prints with an exponent and without its last digits, and must equal its own text.
        if (number.scale() < 0 && FloatingText.shortest(nearest, false).compareTo(number) == 0) {
            DecFloat.append(nearest, false, results);
        } else {
            DecFloat.append(number, results);
        }
        return true;
    }

    private static Vector toExact(BytesVector values, CastContext cast) {
        ExactVectorBuilder results = new ExactVectorBuilder(cast);
        int scale = cast.to().scale();
        for (int row = 0; row < values.size(); row++) {
            if (values.isNull(row)) {
                continue;
            }
            long integer = scale == 0 ? DecFloat.plainInteger(values, row) : NumberParser.NOT_PLAIN;
            if (integer != NumberParser.NOT_PLAIN) {
                results.set(row, integer);
            } else {
                BigDecimal number = DecFloat.decimal(values, row);
                boolean fits = number != null && number.stripTrailingZeros().scale() <= scale;
                results.set(row, fits ? Values.unscaled(cast.to(), requireNonNull(number)) : null);
            }
        }
        return results.build();
    }

    private static Vector toFloating(BytesVector values, CastContext cast) {
        boolean isFloat = cast.to().equals(Type.FLOAT);
        double[] results = cast.scratch().doubles(values.size());
        for (int row = 0; row < values.size(); row++) {
            if (!values.isNull(row)) {
                double nearest = DecFloat.nearestDouble(values, row);
                results[row] = isFloat ? (float) nearest : nearest;
                if (!DecFloat.isDouble(values, row)
                        || (isFloat && Double.compare(DecFloat.doubleOf((float) nearest), nearest) != 0)) {
                    cast.reject(row);
                }
            }
        }
        return new DoubleVector(values.size(), results, cast.nulls());
    }
}
