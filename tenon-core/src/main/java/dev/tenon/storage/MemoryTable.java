package dev.tenon.storage;

import dev.tenon.catalog.TableDefinition;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.catalog.source.TableWriter;
import dev.tenon.catalog.statistics.TableStatistics;
import dev.tenon.io.TemporaryFiles;
import dev.tenon.memory.MemoryAccount;
import dev.tenon.memory.MemoryBudget;
import dev.tenon.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A table on the heap, without a layout or indexes. Its memory counts against the database's budget, and can spill. */
public final class MemoryTable extends TableVersion {
    private final SegmentStore store;
    private final List<Segment> segments;
    private final TableSource source;

    /** An empty table. */
    public MemoryTable(TableDefinition definition, MemoryBudget budget, TemporaryFiles spillFiles) {
        this(
                definition,
                new SegmentStore("table " + definition.name(), budget, spillFiles).registered(),
                List.of(),
                TableStatistics.NONE);
    }

    private MemoryTable(
            TableDefinition definition, SegmentStore store, List<Segment> segments, TableStatistics statistics) {
        super(definition, statistics);
        this.store = store;
        this.segments = segments;
        this.source = new MemorySource(definition, segments, statistics, false, store.cache());
    }

    @Override
    public TableSource source() {
        return source;
    }

    @Override
    public TableSource addressedSource() {
        return new MemorySource(definition(), segments, statistics(), true, store.cache());
    }

    @Override
    public List<? extends Part> parts() {
        return segments;
    }

    @Override
    public PendingWrite<List<Part>> writeParts(MemoryAccount memory) {
        SegmentWriter writer = new SegmentWriter();
        return new PendingWrite<>(writer, () -> List.copyOf(writer.written));
    }

    @Override
    TableVersion with(
            TableDefinition otherDefinition, List<? extends Part> otherParts, TableStatistics otherStatistics) {
        return new MemoryTable(
                otherDefinition,
                store,
                otherParts.stream().map(Segment.class::cast).toList(),
                otherStatistics);
    }

    @Override
    Stream<StorageResource> resources() {
        return Stream.concat(segments.stream().map(segment -> new HeldSegment(store, segment)), Stream.of(store));
    }

    private record HeldSegment(SegmentStore store, Segment segment) implements StorageResource {
        @Override
        public void free() {
            store.remove(segment);
        }
    }

    private final class SegmentWriter implements TableWriter<List<Segment>> {
        final List<Segment> written = new ArrayList<>();
        private boolean committed;

        @Override
        public int preferredRows() {
            return Segment.ROWS;
        }

        @Override
        public List<Segment> encode(List<Batch> batches) {
            batches.forEach(definition()::checkNulls);
            return Segment.cut(batches).stream()
                    .map(rows -> new Segment(store.nextNumber(), fields(), rows))
                    .toList();
        }

        @Override
        public void append(List<Segment> segments) {
            for (Segment segment : segments) {
                store.add(segment);
                written.add(segment);
            }
        }

        @Override
        public void commit() {
            committed = true;
        }

        @Override
        public void close() {
            if (!committed) {
                written.forEach(store::remove);
            }
        }
    }
}
