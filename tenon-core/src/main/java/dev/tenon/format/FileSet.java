package dev.tenon.format;

import static java.util.Objects.requireNonNull;

import dev.tenon.catalog.Detection;
import dev.tenon.catalog.Split;
import dev.tenon.catalog.TableReader;
import dev.tenon.catalog.TableSource;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.expression.TypedExpressions;
import dev.tenon.format.common.ColumnNames;
import dev.tenon.format.common.Options;
import dev.tenon.format.common.SampledSource;
import dev.tenon.function.Environment;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import dev.tenon.type.TypeKind;
import dev.tenon.type.ValueRange;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Several files as one table. Columns are matched by name: one that a file lacks is NULL there, and one whose type differs
 * between files takes a type that holds them all. Partition folders add columns at the end, unless the files have them.
 */
final class FileSet extends SampledSource {
    private static final long serialVersionUID = 1L;

    private final Contents contents;

    private FileSet(Contents contents) {
        this.contents = contents;
    }

    private record Contents(
            String name, List<Field> fields, List<Piece> pieces, Detection detection, Environment environment)
            implements Serializable {}

    /**
     * Where a field of the table comes from in one file.
     *
     * @param field its position in the file, or {@link #CONSTANT} if every row has {@code constant}
     */
    record Origin(
            int field, Type stored, Type wanted, @Nullable Object constant) implements Serializable {
        static final int CONSTANT = -1;

        static Origin constant(Type type, @Nullable Object value) {
            return new Origin(CONSTANT, type, type, value);
        }
    }

    /** A split of one of the files, with the origin of each of the table's fields. */
    record Piece(TableSource file, List<Origin> origins, Split split) implements Split {
        @Override
        public long rowCount() {
            return split.rowCount();
        }

        @Override
        public ValueRange range(int field) {
            Origin origin = origins.get(field);
            if (origin.field() == Origin.CONSTANT) {
                Object value = origin.constant();
                return value == null ? ValueRange.ONLY_NULLS : new ValueRange(value, value, false, true);
            }
            ValueRange range = split.range(origin.field());
            return origin.stored().equals(origin.wanted())
                    ? range
                    : new ValueRange(null, null, range.mayHaveNulls(), range.mayHaveValues());
        }
    }

    /** Each of {@code files} is named by its path, which a column called {@code pathColumn} is to hold. */
    static TableSource of(
            String name,
            List<? extends TableSource> files,
            boolean partitioned,
            @Nullable String pathColumn,
            Environment environment) {
        Map<String, Field> fields = storedFields(files);
        Map<String, Partitions.Column> partitions = new HashMap<>();
        if (partitioned) {
            for (Partitions.Column column :
                    Partitions.of(files.stream().map(TableSource::name).toList())) {
                String key = ColumnNames.key(column.field().name());
                if (fields.putIfAbsent(key, column.field()) == null) {
                    partitions.put(key, column);
                }
            }
        }
        if (pathColumn != null) {
            Options.requireNew(FileTables.FILE_NAME, pathColumn, fields.keySet());
            Field paths = new Field(pathColumn, Type.VARCHAR, false);
            fields.put(ColumnNames.key(pathColumn), paths);
            partitions.put(
                    ColumnNames.key(pathColumn),
                    new Partitions.Column(
                            paths,
                            files.stream()
                                    .<@Nullable Object>map(TableSource::name)
                                    .toList()));
        }
        if (files.size() == 1 && partitions.isEmpty()) {
            return files.get(0);
        }
        List<Piece> pieces = new ArrayList<>();
        for (int index = 0; index < files.size(); index++) {
            TableSource file = files.get(index);
            Map<String, Origin> stored = storedOrigins(file, fields);
            List<Origin> origins = new ArrayList<>();
            for (Map.Entry<String, Field> field : fields.entrySet()) {
                Partitions.Column partition = partitions.get(field.getKey());
                Object constant = partition == null ? null : partition.values().get(index);
                origins.add(stored.getOrDefault(
                        field.getKey(), Origin.constant(field.getValue().type(), constant)));
            }
            file.splits().forEach(split -> pieces.add(new Piece(file, origins, split)));
        }
        return new FileSet(new Contents(
                name,
                List.copyOf(fields.values()),
                pieces,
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
        return contents.pieces();
    }

    @Override
    public TableSource withoutSplits() {
        return new FileSet(new Contents(name(), fields(), List.of(), Detection.NONE, contents.environment()));
    }

    @Override
    public TableReader newReader(List<Integer> fields, Reservation memory) {
        return new FileSetReader(fields, memory, contents.environment());
    }

    /** The files' columns in order of appearance. Where a column is all NULL its type says little, and is not heeded. */
    private static Map<String, Field> storedFields(List<? extends TableSource> files) {
        Map<String, Field> fields = new LinkedHashMap<>();
        Map<String, TableSource> typedBy = new HashMap<>();
        for (TableSource file : files) {
            List<Field> own = file.fields();
            for (int index = 0; index < own.size(); index++) {
                String key = ColumnNames.key(own.get(index).name());
                Type type = own.get(index).type();
                Field known = fields.getOrDefault(key, new Field(own.get(index).name(), type));
                if (hasValues(file, index)) {
                    TableSource earlier = typedBy.putIfAbsent(key, file);
                    known = new Field(known.name(), earlier == null ? type : commonType(known, earlier, type, file));
                }
                fields.put(key, known);
            }
        }
        return fields;
    }

    private static Map<String, Origin> storedOrigins(TableSource file, Map<String, Field> fields) {
        Map<String, Origin> origins = new HashMap<>();
        List<Field> own = file.fields();
        for (int index = 0; index < own.size(); index++) {
            String key = ColumnNames.key(own.get(index).name());
            if (hasValues(file, index)) {
                origins.put(
                        key,
                        new Origin(
                                index,
                                own.get(index).type(),
                                requireNonNull(fields.get(key)).type(),
                                null));
            }
        }
        return origins;
    }

    private static boolean hasValues(TableSource file, int field) {
        return file.splits().stream().anyMatch(split -> split.range(field).mayHaveValues());
    }

    private static Type commonType(Field known, TableSource earlier, Type type, TableSource file) {
        Set<TypeKind> times = Set.of(TypeKind.DATE, TypeKind.TIMESTAMP, TypeKind.TIMESTAMP_TZ);
        if (known.type().equals(type)) {
            return type;
        }
        if ((known.type().isNumeric() && type.isNumeric())
                || (times.contains(known.type().kind()) && times.contains(type.kind()))) {
            return TypedExpressions.commonType(known.type(), type);
        }
        throw new TenonException(
                ErrorCode.TYPE_MISMATCH,
                "Column \"%s\" is %s in \"%s\" but %s in \"%s\"; read the files apart and CAST one of them"
                        .formatted(known.name(), known.type(), earlier.name(), type, file.name()));
    }
}
