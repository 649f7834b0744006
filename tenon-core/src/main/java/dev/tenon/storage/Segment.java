package dev.tenon.storage;

import dev.tenon.catalog.layout.Tablet;
import dev.tenon.catalog.source.Split;
import dev.tenon.spill.SpillFile;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import dev.tenon.type.ValueRange;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Capacity;
import dev.tenon.vector.Ranges;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A horizontal partition of an in-memory table, stored by column, with each column's minimum and maximum. It is
 * immutable and never empty. It may move to the table's spill file, and then stays there. Thread-safe.
 */
final class Segment implements Part, Split {
    /** Few enough that threads finish together and no array is humongous to the collector. */
    static final int ROWS = 1 << 16;

    /** A segment of long strings ends at this size of one column, so that the garbage collector can move its arrays. */
    private static final long MAX_LONG_STRING_BYTES = Capacity.REGION_BYTES / 4;

    /** Strings are long from this average length on. */
    private static final int LONG_STRING_BYTES = 160;

    private static final long serialVersionUID = 1L;

    private final int number;
    private final int size;
    private final ValueRange[] ranges;
    private final long[] stringBytes;
    private transient volatile Place place;
    private transient boolean freed;

    /** Where the columns are. */
    private interface Place {
        StoredColumn.WithNulls column(int field);
    }

    private record Heap(List<StoredColumn.WithNulls> columns) implements Place, Serializable {
        @Override
        public StoredColumn.WithNulls column(int field) {
            return columns.get(field);
        }
    }

    private record Disk(SpillFile file, List<SpillFile.Extent> extents) implements Place {
        @Override
        public StoredColumn.WithNulls column(int field) {
            Vector vector = file.read(extents.get(field)).column(0);
            return new StoredColumn.WithNulls(new StoredColumn.Plain(vector.withNulls(null)), vector.nulls());
        }
    }

    Segment(int number, List<Field> fields, List<Batch> batches) {
        this.number = number;
        size = batches.stream().mapToInt(Batch::size).sum();
        ranges = new ValueRange[fields.size()];
        stringBytes = new long[fields.size()];
        List<StoredColumn.WithNulls> columns = new ArrayList<>();
        for (int field = 0; field < fields.size(); field++) {
            int column = field;
            Type type = fields.get(field).type();
            Vector whole = Vectors.concatenate(
                    type, batches.stream().map(batch -> batch.column(column)).toList());
            ranges[field] = Ranges.of(type, whole);
            stringBytes[field] = whole.stringBytes();
            columns.add(new StoredColumn.WithNulls(
                    StoredColumn.of(whole), ranges[field].mayHaveNulls() ? whole.nulls() : null));
        }
        place = new Heap(List.copyOf(columns));
    }

    /** Cuts a writer's piece into the batches of each segment. Only long strings make more than one. */
    static List<List<Batch>> cut(List<Batch> piece) {
        List<List<Batch>> segments = new ArrayList<>();
        long bytes = 0;
        long rows = 0;
        for (Batch batch : piece) {
            long more = batch.columns().stream()
                    .mapToLong(Vector::stringBytes)
                    .max()
                    .orElse(0);
            if (segments.isEmpty()
                    || (bytes + more > MAX_LONG_STRING_BYTES && areLong(bytes + more, rows + batch.size()))) {
                segments.add(new ArrayList<>());
                bytes = 0;
                rows = 0;
            }
            segments.get(segments.size() - 1).add(batch);
            bytes += more;
            rows += batch.size();
        }
        return segments;
    }

    private static boolean areLong(long stringBytes, long rows) {
        return stringBytes >= LONG_STRING_BYTES * rows;
    }

    /** Whether its values are so long that their arrays fragment the heap. */
    boolean hasUnmovableValues() {
        return Arrays.stream(stringBytes).anyMatch(bytes -> Capacity.isUnmovable(bytes / size));
    }

    int size() {
        return size;
    }

    @Override
    public long rowCount() {
        return size;
    }

    @Override
    public ValueRange range(int field) {
        return field < ranges.length ? ranges[field] : Addresses.RANGE;
    }

    @Override
    public long valueBytes(int field) {
        return field < stringBytes.length ? stringBytes[field] / size : 0;
    }

    @Override
    public int number() {
        return number;
    }

    @Override
    public Tablet tablet() {
        return Tablet.ONLY;
    }

    @Override
    public double fullness() {
        long largest = Arrays.stream(stringBytes).max().orElse(0);
        // At half the limit a segment counts as full, since merging it with another would only be cut again.
        return Math.max((double) size / ROWS, areLong(largest, size) ? 2.0 * largest / MAX_LONG_STRING_BYTES : 0);
    }

    /** Reads the column from disk if that is where it is. */
    StoredColumn.WithNulls column(int field) {
        return place.column(field);
    }

    /** The memory that it takes: 0 once it has spilled. */
    long retainedBytes() {
        return place instanceof Heap heap
                ? heap.columns().stream()
                        .mapToLong(StoredColumn.WithNulls::retainedBytes)
                        .sum()
                : 0;
    }

    /** If a write fails, the rows stay in memory. */
    void moveTo(SpillFile file) {
        List<SpillFile.Extent> extents = IntStream.range(0, ranges.length)
                .mapToObj(field -> file.write(Batch.of(size, List.of(readAll(field)))))
                .toList();
        place = new Disk(file, extents);
    }

    /** Frees its extents in the spill file. Idempotent. */
    synchronized void freeRoomOnDisk() {
        if (place instanceof Disk disk && !freed) {
            freed = true;
            disk.extents().forEach(disk.file()::free);
        }
    }

    private Vector readAll(int field) {
        return column(field).read(0, Rows.ascending(size), size, true, Scratch.HEAP);
    }

    private void writeObject(ObjectOutputStream stream) throws IOException {
        stream.defaultWriteObject();
        stream.writeObject(new Heap(
                IntStream.range(0, ranges.length).mapToObj(this::column).toList()));
    }

    private void readObject(ObjectInputStream stream) throws IOException, ClassNotFoundException {
        stream.defaultReadObject();
        place = (Heap) stream.readObject();
    }
}
