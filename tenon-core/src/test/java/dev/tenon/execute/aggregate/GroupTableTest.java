package dev.tenon.execute.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Hashing;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vectors;
import java.math.BigInteger;
import java.util.List;
import org.junit.jupiter.api.Test;

class GroupTableTest {
    @Test
    void keysWhoseHashesAreEqualStayApart() {
        long first = 1L << 40;
        long second = unmix(Hashing.mix(first) * Hashing.GOLDEN + Hashing.mix(7) - Hashing.mix(0) * Hashing.GOLDEN);
        Batch keys = Batch.of(
                4,
                List.of(
                        Vectors.of(Type.BIGINT, List.of(first, 0L, first, 0L)),
                        Vectors.of(Type.BIGINT, List.of(7L, second, 7L, second))));
        long[] hashes = Hashing.rows(keys.columns(), 2, Scratch.HEAP);
        assertThat(hashes[0]).isEqualTo(hashes[1]);

        GroupTable table =
                new GroupTable(List.of(Type.BIGINT, Type.BIGINT), new AggregateLayout(List.of()), 0, 1 << 20);
        table.add(keys, Batch.of(4, List.of()));
        table.add(keys, Batch.of(4, List.of()));

        assertThat(table.size()).isEqualTo(2);
    }

    /** The word that {@link Hashing#mix} turns into the given one. */
    private static long unmix(long hash) {
        BigInteger modulus = BigInteger.ONE.shiftLeft(64);
        long inverse =
                BigInteger.valueOf(0xD6E8FEB86659FD93L).modInverse(modulus).longValue();
        long word = (hash ^ (hash >>> 32)) * inverse;
        word = (word ^ (word >>> 32)) * inverse;
        return word ^ (word >>> 32);
    }
}
