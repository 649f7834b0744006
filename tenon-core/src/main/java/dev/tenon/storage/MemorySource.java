package dev.tenon.storage;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.TableDefinition;
import dev.tenon.catalog.source.Split;
import dev.tenon.catalog.source.TableReader;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.catalog.statistics.TableSample;
import dev.tenon.catalog.statistics.TableStatistics;
import dev.tenon.format.common.SampledSource;
import dev.tenon.memory.MemoryCache;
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

/** The rows of one version of a {@link MemoryTable}. */
final class MemorySource extends SampledSource {
    private static final long serialVersionUID = 1L;

    /** A reader reserves the columns that it has read back from disk beyond this size, so that a table spills under any limit. */
    private static final long UNRESERVED_READER_BYTES = 2 << 20;

    private final Contents contents;

    private record Contents(
            String name, List<Field> fields, int storedFields, List<Segment> segments, TableStatistics statistics)
            implements Serializable {}

    MemorySource(
            TableDefinition table,
            List<Segment> segments,
            TableStatistics statistics,
            boolean addressed,
            MemoryCache cache) {
        super(cache);
        contents = new Contents(
                table.name().toString(),
                Addresses.fields(table, addressed),
                table.columns().size(),
                segments,
                statistics);
    }

    private MemorySource(Contents contents, MemoryCache cache) {
        super(cache);
        this.contents = contents;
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
        return new SegmentReader(fields, memory);
    }

    @Override
    public boolean isInMemory() {
        return true;
    }

    @Override
    public TableSource withoutSplits() {
        return new MemorySource(
                new Contents(name(), fields(), contents.storedFields(), List.of(), TableStatistics.NONE), cache());
    }

    @Override
    protected TableSample newSample() {
        return contents.statistics().applyTo(super.newSample());
    }

    private final class SegmentReader implements TableReader {
        private final List<Integer> fields;
        private final Reservation memory;

        /** The columns of the open segment that have been read so far. */
        private final Map<Integer, StoredColumn.WithNulls> columns = new HashMap<>();

        private @Nullable Segment segment;
        private boolean isSpilled;
        private int first;
        private int windowSize;
        private long unspilledBytes;

        SegmentReader(List<Integer> fields, Reservation memory) {
            this.memory = memory;
            this.fields = fields;
        }

        @Override
        public void open(Split split) {
            segment = (Segment) split;
            isSpilled = segment.retainedBytes() == 0;
            close();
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
            int added = fields.get(column) - contents.storedFields();
            return added >= 0
                    ? Addresses.read(added, requireNonNull(segment), first, rows, count, scratch)
                    : stored(column).read(first, rows, count, count == windowSize, scratch);
        }

        @Override
        public @Nullable LongRange windowRange(int column) {
            return fields.get(column) < contents.storedFields()
                            && stored(column).values() instanceof StoredColumn.Packed packed
                            && packed.zoneMap() != null
                    ? packed.zoneMap().range(first, windowSize)
                    : null;
        }

        private StoredColumn.WithNulls stored(int column) {
            return columns.computeIfAbsent(fields.get(column), this::load);
        }

        private StoredColumn.WithNulls load(int field) {
            StoredColumn.WithNulls column = requireNonNull(segment).column(field);
            if (isSpilled) {
                setUnspilledBytes(unspilledBytes + column.retainedBytes());
            }
            return column;
        }

        private void setUnspilledBytes(long bytes) {
            memory.grow(Math.max(bytes, UNRESERVED_READER_BYTES) - Math.max(unspilledBytes, UNRESERVED_READER_BYTES));
            unspilledBytes = bytes;
        }

        @Override
        public void close() {
            columns.clear();
            setUnspilledBytes(0);
        }
    }
}
