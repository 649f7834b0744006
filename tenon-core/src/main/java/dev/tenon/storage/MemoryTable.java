package dev.tenon.storage;

import dev.tenon.catalog.QualifiedName;
import dev.tenon.catalog.Table;
import dev.tenon.catalog.TableSource;
import dev.tenon.catalog.TableWriter;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.memory.MemoryAccount;
import dev.tenon.memory.MemoryBudget;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Field;
import dev.tenon.vector.Batch;
import java.util.ArrayList;
import java.util.List;

/** A table on the heap, as a list of immutable segments. Its memory counts against the database's budget. */
public final class MemoryTable implements Table {
    private final QualifiedName name;
    private final List<Field> fields;
    private final MemoryAccount account;
    private final Reservation memory;
    private volatile TableSnapshot snapshot;

    public MemoryTable(QualifiedName name, List<Field> fields, MemoryBudget budget) {
        this.name = name;
        this.fields = List.copyOf(fields);
        this.account = budget.openAccount();
        this.memory = account.reserve("table " + name);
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
        account.close();
    }

    /** The new segments are already reserved. Nothing changes if this fails. */
    private synchronized void append(List<Segment> added) {
        List<Segment> segments = new ArrayList<>(snapshot.splits());
        segments.addAll(added);
        memory.grow(mergeSmallTail(segments));
        snapshot = new TableSnapshot(name.toString(), fields, segments);
    }

    /**
     * Merges the last segment into the one before while that is no more than twice its size. Row-by-row inserts so leave
     * a logarithmic number of small segments, and each row is copied as often. Returns the change in bytes.
     */
    private long mergeSmallTail(List<Segment> segments) {
        long change = 0;
        for (int last = segments.size() - 1; last > 0; last--) {
            Segment before = segments.get(last - 1);
            Segment after = segments.get(last);
            if (before.size() > 2L * after.size() || before.size() + after.size() > Segment.ROWS) {
                break;
            }
            Segment merged = Segment.of(fields, List.of(before.readAll(), after.readAll()));
            change += merged.retainedBytes() - before.retainedBytes() - after.retainedBytes();
            segments.remove(last);
            segments.set(last - 1, merged);
        }
        return change;
    }

    private final class Insert implements TableWriter<Segment> {
        private final List<Segment> added = new ArrayList<>();
        private long uncommittedBytes;

        @Override
        public int rowsPerPiece() {
            return Segment.ROWS;
        }

        @Override
        public Segment encode(List<Batch> batches) {
            Segment segment = Segment.of(fields, batches);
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
            memory.grow(segment.retainedBytes());
            uncommittedBytes += segment.retainedBytes();
            added.add(segment);
        }

        @Override
        public void commit() {
            MemoryTable.this.append(added);
            uncommittedBytes = 0;
        }

        @Override
        public void close() {
            memory.shrink(uncommittedBytes);
            uncommittedBytes = 0;
        }
    }
}
