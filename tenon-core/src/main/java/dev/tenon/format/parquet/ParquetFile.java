package dev.tenon.format.parquet;

import dev.tenon.catalog.Table;
import dev.tenon.catalog.source.NumberedSource;
import dev.tenon.catalog.source.Split;
import dev.tenon.catalog.source.TableReader;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.format.FileSource;
import dev.tenon.io.FileRef;
import dev.tenon.memory.MemoryCache;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Field;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/** One Parquet file as a table, whose splits are its row groups. Their metadata is loaded on demand: see {@link Footer}. */
final class ParquetFile extends FileSource {
    private static final long serialVersionUID = 1L;

    private final Contents contents;

    private record Contents(ParquetSchema schema, List<RowGroupSplit.Lazy> rowGroups) implements Serializable {}

    ParquetFile(FileRef file, ParquetSchema schema, List<Footer.RowGroupEntry> rowGroups, MemoryCache cache) {
        super(file, cache);
        this.contents = new Contents(
                schema,
                rowGroups.stream()
                        .map(entry -> new RowGroupSplit.Lazy(file, schema, entry))
                        .toList());
    }

    @Override
    public List<Field> fields() {
        return contents.schema().columns().stream().map(ParquetColumn::field).toList();
    }

    @Override
    public List<? extends Split> splits() {
        return contents.rowGroups();
    }

    @Override
    public Optional<TableSource> addressed() {
        return Optional.of(new NumberedSource(this, Table.ADDRESS));
    }

    @Override
    public TableSource withoutSplits() {
        return new ParquetFile(file(), contents.schema(), List.of(), cache());
    }

    @Override
    public TableReader newReader(List<Integer> fields, Reservation memory) {
        return new ParquetReader(file(), contents.schema().columns(), fields, memory);
    }
}
