package dev.tenon.storage;

import dev.tenon.catalog.Cell;
import dev.tenon.catalog.Index;
import dev.tenon.catalog.TableDefinition;
import dev.tenon.catalog.TableWriter;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes rows that come sorted by cell into files, and starts another at each new cell. */
final class CellFileWriter implements TableWriter<List<CellFileWriter.Piece>> {
    private final Target target;
    private final Reservation memory;
    private final List<WrittenFile> written = new ArrayList<>();
    private @Nullable OpenFile open;
    private boolean committed;

    /** The files of a table or, if it is given, the runs of one of its indexes. */
    record Target(
            DataFolder.Place folder,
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

    record Piece(Cell cell, EncodedRowGroup rows) {}

    private record OpenFile(Cell cell, String name, ParquetOutput output) {}

    CellFileWriter(Target target, MemoryAccount account) {
        this.target = target;
        this.memory = account.reserve("writing table " + target.table().name());
    }

    List<WrittenFile> written() {
        return written;
    }

    @Override
    public int rowsPerPiece() {
        return EncodedRowGroup.USUAL_ROWS;
    }

    @Override
    public List<Piece> encode(List<Batch> batches) {
        if (target.index() == null) {
            batches.forEach(target.table()::checkNulls);
        }
        List<Piece> pieces = new ArrayList<>();
        byCell(batches).forEach((cell, rows) -> {
            EncodedRowGroup group = new EncodedRowGroup(target.fields(), rows, target.sortKey(), target.format());
            memory.grow(group.byteCount());
            pieces.add(new Piece(cell, group));
        });
        return pieces;
    }

    @Override
    public void append(List<Piece> pieces) {
        for (Piece piece : pieces) {
            if (open != null && (!open.cell().equals(piece.cell()) || isFull(open.output()))) {
                finishFile();
            }
            if (open == null) {
                String name = DataFolder.newName(target.table().name(), target.index() == null ? "parquet" : "index");
                OutputFile file = target.folder().store().create(target.folder().pathOf(name));
                open = new OpenFile(
                        piece.cell(),
                        name,
                        new ParquetOutput(file, target.fields(), target.sortKey(), target.format()));
            }
            open.output().append(piece.rows());
            memory.shrink(piece.rows().byteCount());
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
    }

    /** A run is never cut, since each of its files would be one more to search. */
    private boolean isFull(ParquetOutput output) {
        return target.index() == null
                && (output.rowCount() >= DataFile.FULL_ROWS || output.byteCount() >= DataFile.FULL_BYTES);
    }

    private void finishFile() {
        if (open != null) {
            StoredFile file =
                    new StoredFile(target.folder(), open.name(), open.output().finish(), target.fields());
            written.add(new WrittenFile(open.cell(), open.output().rowCount(), file));
            open = null;
        }
    }

    private Map<Cell, List<Batch>> byCell(List<Batch> batches) {
        if (!target.table().layout().hasCells()) {
            return Map.of(Cell.ONLY, batches);
        }
        Map<Cell, List<Batch>> cells = new LinkedHashMap<>();
        for (Batch batch : batches) {
            long[] codes = ((LongVector) batch.column(batch.columnCount() - 1)).values();
            int first = 0;
            for (int row = 1; row <= batch.size(); row++) {
                if (row == batch.size() || codes[row] != codes[first]) {
                    cells.computeIfAbsent(Cell.of(codes[first]), unused -> new ArrayList<>())
                            .add(batch.slice(first, row - first, Scratch.HEAP));
                    first = row;
                }
            }
        }
        return cells;
    }
}
