package dev.tenon.format;

import dev.tenon.catalog.source.Split;
import dev.tenon.catalog.source.TableSource;
import dev.tenon.catalog.statistics.HeapSize;
import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.format.common.FormatOptions;
import dev.tenon.format.common.Interner;
import dev.tenon.format.common.UniqueColumnNames;
import dev.tenon.function.Environment;
import dev.tenon.memory.Reservation;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Builds the schema of a {@link FileSet}, one file at a time. Columns are matched by name: one that a file lacks is NULL
 * there, and one whose type differs between files takes a type that holds them all. Equal schemas are stored once.
 */
final class FileColumns {
    /** Heap sizes: a file's source and mapping; a split; a distinct field with the format's description of it; a constant. */
    private static final int FILE_BYTES = 300;

    private static final int SPLIT_BYTES = 160;
    private static final int FIELD_BYTES = 200;
    private static final int CONSTANT_BYTES = 100;

    /** In order of first appearance. */
    private final List<Field> fields = new ArrayList<>();

    /** By {@link UniqueColumnNames#key}. */
    private final Map<String, Integer> positions = new HashMap<>();

    /** By position, the name of the first file that has values in the field. */
    private final Map<Integer, String> typedBy = new HashMap<>();

    private final List<MappedFile> files = new ArrayList<>();
    private final Map<List<Field>, MappedFile.Schema> schemas = new HashMap<>();
    private final Interner<Field> fileFields = new Interner<>();
    private long retainedBytes;

    /** The type of a column that is all NULL in this file is ignored. */
    void addFile(TableSource file) {
        MappedFile.Schema schema = schemaOf(file.fields());
        BitSet allNull = allNullFields(file, schema.fields().size());
        for (int own = 0; own < schema.fields().size(); own++) {
            if (!allNull.get(own)) {
                int position = schema.tablePositions()[own];
                Field known = fields.get(position);
                Type type = schema.fields().get(own).type();
                String earlier = typedBy.putIfAbsent(position, file.name());
                fields.set(position, known.withType(earlier == null ? type : commonType(known, earlier, type, file)));
            }
        }
        files.add(new MappedFile(file, schema, allNull, new HashMap<>(), fields));
        retainedBytes += FILE_BYTES + (long) SPLIT_BYTES * file.splits().size();
    }

    /** Adds a column at the end, unless the files have one of its name. Then their values must agree with their folders. */
    void addPartition(PartitionColumn column, Environment environment, Reservation memory) {
        Integer position = positions.get(UniqueColumnNames.key(column.name()));
        List<Integer> inFolders = IntStream.range(0, files.size())
                .filter(column::hasFolder)
                .boxed()
                .toList();
        if (position == null || column.declared() != null) {
            fill(column, addFolderField(column), inFolders, environment);
            return;
        }
        List<Integer> lacking = inFolders.stream()
                .filter(file -> files.get(file).positionOf(position) == MappedFile.ABSENT)
                .toList();
        if (column.isOuter() && lacking.isEmpty()) {
            return;
        }
        for (int file : inFolders) {
            TableSource source = files.get(file).source();
            int own = files.get(file).positionOf(position);
            if (own != MappedFile.ABSENT && !column.agrees(file, source, own, environment, memory)) {
                if (column.isOuter()) {
                    return;
                }
                throw new TenonException(
                        ErrorCode.AMBIGUOUS_NAME,
                        "\"%1$s\" has other values in column \"%2$s\" than its folder; read it with hive_partitioning = false for the file's, or %3$s = {'%2$s': 'VARCHAR'} for the folder's"
                                .formatted(source.name(), column.name(), FileTables.PARTITION_TYPES));
            }
        }
        fill(column, position, lacking, environment);
    }

    /** Adds a column with the path of each row's file. */
    void addPaths(String name) {
        FormatOptions.requireNew(FileTables.FILE_NAME, name, positions.keySet());
        int position = positionFor(new Field(name, Type.VARCHAR, false));
        files.forEach(file -> setConstant(file, position, file.source().name()));
    }

    List<Field> fields() {
        return List.copyOf(fields);
    }

    /** Their mappings are final once nothing more is added. */
    List<MappedFile> files() {
        return files;
    }

    /** An estimate of the heap that the files, their splits and their schemas take. */
    long retainedBytes() {
        return retainedBytes;
    }

    private MappedFile.Schema schemaOf(List<Field> own) {
        MappedFile.Schema schema = schemas.get(own);
        if (schema == null) {
            List<Field> shared = own.stream()
                    .map(field -> fileFields.intern(field, added -> {
                        retainedBytes += FIELD_BYTES + HeapSize.ofValue(added.name());
                        return added;
                    }))
                    .toList();
            schema = new MappedFile.Schema(
                    shared,
                    shared.stream()
                            .mapToInt(field -> positionFor(field.withType(field.type())))
                            .toArray());
            schemas.put(shared, schema);
            // Two arrays here, and about as many references in the format's own schema.
            retainedBytes += 4L * Integer.BYTES * shared.size();
        }
        return schema;
    }

    /** Appends the field unless there is one of its name. */
    private int positionFor(Field field) {
        return positions.computeIfAbsent(UniqueColumnNames.key(field.name()), key -> {
            fields.add(field);
            return fields.size() - 1;
        });
    }

    /** Gives the column the type of its folders, widened for the values of files that have the column and no such folder. */
    private int addFolderField(PartitionColumn column) {
        Type folderType = column.type();
        int position = positionFor(new Field(column.name(), folderType));
        Field field = new Field(fields.get(position).name(), folderType);
        for (int index = 0; index < files.size(); index++) {
            MappedFile file = files.get(index);
            int own = column.hasFolder(index) ? MappedFile.ABSENT : file.positionOf(position);
            if (own != MappedFile.ABSENT && !file.allNull().get(own)) {
                Type type = file.schema().fields().get(own).type();
                field = new Field(field.name(), commonType(field, FileTables.PARTITION_TYPES, type, file.source()));
            }
        }
        fields.set(position, field);
        return position;
    }

    private void fill(PartitionColumn column, int position, List<Integer> filled, Environment environment) {
        Type type = fields.get(position).type();
        filled.forEach(file -> setConstant(files.get(file), position, column.value(file, type, environment)));
    }

    private void setConstant(MappedFile file, int position, @Nullable Object value) {
        file.constants().put(position, value);
        retainedBytes += CONSTANT_BYTES;
    }

    private static BitSet allNullFields(TableSource file, int fieldCount) {
        BitSet allNull = new BitSet();
        allNull.set(0, fieldCount);
        for (Split split : file.splits()) {
            for (int field = allNull.nextSetBit(0); field >= 0; field = allNull.nextSetBit(field + 1)) {
                allNull.set(field, !split.range(field).mayHaveValues());
            }
        }
        return allNull;
    }

    private static Type commonType(Field known, String knownFrom, Type type, TableSource file) {
        return ExactCasts.commonType(known.type(), type)
                .orElseThrow(() -> new TenonException(
                        ErrorCode.TYPE_MISMATCH,
                        "Column \"%s\" is %s in \"%s\" but %s in \"%s\"; read the files apart and CAST one of them"
                                .formatted(known.name(), known.type(), knownFrom, type, file.name())));
    }
}
