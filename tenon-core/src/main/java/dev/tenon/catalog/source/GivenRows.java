package dev.tenon.catalog.source;

import dev.tenon.catalog.statistics.TableSample;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Field;
import dev.tenon.type.ValueRange;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * A table source over in-memory batches that a program passes as a parameter. It is not serializable, so its statement
 * runs in this JVM.
 */
public record GivenRows(List<Field> fields, List<Part> parts) implements TableSource {

    /** One batch, which may be on disk until it is read. It can be read any number of times. */
    public record Part(int rowCount, Supplier<Batch> rows) {
        public static Part of(Batch batch) {
            return new Part(batch.size(), () -> batch);
        }
    }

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
        return IntStream.range(0, parts.size())
                .mapToObj(number -> new BatchSplit(number, parts.get(number).rowCount()))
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
                batch = parts.get(((BatchSplit) split).number()).rows().get().project(columns);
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
