package dev.tenon.storage;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.Split;
import dev.tenon.catalog.TableReader;
import dev.tenon.catalog.TableSample;
import dev.tenon.catalog.TableSource;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Field;
import dev.tenon.vector.LongRange;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows that an in-memory table had at one moment. */
final class TableSnapshot implements TableSource {
    private static final long serialVersionUID = 1L;

    private final Contents contents;
    private transient @Nullable TableSample sample;

    private record Contents(String name, List<Field> fields, List<Segment> segments) implements Serializable {}

    TableSnapshot(String name, List<Field> fields, List<Segment> segments) {
        contents = new Contents(name, fields, List.copyOf(segments));
    }

    @Override
    public String name() {
        return contents.name();
    }

    @Override
    public List<Field> fields() {
        return contents.fields();
    }

    @Override
    public List<Segment> splits() {
        return contents.segments();
    }

    @Override
    public TableReader newReader(List<Integer> fields, Reservation memory) {
        return new SegmentReader(fields);
    }

    @Override
    public synchronized TableSample sample() {
        if (sample == null) {
            sample = new TableSample(this);
        }
        return sample;
    }

    private static final class SegmentReader implements TableReader {
        private final List<Integer> fields;
        /** Those of the open segment that have been asked for. */
        private final Map<Integer, StoredColumn.WithNulls> columns = new HashMap<>();

        private @Nullable Segment segment;
        private int first;
        private int windowSize;

        SegmentReader(List<Integer> fields) {
            this.fields = fields;
        }

        @Override
        public void open(Split split) {
            segment = (Segment) split;
            columns.clear();
            first = 0;
            windowSize = 0;
        }

        @Override
        public int advance(int maxRows) {
            first += windowSize;
            windowSize = Math.min(maxRows, requireNonNull(segment).size() - first);
            return windowSize;
        }

        @Override
        public Vector read(int column, int[] rows, int count, Scratch scratch) {
            return stored(column).read(first, rows, count, count == windowSize, scratch);
        }

        @Override
        public @Nullable LongRange windowRange(int column) {
            return stored(column).values() instanceof StoredColumn.Packed packed && packed.zones() != null
                    ? packed.zones().range(first, windowSize)
                    : null;
        }

        private StoredColumn.WithNulls stored(int column) {
            return columns.computeIfAbsent(fields.get(column), requireNonNull(segment)::column);
        }

        @Override
        public void close() {
            // Segments belong to the table.
        }
    }
}
