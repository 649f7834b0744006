package dev.tenon.format;

import dev.tenon.catalog.Table;
import dev.tenon.catalog.source.Detection;
import dev.tenon.catalog.source.NumberedSource;
import dev.tenon.catalog.source.SkippingIndex;
import dev.tenon.catalog.source.Split;
import dev.tenon.catalog.source.TableReader;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.format.common.SampledSource;
import dev.tenon.function.Environment;
import dev.tenon.memory.MemoryCache;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Field;
import dev.tenon.type.ValueRange;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Several files as one table, with the schema that {@link FileColumns} built. Its splits are those of its files, in order. */
final class FileSet extends SampledSource {
    private static final long serialVersionUID = 1L;

    private final Contents contents;

    private record Contents(
            String name, List<Field> fields, List<FileSplit> splits, Detection detection, Environment environment)
            implements Serializable {}

    /** A split of one of the files, with ranges by the table's fields. */
    record FileSplit(MappedFile file, Split split) implements Split {
        @Override
        public long rowCount() {
            return split.rowCount();
        }

        @Override
        public Object partition() {
            return file.constants();
        }

        @Override
        public long valueBytes(int field) {
            MappedFile.ColumnMapping column = file.column(field);
            return column.isConstant() ? 0 : split.valueBytes(column.field());
        }

        @Override
        public @Nullable SkippingIndex index(int field) {
            MappedFile.ColumnMapping column = file.column(field);
            return column.isConstant() || !column.stored().equals(column.wanted()) ? null : split.index(column.field());
        }

        @Override
        public ValueRange range(int field) {
            MappedFile.ColumnMapping column = file.column(field);
            if (column.isConstant()) {
                Object value = column.constant();
                return value == null ? ValueRange.ONLY_NULLS : new ValueRange(value, value, false, true);
            }
            ValueRange range = split.range(column.field());
            return column.stored().equals(column.wanted())
                    ? range
                    : new ValueRange(null, null, range.mayHaveNulls(), range.mayHaveValues());
        }
    }

    private FileSet(Contents contents, MemoryCache cache) {
        super(cache);
        this.contents = contents;
    }

    /** A single file that gets no further columns is its own table. */
    static TableSource of(String name, FileColumns columns, Environment environment, MemoryCache cache) {
        List<MappedFile> files = columns.files();
        if (files.size() == 1 && files.get(0).constants().isEmpty()) {
            return files.get(0).source();
        }
        List<FileSplit> splits = files.stream()
                .flatMap(file -> file.source().splits().stream().map(split -> new FileSplit(file, split)))
                .toList();
        Detection detection = Detection.of(
                files.stream().map(file -> file.source().detection()).toList());
        return new FileSet(new Contents(name, columns.fields(), splits, detection, environment), cache);
    }

    @Override
    public Detection detection() {
        return contents.detection();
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
    public List<? extends Split> splits() {
        return contents.splits();
    }

    @Override
    public Optional<TableSource> withRawText(String field) {
        FileColumns columns = new FileColumns();
        contents.splits().stream()
                .map(split -> split.file().source())
                .distinct()
                .flatMap(file -> file.withRawText(field).stream())
                .forEachOrdered(columns::addFile);
        return columns.files().isEmpty()
                ? Optional.empty()
                : Optional.of(of(name(), columns, contents.environment(), cache()));
    }

    @Override
    public Optional<TableSource> addressed() {
        return contents.splits().stream()
                        .allMatch(split -> split.file().source().addressed().isPresent())
                ? Optional.of(new NumberedSource(this, Table.ADDRESS))
                : Optional.empty();
    }

    @Override
    public TableSource withoutSplits() {
        return new FileSet(new Contents(name(), fields(), List.of(), Detection.NONE, contents.environment()), cache());
    }

    @Override
    public TableReader newReader(List<Integer> fields, Reservation memory) {
        return new FileSetReader(fields, memory, contents.environment());
    }
}
