package dev.tenon.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.TableSource;
import dev.tenon.catalog.TableWriter;
import dev.tenon.io.TemporaryDirectory;
import dev.tenon.memory.MemoryBudget;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import dev.tenon.type.ValueRange;
import dev.tenon.vector.Batch;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Vectors;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class MemoryTableTest {
    private final MemoryBudget budget = new MemoryBudget(1 << 20);
    private final MemoryTable table = new MemoryTable(
            new QualifiedName("main", "t"),
            List.of(new Field("n", Type.BIGINT, false)),
            budget,
            new TemporaryDirectory(Path.of(System.getProperty("java.io.tmpdir"))));

    @Test
    void manySmallInsertsLeaveFewSegmentsInOrder() {
        LongStream.range(0, 1000).forEach(value -> insert(table.beginInsert(), value, true));

        assertThat(table.snapshot().splits()).hasSizeLessThan(12);
        assertThat(((LongVector) table.snapshot()
                                .sample()
                                .read(List.of(0))
                                .column(0)
                                .copy())
                        .values())
                .isEqualTo(LongStream.range(0, 1000).toArray());
    }

    @Test
    void aSnapshotDoesNotSeeLaterRows() {
        insert(table.beginInsert(), 1, true);
        TableSource before = table.snapshot();
        insert(table.beginInsert(), 2, true);

        assertThat(before.range(0)).isEqualTo(new ValueRange(1L, 1L, false, true));
        assertThat(table.snapshot().range(0)).isEqualTo(new ValueRange(1L, 2L, false, true));
    }

    @Test
    void anInsertThatIsNotCommittedLeavesNothing() {
        insert(table.beginInsert(), 1, false);

        assertThat(table.snapshot().rowCount()).isZero();
        assertThat(budget.reservedBytes()).isZero();
    }

    @Test
    void discardingFreesTheMemory() {
        insert(table.beginInsert(), 1, true);
        assertThat(budget.reservedBytes()).isPositive();

        table.discard();
        assertThat(budget.reservedBytes()).isZero();
    }

    private static <P> void insert(TableWriter<P> writer, long value, boolean commit) {
        try (writer) {
            writer.append(writer.encode(List.of(Batch.of(1, List.of(Vectors.of(Type.BIGINT, List.of(value)))))));
            if (commit) {
                writer.commit();
            }
        }
    }
}
