package dev.tenon.catalog.layout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vectors;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Stored tables depend on these very numbers. If one changes, the code is wrong, not the test. */
class BucketHashTest {
    @Test
    void bucketsNeverChange() {
        assertThat(buckets(Type.BIGINT, 0L, 1L, -1L, 42L, Long.MIN_VALUE, null))
                .containsExactly(0, 704, 393, 504, 560, 908);
        assertThat(buckets(Type.VARCHAR, "", "a", "exactly8", "é, and more than two words long"))
                .containsExactly(0, 427, 269, 370);
        assertThat(buckets(
                        Type.HUGEINT,
                        BigInteger.TEN.pow(30),
                        BigInteger.TEN.pow(30).negate()))
                .containsExactly(341, 490);
        assertThat(buckets(Type.DOUBLE, 1.5, Double.NaN)).containsExactly(532, 885);
        Batch pair = Batch.of(1, List.of(Vectors.of(Type.BIGINT, List.of(7L)), Vectors.of(Type.VARCHAR, List.of("x"))));
        assertThat(BucketHash.buckets(List.of(Type.BIGINT, Type.VARCHAR), pair, 1000, Scratch.HEAP))
                .containsExactly(847);
    }

    @Test
    void aNumberHasOneBucketHoweverItTravels() {
        int wide = buckets(Type.HUGEINT, BigInteger.valueOf(-42), BigInteger.TEN.pow(30))[0];
        assertThat(buckets(Type.INTEGER, -42L)).containsExactly(wide);
    }

    private static int[] buckets(Type type, Object... values) {
        return BucketHash.buckets(
                List.of(type),
                Batch.of(values.length, List.of(Vectors.of(type, Arrays.asList(values)))),
                1000,
                Scratch.HEAP);
    }
}
