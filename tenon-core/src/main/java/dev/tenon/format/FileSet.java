package dev.tenon.format;

import dev.tenon.catalog.source.Detection;
import dev.tenon.catalog.source.Split;
import dev.tenon.catalog.source.TableReader;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.format.common.SampledSource;
import dev.tenon.function.Environment;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import dev.tenon.type.ValueRange;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Several files as one table, with the {@link FileColumns} of them all. */
final class FileSet extends SampledSource {
    private static final long serialVersionUID = 1L;

    private final Contents contents;

    private FileSet(Contents contents) {
        this.contents = contents;
    }

    private record Contents(
            String name, List<Field> fields, List<FileSplit> fileSplits, Detection detection, Environment environment)
            implements Serializable {}

    /**
     * Where a field of the table comes from in one file.
     *
     * @param field its position in the file, or {@link #CONSTANT} if every row has {@code constant}
     */
    record ColumnMapping(
            int field, Type stored, Type wanted, @Nullable Object constant) implements Serializable {
        static final int CONSTANT = -1;

        static ColumnMapping constant(Type type, @Nullable Object value) {
            return new ColumnMapping(CONSTANT, type, type, value);
        }
    }

    /** A split of one of the files, with the origin of each of the table's fields. */
    record FileSplit(TableSource file, List<ColumnMapping> origins, Split split) implements Split {
        @Override
        public long rowCount() {
            return split.rowCount();
        }

        @Override
        public ValueRange range(int field) {
            ColumnMapping origin = origins.get(field);
            if (origin.field() == ColumnMapping.CONSTANT) {
                Object value = origin.constant();
                return value == null ? ValueRange.ONLY_NULLS : new ValueRange(value, value, false, true);
            }
            ValueRange range = split.range(origin.field());
            return origin.stored().equals(origin.wanted())
                    ? range
                    : new ValueRange(null, null, range.mayHaveNulls(), range.mayHaveValues());
        }
    }

    static TableSource of(
            String name, List<? extends TableSource> files, FileColumns columns, Environment environment) {
        if (columns.isOneFile()) {
            return files.get(0);
        }
        List<FileSplit> fileSplits = new ArrayList<>();
        for (int index = 0; index < files.size(); index++) {
            TableSource file = files.get(index);
            List<ColumnMapping> origins = columns.origins(index);
            file.splits().forEach(split -> fileSplits.add(new FileSplit(file, origins, split)));
        }
        return new FileSet(new Contents(
                name,
                columns.fields(),
                fileSplits,
                Detection.of(files.stream().map(TableSource::detection).toList()),
                environment));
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
        return contents.fileSplits();
    }

    @Override
    public Optional<TableSource> asWritten(String field) {
        List<FileSplit> fileSplits = new ArrayList<>();
        contents.fileSplits().stream()
                .map(FileSplit::file)
                .distinct()
                .flatMap(file -> file.asWritten(field).stream())
                .forEach(file -> {
                    List<ColumnMapping> origins = new ArrayList<>();
                    file.fields()
                            .forEach(own ->
                                    origins.add(new ColumnMapping(origins.size(), own.type(), own.type(), null)));
                    file.splits().forEach(split -> fileSplits.add(new FileSplit(file, origins, split)));
                });
        return fileSplits.stream()
                .findFirst()
                .map(first -> new FileSet(new Contents(
                        name(), first.file().fields(), fileSplits, Detection.NONE, contents.environment())));
    }

    @Override
    public TableSource withoutSplits() {
        return new FileSet(new Contents(name(), fields(), List.of(), Detection.NONE, contents.environment()));
    }

    @Override
    public TableReader newReader(List<Integer> fields, Reservation memory) {
        return new FileSetReader(fields, memory, contents.environment());
    }
}
