package dev.tenon.catalog.source;

import dev.tenon.catalog.statistics.TableSample;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Field;
import dev.tenon.type.Subfields;
import dev.tenon.type.Type;
import dev.tenon.type.ValueRange;
import dev.tenon.vector.LongRange;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rows with one more field: each row's position among all, from 0. It is a file's row address, and a table's {@code rowid}. The splits
 * must know their exact row counts.
 */
public record NumberedSource(TableSource rows, Field number) implements TableSource {
    public static final Field ROW_ID = new Field("rowid", Type.BIGINT, false);

    /** A split whose rows have the numbers from {@code first} on. */
    private record NumberedSplit(Split split, int numberField, long first) implements Split {
        @Override
        public long rowCount() {
            return split.rowCount();
        }

        @Override
        public ValueRange range(int field) {
            return field == numberField
                    ? new ValueRange(first, first + rowCount() - 1, false, rowCount() > 0)
                    : split.range(field);
        }

        @Override
        public @Nullable SkippingIndex index(int field) {
            return field == numberField ? null : split.index(field);
        }

        @Override
        public long valueBytes(int field) {
            return field == numberField ? 0 : split.valueBytes(field);
        }
    }

    @Override
    public String name() {
        return rows.name();
    }

    @Override
    public List<Field> fields() {
        return Stream.concat(rows.fields().stream(), Stream.of(number)).toList();
    }

    @Override
    public List<? extends Split> splits() {
        int numberField = rows.fields().size();
        List<Split> splits = new ArrayList<>();
        long first = 0;
        for (Split split : rows.splits()) {
            splits.add(new NumberedSplit(split, numberField, first));
            first += split.rowCount();
        }
        return splits;
    }

    @Override
    public TableSample sample() {
        return new TableSample(this);
    }

    @Override
    public TableSource withoutSplits() {
        return new NumberedSource(rows.withoutSplits(), number);
    }

    @Override
    public TableReader newReader(List<Integer> fields, Reservation memory) {
        int numberField = rows.fields().size();
        List<Integer> stored =
                fields.stream().filter(field -> field != numberField).toList();
        return new Reader(
                rows.newReader(stored, memory),
                fields.stream().mapToInt(stored::indexOf).toArray());
    }

    private static final class Reader implements TableReader {
        private final TableReader stored;
        /** For each column, its position in the reader of the rows; negative for the number. */
        private final int[] positions;

        private long windowStart;
        private int windowSize;

        Reader(TableReader stored, int[] positions) {
            this.stored = stored;
            this.positions = positions;
        }

        @Override
        public void open(Split split) {
            NumberedSplit numbered = (NumberedSplit) split;
            stored.open(numbered.split());
            windowStart = numbered.first();
            windowSize = 0;
        }

        @Override
        public void prune(int column, Subfields used) {
            stored.prune(positions[column], used);
        }

        @Override
        public int advance(int maxRows) {
            windowStart += windowSize;
            windowSize = stored.advance(maxRows);
            return windowSize;
        }

        @Override
        public Vector read(int column, int[] rows, int count, Scratch scratch) {
            if (positions[column] >= 0) {
                return stored.read(positions[column], rows, count, scratch);
            }
            long[] addresses = scratch.longs(count);
            for (int index = 0; index < count; index++) {
                addresses[index] = windowStart + rows[index];
            }
            return new LongVector(count, addresses, null);
        }

        @Override
        public @Nullable LongRange windowRange(int column) {
            return positions[column] >= 0
                    ? stored.windowRange(positions[column])
                    : new LongRange(windowStart, windowStart + windowSize - 1);
        }

        @Override
        public void close() {
            stored.close();
        }
    }
}
