package dev.tenon.function;

import static dev.tenon.type.Type.DOUBLE;
import static dev.tenon.type.Type.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tenon.function.cast.Casts;
import dev.tenon.type.Type;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vectors;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

/** Exact arithmetic against BigDecimal, and numbers to text and back. */
class NumbersTest {
    private static final ZoneId UTC = ZoneOffset.UTC;

    record Decimal(Type type, BigDecimal value) {}

    @Provide
    Arbitrary<Decimal> decimals() {
        return Arbitraries.integers().between(1, Type.MAX_PRECISION).flatMap(precision -> {
            BigInteger largest = BigInteger.TEN.pow(precision).subtract(BigInteger.ONE);
            return Combinators.combine(
                            Arbitraries.integers()
                                    .between(0, Math.min(precision, 19))
                                    .edgeCases(cases -> cases.includeOnly(0)),
                            Arbitraries.bigIntegers().between(largest.negate(), largest))
                    .as((scale, digits) -> new Decimal(Type.decimal(precision, scale), new BigDecimal(digits, scale)));
        });
    }

    @Property(tries = 3000, seed = "1")
    void decimalArithmeticIsExactOrFails(@ForAll("decimals") Decimal left, @ForAll("decimals") Decimal right) {
        check("*", left, right, left.value().multiply(right.value()));
        check("+", left, right, left.value().add(right.value()));
        check("-", left, right, left.value().subtract(right.value()));
        if (right.value().signum() != 0) {
            check("%", left, right, left.value().remainder(right.value()));
        }
    }

    @Property(tries = 3000, seed = "1")
    void decimalCastsRoundHalfAwayFromZero(@ForAll("decimals") Decimal from, @ForAll("decimals") Decimal target) {
        Type to = target.type();
        BigDecimal expected = rounded(from.value(), to);
        assertThat(Casts.tryValue(from.value(), from.type(), to)).isEqualTo(expected);
        assertThat(Casts.tryValue(ValueText.format(from.type(), from.value(), UTC), VARCHAR, to))
                .isEqualTo(expected);
        assertThat(expected != null || Casts.canFail(from.type(), to)).isTrue();
    }

    @Property(tries = 3000, seed = "1")
    void floatingPointTextReadsBack(@ForAll long seed) {
        Random random = new Random(seed);
        for (double value : List.of(
                Double.longBitsToDouble(random.nextLong()), random.nextDouble() * 1000, random.nextInt() / 100.0)) {
            String text = ValueText.format(DOUBLE, value, UTC);
            assertThat(Casts.tryValue(text, VARCHAR, DOUBLE)).isEqualTo(value);
            if (Double.isFinite(value)) {
                assertThat(new BigDecimal(text).stripTrailingZeros().precision())
                        .isLessThanOrEqualTo(BigDecimal.valueOf(value).precision());
            }
            String shorter = ValueText.format(Type.FLOAT, (float) value, UTC);
            assertThat(Casts.tryValue(shorter, VARCHAR, Type.FLOAT)).isEqualTo((float) value);
        }
    }

    @Property(tries = 5000, seed = "1")
    void manyDigitsRoundAsJavaDoes(@ForAll long seed, @ForAll @IntRange(max = 19) int places) {
        Random random = new Random(seed);
        String text = BigDecimal.valueOf(random.nextLong() >> random.nextInt(12), places)
                .toPlainString();
        assertThat(Casts.tryValue(text, VARCHAR, DOUBLE)).isEqualTo(Double.valueOf(text));
    }

    @Property(tries = 3000, seed = "1")
    void rangeHoldsWhatLiesBetweenItsBounds(@ForAll long min, @ForAll long max, @ForAll long value) {
        int expected = min <= value && value <= max ? 1 : 0;
        RangeCheck range = RangeCheck.between(min, max);
        assertThat(range.select(new long[] {value}, 1, new int[1])).isEqualTo(expected);
        assertThat(range.complement().refine(new long[] {value}, new int[1], 1)).isEqualTo(1 - expected);
    }

    private static void check(String operator, Decimal left, Decimal right, BigDecimal exact) {
        ResolvedFunction function = FunctionRegistry.BUILT_IN
                .scalar(operator)
                .resolve(List.of(Operand.of(left.type()), Operand.of(right.type())));
        List<Type> parameters = function.signature().parameters();
        BigDecimal first = rounded(left.value(), parameters.get(0));
        BigDecimal second = rounded(right.value(), parameters.get(1));
        if (first == null || second == null) {
            return;
        }
        Arguments arguments = Arguments.propagatingNulls(
                1,
                Scratch.HEAP,
                Vectors.of(parameters.get(0), List.of(first)),
                Vectors.of(parameters.get(1), List.of(second)));
        BigDecimal expected = rounded(exact, function.resultType());
        for (List<Object> constants : List.of(
                Arrays.<Object>asList(null, null),
                Arrays.<Object>asList(first, null),
                Arrays.<Object>asList(null, second))) {
            Kernel kernel = function.newKernel(constants, Casts.UTC_ENVIRONMENT);
            if (expected == null || expected.compareTo(exact) != 0) {
                assertThat(function.canFail()).isTrue();
                assertThatThrownBy(() -> kernel.apply(arguments))
                        .hasMessageMatching(
                                expected == null
                                        ? "(Overflow|.* has more decimal places).*"
                                        : ".* has more decimal places.*");
            } else {
                assertThat((BigDecimal) Vectors.get(function.resultType(), kernel.apply(arguments), 0))
                        .isEqualByComparingTo(exact);
            }
        }
    }

    /** Null if the type cannot hold it. */
    private static BigDecimal rounded(BigDecimal value, Type type) {
        BigDecimal rounded = value.setScale(type.scale(), RoundingMode.HALF_UP);
        return rounded.precision() <= type.precision() ? rounded : null;
    }
}
