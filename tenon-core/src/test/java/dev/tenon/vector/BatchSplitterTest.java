package dev.tenon.vector;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class BatchSplitterTest {
    @Test
    void narrowRowsStayInOneBatch() {
        Batch batch = strings(Collections.nCopies(2048, "x".repeat(100)));
        assertThat(BatchSplitter.split(batch)).containsExactly(batch);
    }

    @Test
    void longStringsAfterShortOnesAreCutWhereTheyStart() {
        List<String> values = new ArrayList<>(Collections.nCopies(1000, "short"));
        values.addAll(Collections.nCopies(3, "x".repeat(300_000)));
        assertThat(BatchSplitter.split(strings(values))).extracting(Batch::size).containsExactly(1000, 1, 1, 1);
    }

    @Test
    void aRepeatedStringCountsEachTimeButANullNever() {
        Batch one = strings(List.of("x".repeat(100_000)));
        assertThat(BatchSplitter.split(one.select(new int[5], 5, Scratch.HEAP)))
                .extracting(Batch::size)
                .containsExactly(2, 2, 1);
        Batch nulls = one.nullRows(2048, Scratch.HEAP);
        assertThat(BatchSplitter.fits(nulls)).isTrue();
        assertThat(nulls.copy().retainedBytes()).isLessThan(100_000);
    }

    private static Batch strings(List<String> values) {
        return Batch.of(values.size(), List.of(Vectors.of(Type.VARCHAR, values)));
    }
}
