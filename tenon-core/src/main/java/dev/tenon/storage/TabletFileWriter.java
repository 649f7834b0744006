package dev.tenon.storage;

import dev.tenon.catalog.Index;
import dev.tenon.catalog.TableDefinition;
import dev.tenon.catalog.layout.Tablet;
import dev.tenon.catalog.source.DelegatingWriter;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.format.parquet.EncodedRowGroup;
import dev.tenon.format.parquet.PageFormat;
import dev.tenon.format.parquet.ParquetOutput;
import dev.tenon.io.OutputFile;
import dev.tenon.memory.MemoryAccount;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Field;
import dev.tenon.vector.Batch;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Scratch;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Writes the data files or index runs of a stored table. Rows arrive sorted by tablet, and each tablet starts a new
 * file.
 */
final class TabletFileWriter implements DelegatingWriter<List<TabletFileWriter.Piece>> {
    /** A file also ends when its trailer takes this part of the memory limit, as that of very long sort keys can. */
    private static final int TRAILER_SHARE_DIVISOR = 4;

    private static final long MIN_TRAILER_BYTES = 4L << 20;

    private final Target target;
    /** Null in a cluster task, which writes on behalf of the driver's writer. */
    private final @Nullable DataFolder folder;
    /** A marker in the name of each file that this writer creates. */
    private final String mark;
    /** The marker of the files that tasks write for this writer, once {@link #delegates} has been called. */
    private @Nullable String othersMark;

    private final Reservation memory;
    private final List<WrittenFile> written = new ArrayList<>();
    private @Nullable OpenFile open;
    private boolean committed;

    /** The files of a table or, if it is given, the runs of one of its indexes. */
    private record Target(
            DataFolder.Location folder,
            TableDefinition table,
            @Nullable Index index) implements Serializable {
        List<Field> fields() {
            return index == null ? table.fields() : IndexRun.fields(table, index);
        }

        List<Integer> sortKey() {
            return index == null ? table.layout().sortKey() : IndexRun.sortKey(index);
        }

        PageFormat format() {
            return index == null ? PageFormat.TABLE : PageFormat.INDEX;
        }
    }

    record Piece(Tablet tablet, EncodedRowGroup rows) {}

    private record OpenFile(Tablet tablet, String name, ParquetOutput output) {}

    private record Marked(Target target, String mark) implements DelegateFactory {
        @Override
        public DelegatingWriter<?> newWriter(MemoryAccount memory) {
            return new TabletFileWriter(target, null, mark, memory);
        }
    }

    private record Receipt(List<WrittenFile> files) implements Serializable {}

    TabletFileWriter(DataFolder folder, TableDefinition table, @Nullable Index index, MemoryAccount account) {
        this(new Target(folder.location(), table, index), folder, "", account);
    }

    private TabletFileWriter(Target target, @Nullable DataFolder folder, String mark, MemoryAccount account) {
        this.folder = folder;
        this.mark = mark;
        this.target = target;
        this.memory = account.reserve("writing table " + target.table().name());
    }

    List<WrittenFile> written() {
        return written;
    }

    @Override
    public int preferredRows() {
        return EncodedRowGroup.DEFAULT_ROWS;
    }

    @Override
    public List<Piece> encode(List<Batch> batches) {
        if (target.index() == null) {
            batches.forEach(target.table()::checkNulls);
        }
        List<Piece> pieces = new ArrayList<>();
        byTablet(batches).forEach((tablet, rows) -> {
            EncodedRowGroup group = new EncodedRowGroup(target.fields(), rows, target.sortKey(), target.format());
            memory.grow(group.byteCount());
            pieces.add(new Piece(tablet, group));
        });
        return pieces;
    }

    @Override
    public void append(List<Piece> pieces) {
        for (Piece piece : pieces) {
            if (open != null && (!open.tablet().equals(piece.tablet()) || isFull(open.output()))) {
                finishFile();
            }
            if (open == null) {
                String name =
                        DataFolder.newName(target.table().name(), mark, target.index() == null ? "parquet" : "index");
                OutputFile file = target.folder().store().create(target.folder().pathOf(name));
                open = new OpenFile(
                        piece.tablet(),
                        name,
                        new ParquetOutput(file, target.fields(), target.sortKey(), target.format()));
            }
            long before = open.output().retainedBytes();
            open.output().append(piece.rows());
            memory.grow(open.output().retainedBytes() - before - piece.rows().byteCount());
        }
    }

    /** The run of an index is one file for each tablet, and so has one writer. */
    @Override
    public Optional<DelegateFactory> delegates() {
        if (target.folder().temporary() || target.index() != null) {
            return Optional.empty();
        }
        if (othersMark == null) {
            othersMark = "_" + HexFormat.of().toHexDigits(UUID.randomUUID().hashCode());
        }
        return Optional.of(new Marked(target, othersMark));
    }

    @Override
    public Serializable commitMessage() {
        return new Receipt(List.copyOf(written));
    }

    @Override
    public void adopt(Serializable receipt) {
        for (WrittenFile other : ((Receipt) receipt).files()) {
            if (target.folder().store().find(other.file().path()).isEmpty()) {
                throw new TenonException(
                        ErrorCode.INPUT_OUTPUT,
                        "An executor wrote \"" + other.file().path()
                                + "\", which the driver does not see; the database must be on storage that all nodes share");
            }
            written.add(new WrittenFile(
                    other.tablet(),
                    other.rowCount(),
                    new StoredFile(
                            target.folder(), other.file().name(), other.file().fingerprint(), target.fields())));
        }
    }

    @Override
    public void commit() {
        finishFile();
        committed = true;
    }

    @Override
    public void close() {
        memory.close();
        if (open != null) {
            open.output().close();
        }
        if (!committed) {
            written.forEach(file -> target.folder().store().delete(file.file().path()));
        }
        if (othersMark != null && folder != null) {
            removeStrays(folder, othersMark + "-");
        }
    }

    /**
     * A task that was killed, or that ran twice, leaves files that are no part of the table. An unfinished file has no mark, and
     * would be another writer's if this process had lost its lock; so all are left to the sweep, which checks that.
     */
    private void removeStrays(DataFolder data, String marked) {
        Set<String> adopted = written.stream().map(file -> file.file().name()).collect(Collectors.toSet());
        data.discard(name -> DataFolder.isUnfinished(name) || (name.contains(marked) && !adopted.contains(name)));
    }

    /** An index run is never split, since each of its files would be one more to search. */
    private boolean isFull(ParquetOutput output) {
        return target.index() == null
                && (output.rowCount() >= DataFile.FULL_ROWS
                        || output.byteCount() >= DataFile.FULL_BYTES
                        || output.retainedBytes()
                                >= Math.max(MIN_TRAILER_BYTES, memory.limit() / TRAILER_SHARE_DIVISOR));
    }

    private void finishFile() {
        if (open != null) {
            StoredFile file =
                    new StoredFile(target.folder(), open.name(), open.output().finish(), target.fields());
            written.add(new WrittenFile(open.tablet(), open.output().rowCount(), file));
            memory.shrink(open.output().retainedBytes());
            open = null;
        }
    }

    private Map<Tablet, List<Batch>> byTablet(List<Batch> batches) {
        if (!target.table().layout().hasTablets()) {
            return Map.of(Tablet.ONLY, batches);
        }
        Map<Tablet, List<Batch>> tablets = new LinkedHashMap<>();
        for (Batch batch : batches) {
            long[] codes = ((LongVector) batch.column(batch.columnCount() - 1)).values();
            int first = 0;
            for (int row = 1; row <= batch.size(); row++) {
                if (row == batch.size() || codes[row] != codes[first]) {
                    tablets.computeIfAbsent(Tablet.of(codes[first]), unused -> new ArrayList<>())
                            .add(batch.slice(first, row - first, Scratch.HEAP));
                    first = row;
                }
            }
        }
        return tablets;
    }
}
