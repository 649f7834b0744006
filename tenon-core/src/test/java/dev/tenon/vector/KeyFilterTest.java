package dev.tenon.vector;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.NotEmpty;
import org.junit.jupiter.api.Test;

class KeyFilterTest {
    @Property(tries = 200)
    void aBitmapPassesExactlyItsKeys(
            @ForAll long base, @ForAll @NotEmpty List<Byte> offsets, @ForAll List<Long> others) {
        long safeBase = Math.max(Long.MIN_VALUE + 128, Math.min(Long.MAX_VALUE - 127, base));
        List<Long> keys = offsets.stream().map(offset -> safeBase + offset).toList();
        List<Long> rows = new ArrayList<>(others);
        LongStream.range(-200, 200).forEach(offset -> rows.add(safeBase + offset));
        KeyFilter filter = new BitmapKeyFilter(LongRange.of(longs(keys)));
        filter.add(longs(keys));

        assertThat(passed(filter, rows))
                .isEqualTo(rows.stream().filter(keys::contains).toList());
    }

    @Test
    void aBloomFilterPassesItsKeysAndFewOthers() {
        List<Long> keys =
                LongStream.range(0, 10_000).map(key -> key << 20).boxed().toList();
        KeyFilter filter = new BloomKeyFilter(keys.size());
        filter.add(longs(keys));

        assertThat(passed(filter, keys)).isEqualTo(keys);
        assertThat(passed(filter, keys.stream().map(key -> key + 1).toList())).hasSizeLessThan(200);
    }

    @Test
    void nullNeverPasses() {
        assertThat(passed(new RangeKeyFilter(new LongRange(0, 5)), Arrays.asList(null, 0L, 6L, 5L)))
                .containsExactly(0L, 5L);
    }

    @Test
    void aNumberHashesAlikeInOneWordAndInTwo() {
        LongVector narrow = longs(Arrays.asList(-1L, 0L, null, Long.MIN_VALUE));

        assertThat(Hashing.rows(List.of(WideVector.of(narrow, Scratch.HEAP)), 4, Scratch.HEAP))
                .isEqualTo(Hashing.rows(List.of(narrow), 4, Scratch.HEAP));
    }

    private static LongVector longs(List<Long> values) {
        return (LongVector) Vectors.of(Type.BIGINT, values);
    }

    private static List<Long> passed(KeyFilter filter, List<Long> rows) {
        int[] selected = new int[rows.size()];
        int count = filter.select(longs(rows), selected, Scratch.HEAP);
        return Arrays.stream(selected, 0, count).mapToObj(rows::get).toList();
    }
}
