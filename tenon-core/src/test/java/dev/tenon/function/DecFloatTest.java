package dev.tenon.function;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.function.cast.Casts;
import dev.tenon.type.Type;
import dev.tenon.type.Values;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class DecFloatTest {
    private static final List<String> LANDMARKS = List.of(
            "0",
            "0.1",
            "1e-30",
            "16777216",
            "9007199254740992",
            "9223372036854775807",
            "1e19",
            "1e23",
            "123456789012345.678",
            "3e37");

    /** Numbers close to one another and to a point at which a type runs out of digits, each in a type that holds it. */
    @Property(tries = 1500, seed = "1")
    void sortsAsTheNumbersDoAndReadsBack(@ForAll long seed) {
        Random random = new Random(seed);
        BigDecimal landmark = new BigDecimal(LANDMARKS.get(random.nextInt(LANDMARKS.size())))
                .multiply(BigDecimal.valueOf(random.nextBoolean() ? 1 : -1));
        BigDecimal left = near(landmark, random);
        BigDecimal right = random.nextInt(4) == 0 ? left : near(landmark, random);
        Object leftKey = widened(left, random);

        assertThat(Integer.signum(Values.compare(Type.DECFLOAT, leftKey, widened(right, random))))
                .as("%s against %s", left, right)
                .isEqualTo(left.compareTo(right));
        assertThat(new BigDecimal(ValueText.format(Type.DECFLOAT, leftKey, ZoneOffset.UTC)))
                .isEqualByComparingTo(left);
        boolean isLong =
                left.stripTrailingZeros().scale() <= 0 && left.toBigInteger().bitLength() < Long.SIZE;
        assertThat(Casts.tryValue(leftKey, Type.DECFLOAT, Type.BIGINT))
                .isEqualTo(isLong ? left.longValueExact() : null);
    }

    private static BigDecimal near(BigDecimal landmark, Random random) {
        int places = List.of(-5, 0, 0, 0, 1, 17, 45).get(random.nextInt(7));
        int reach = random.nextBoolean() ? 3 : 40_000;
        return landmark.add(BigDecimal.valueOf(random.nextInt(2 * reach + 1) - reach, places));
    }

    private static Object widened(BigDecimal number, Random random) {
        BigDecimal plain = new BigDecimal(number.stripTrailingZeros().toPlainString());
        List<Object> keys =
                new ArrayList<>(List.of(Casts.tryValue(number.toPlainString(), Type.VARCHAR, Type.DECFLOAT)));
        if (plain.precision() <= Type.MAX_PRECISION && plain.scale() <= Type.MAX_PRECISION) {
            keys.add(Casts.tryValue(plain, Type.decimal(Type.MAX_PRECISION, plain.scale()), Type.DECFLOAT));
        }
        double nearest = number.doubleValue();
        BigDecimal meant = nearest == Math.rint(nearest)
                ? new BigDecimal(nearest)
                : new BigDecimal(ValueText.format(Type.DOUBLE, nearest, ZoneOffset.UTC));
        if (meant.compareTo(number) == 0) {
            keys.add(Casts.tryValue(nearest, Type.DOUBLE, Type.DECFLOAT));
        }
        return keys.get(random.nextInt(keys.size()));
    }
}
