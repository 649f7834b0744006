package dev.tenon.storage;

import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.Table;
import dev.tenon.catalog.TableSource;
import dev.tenon.catalog.TableWriter;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.io.TemporaryFiles;
import dev.tenon.memory.MemoryBudget;
import dev.tenon.type.Field;
import dev.tenon.vector.Batch;
import java.util.ArrayList;
import java.util.List;

/** A table on the heap, as a list of immutable segments. Its memory counts against the database's budget, and can spill. */
public final class MemoryTable implements Table {
    private final QualifiedName name;
    private final List<Field> fields;
    private final SegmentStore store;
    private volatile TableSnapshot snapshot;

    public MemoryTable(QualifiedName name, List<Field> fields, MemoryBudget budget, TemporaryFiles spillFiles) {
        this.name = name;
        this.fields = List.copyOf(fields);
        this.store = new SegmentStore("table " + name, budget, spillFiles).registered();
        this.snapshot = new TableSnapshot(name.toString(), this.fields, List.of());
    }

    @Override
    public QualifiedName name() {
        return name;
    }

    @Override
    public List<Field> fields() {
        return fields;
    }

    @Override
    public TableSource snapshot() {
        return snapshot;
    }

    @Override
    public TableWriter<?> beginInsert() {
        return new Insert();
    }

    @Override
    public void discard() {
        store.close();
    }

    /**
     * Adds segments that the store has, and merges the last into the one before while that is no more than twice its size.
     * Row-by-row inserts so leave a logarithmic number of small segments, and each row is copied as often. Nothing
     * changes if this fails.
     */
    private synchronized void append(List<Segment> added) {
        List<Segment> segments = new ArrayList<>(snapshot.splits());
        segments.addAll(added);
        List<Segment> tail = segments.subList(startOfSmallTail(segments), segments.size());
        if (tail.size() > 1) {
            Segment merged =
                    new Segment(fields, tail.stream().map(Segment::readAll).toList());
            store.add(merged);
            tail.forEach(store::remove);
            tail.clear();
            segments.add(merged);
        }
        snapshot = new TableSnapshot(name.toString(), fields, segments);
    }

    private static int startOfSmallTail(List<Segment> segments) {
        int start = segments.size();
        long rows = 0;
        while (start > 0) {
            int before = segments.get(start - 1).size();
            if (rows > 0 && (before > 2 * rows || before + rows > Segment.ROWS)) {
                break;
            }
            rows += before;
            start--;
        }
        return start;
    }

    private final class Insert implements TableWriter<Segment> {
        private final List<Segment> added = new ArrayList<>();

        @Override
        public int rowsPerPiece() {
            return Segment.ROWS;
        }

        @Override
        public Segment encode(List<Batch> batches) {
            Segment segment = new Segment(fields, batches);
            for (int field = 0; field < fields.size(); field++) {
                if (!fields.get(field).nullable() && segment.range(field).mayHaveNulls()) {
                    throw new TenonException(
                            ErrorCode.NULL_NOT_ALLOWED,
                            "Column \"%s\" of table \"%s\" is NOT NULL, but a row has NULL there"
                                    .formatted(fields.get(field).name(), name));
                }
            }
            return segment;
        }

        @Override
        public void append(Segment segment) {
            store.add(segment);
            added.add(segment);
        }

        @Override
        public void commit() {
            MemoryTable.this.append(added);
            added.clear();
        }

        @Override
        public void close() {
            added.forEach(store::remove);
            added.clear();
        }
    }
}
