package dev.tenon.vector;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.type.Type;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class VectorBuilderTest {
    @Test
    void widensAtTheFirstValueThatNeedsTwoWords() {
        List<BigInteger> values = Arrays.asList(
                BigInteger.valueOf(-5), null, BigInteger.TWO.pow(100).negate(), BigInteger.TEN);

        assertThat(Vectors.of(Type.HUGEINT, values.subList(0, 2))).isInstanceOf(LongVector.class);
        assertThat(valuesOf(Type.HUGEINT, Vectors.of(Type.HUGEINT, values))).isEqualTo(values);
    }

    @Test
    void mergesSmallDictionaries() {
        Vector merged = Vectors.concatenate(
                Type.VARCHAR, List.of(repeat("a", 2), repeat(null, 1), repeat("b", 1), repeat("a", 1)));

        assertThat(merged).isInstanceOf(DictionaryVector.class);
        assertThat(valuesOf(Type.VARCHAR, merged)).containsExactly("a", "a", null, "b", "a");
    }

    @Test
    void keepsCodedRowsWhenPlainOnesFollow() {
        VectorBuilder builder = VectorBuilder.of(Type.VARCHAR, 0);
        builder.append(repeat("coded", 2));
        builder.add("");
        builder.append(repeat("é", 1));

        assertThat(valuesOf(Type.VARCHAR, builder.build())).containsExactly("coded", "coded", "", "é");
    }

    @Test
    void keepsTheArrayOfLongStringsOnlyWhileItIsFilled() {
        VectorBuilder builder = VectorBuilder.of(Type.VARCHAR, 1);
        builder.add("x".repeat(100_000));
        builder.clear();
        builder.add("short");
        assertThat(builder.build().retainedBytes()).isGreaterThan(100_000);

        builder.clear();
        builder.add("again");
        assertThat(builder.build().retainedBytes()).isLessThan(1000);
        assertThat(valuesOf(Type.VARCHAR, builder.build())).containsExactly("again");
    }

    @Test
    void aCopyOutlivesTheScratchThatItsBatchBorrowed() {
        Scratch scratch = new Scratch();
        Batch whole = Batch.of(3, List.of(Vectors.of(Type.BIGINT, List.of(10L, 11L, 12L))));
        Batch copy = whole.selectOrNull(new int[] {2, Rows.NONE, 0}, 3, scratch)
                .select(new int[] {1, 0}, 2, scratch)
                .copy();
        scratch.reset();
        Arrays.fill(scratch.longs(2), 0);

        assertThat(valuesOf(Type.BIGINT, copy.column(0))).containsExactly(null, 12L);
    }

    private static Vector repeat(String value, int count) {
        return Vectors.repeat(Type.VARCHAR, value, count, Scratch.HEAP);
    }

    private static List<Object> valuesOf(Type type, Vector vector) {
        return IntStream.range(0, vector.size())
                .mapToObj(row -> Vectors.get(type, vector, row))
                .toList();
    }
}
