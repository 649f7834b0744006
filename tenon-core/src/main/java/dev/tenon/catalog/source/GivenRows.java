package dev.tenon.catalog.source;

import dev.tenon.catalog.statistics.TableSample;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Field;
import dev.tenon.type.ValueRange;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A table source over in-memory batches that a program passes as a parameter. It is not serializable, so its statement
 * runs in this JVM.
 */
public record GivenRows(List<Field> fields, List<Batch> batches) implements TableSource {

    private record BatchSplit(int number, long rowCount) implements Split {
        @Override
        public ValueRange range(int field) {
            return ValueRange.UNKNOWN;
        }
    }

    @Override
    public String name() {
        return "given";
    }

    @Override
    public List<? extends Split> splits() {
        return IntStream.range(0, batches.size())
                .mapToObj(number -> new BatchSplit(number, batches.get(number).size()))
                .toList();
    }

    @Override
    public TableSample sample() {
        return TableSample.ofUnknownRows(this);
    }

    @Override
    public TableReader newReader(List<Integer> wanted, Reservation memory) {
        int[] columns = wanted.stream().mapToInt(Integer::intValue).toArray();
        return new BatchReader() {
            private Batch batch = Batch.EMPTY;
            private int first;

            @Override
            public void open(Split split) {
                batch = batches.get(((BatchSplit) split).number()).project(columns);
                first = 0;
            }

            @Override
            protected Batch next(int maxRows) {
                int count = Math.min(maxRows, batch.size() - first);
                first += count;
                return count == 0 ? Batch.EMPTY : batch.slice(first - count, count, Scratch.HEAP);
            }

            @Override
            public void close() {
                // The batches belong to the table.
            }
        };
    }

    @Override
    public boolean isInMemory() {
        return true;
    }
}
