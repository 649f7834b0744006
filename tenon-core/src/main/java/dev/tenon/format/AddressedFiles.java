package dev.tenon.format;

import dev.tenon.catalog.Table;
import dev.tenon.catalog.source.SkippingIndex;
import dev.tenon.catalog.source.Split;
import dev.tenon.catalog.source.TableReader;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.catalog.statistics.TableSample;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Field;
import dev.tenon.type.ValueRange;
import dev.tenon.vector.LongRange;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Files whose splits know their exact row counts, with one more field: each row's position among the rows of all. */
public record AddressedFiles(TableSource files) implements TableSource {
    /** A split of the files, whose rows have the addresses from {@code first} on. */
    private record AddressedSplit(Split split, int addressField, long first) implements Split {
        @Override
        public long rowCount() {
            return split.rowCount();
        }

        @Override
        public ValueRange range(int field) {
            return field == addressField
                    ? new ValueRange(first, first + rowCount() - 1, false, rowCount() > 0)
                    : split.range(field);
        }

        @Override
        public @Nullable SkippingIndex index(int field) {
            return field == addressField ? null : split.index(field);
        }

        @Override
        public long valueBytes(int field) {
            return field == addressField ? 0 : split.valueBytes(field);
        }
    }

    @Override
    public String name() {
        return files.name();
    }

    @Override
    public List<Field> fields() {
        return Stream.concat(files.fields().stream(), Stream.of(Table.ADDRESS)).toList();
    }

    @Override
    public List<? extends Split> splits() {
        int addressField = files.fields().size();
        List<Split> splits = new ArrayList<>();
        long first = 0;
        for (Split split : files.splits()) {
            splits.add(new AddressedSplit(split, addressField, first));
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
        return new AddressedFiles(files.withoutSplits());
    }

    @Override
    public TableReader newReader(List<Integer> fields, Reservation memory) {
        int addressField = files.fields().size();
        List<Integer> stored =
                fields.stream().filter(field -> field != addressField).toList();
        return new Reader(
                files.newReader(stored, memory),
                fields.stream().mapToInt(stored::indexOf).toArray());
    }

    private static final class Reader implements TableReader {
        private final TableReader stored;
        /** For each column, its position in the files' reader; negative for the address. */
        private final int[] positions;

        private long windowStart;
        private int windowSize;

        Reader(TableReader stored, int[] positions) {
            this.stored = stored;
            this.positions = positions;
        }

        @Override
        public void open(Split split) {
            AddressedSplit addressed = (AddressedSplit) split;
            stored.open(addressed.split());
            windowStart = addressed.first();
            windowSize = 0;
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
